//! Trace logs as they come from consoles and files.

use super::*;

const MAIN: &str = "package { class Main {\nfunction a() { a() }\nfunction b() { b() }\n} }\n";

/// With what starts each of its messages.
fn instrumented() -> (Project, String) {
    let project = Project::with(&[("src/Main.as", MAIN)]);
    project.covlens("instrument --out ../mirror").exits(0);
    let runtime = std::fs::read_to_string(project.root.join("../mirror/src/Covlens.as")).unwrap();
    let name = &runtime.split_once("\"__covlens__ ").unwrap().1[..12];
    (project, format!("__covlens__ {name}"))
}

#[test]
fn messages_are_found_amid_any_other_output() {
    let (project, mark) = instrumented();
    let noise = "{ \"a log\": \"that looks like JSON\" }\r\n".repeat(20_000);
    let log = format!(
        "{noise}no line end{mark} a 0 hold ;\r\n[CONSOLE] \"{mark} b 0 hits 0 ;\", source: x.js\r\
         {mark} a 1 hits 0 ;\n{mark} a 1 hits 0 ;\n__covlens__ is a word too"
    );
    let wide = format!("\u{feff}{log}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [log.into_bytes(), wide] {
        project.write("../trace.log", bytes);
        project.covlens("import ../trace.log").exits(0);
        assert_eq!(project.lines("src/Main.as", "covered"), [2]);
        assert_eq!(project.json("report")["complete"], true);
    }
}

#[test]
fn a_log_that_lacks_something_gives_an_incomplete_record() {
    let (project, mark) = instrumented();
    for last in [
        "2 hits 1 ;",
        "1 hits 1",
        "1 hits 99 ;",
        "1 hold ;",
        "1 begin x0061 ;",
    ] {
        import(&project, &format!("{mark} a 0 hits 0 ;\n{mark} a {last}\n")).exits(0);
        assert_eq!(project.json("report")["complete"], false, "{last}");
    }
}

#[test]
fn a_log_of_other_sources_is_refused() {
    let (project, mark) = instrumented();
    let log = format!("{mark} a 0 hits 0 ;\n");
    import(&Project::with(&[]), &log)
        .exits(2)
        .says("has no mirror");
    let wrong_outcome = format!("{log}{mark} a 1 end x0061 1 x ;\n");
    import(&project, &wrong_outcome)
        .exits(2)
        .says("the outcome \"a\"");
    project.write("src/Main.as", MAIN.replace("b()", "c()"));
    project.covlens("instrument --out ../mirror").exits(0);
    import(&project, &log)
        .exits(2)
        .says("a mirror of other sources");
}
