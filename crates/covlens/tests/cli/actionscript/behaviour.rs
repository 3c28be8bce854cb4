use super::*;

const TRAP_FLAGS: &str = "-define+=CONFIG::debug,true -define+=CONFIG::never,false \
    -library-path+=$ROYALE/frameworks/js/libs/CoreJS.swc \
    -library-path+=$ROYALE/frameworks/js/libs/XMLJS.swc";

fn copy_of(folder: PathBuf) -> Project {
    let project = Project::with(&[]);
    Output::of(
        project
            .command("cp")
            .arg("-r")
            .arg(folder.join("."))
            .arg("."),
    )
    .exits(0);
    project
}

#[test]
fn trap_programs_print_the_same_with_and_without_probes() {
    let project = copy_of(repository().join("crates/covlens/tests/traps/actionscript"));
    let line = format!("asnodec -debug=true {TRAP_FLAGS} src/Main.as");
    compile(&project, ".", &line);
    let plain = project.plain("node bin/js-debug/index.js").exits(0);
    mirror(&project, &line);
    let log = project
        .plain(MIRRORED_PROGRAM)
        .exits(0)
        .prints("markup")
        .stdout;
    let own_lines = log.lines().filter(|it| !it.starts_with("__covlens__"));
    assert_eq!(
        Vec::from_iter(own_lines),
        Vec::from_iter(plain.stdout.lines())
    );

    import(&project, &log).exits(0);
    let report = project.json("report");
    assert_eq!(
        (&report["complete"], &report["skipped"]),
        (&true.into(), &serde_json::json!([]))
    );
    assert_eq!(project.lines("src/traps/Semicolons.as", "missed"), [23]);
    assert_eq!(
        project.lines("src/traps/Semicolons.as", "partial"),
        [12, 29, 30, 31, 34, 35, 39, 42, 43]
    );
    assert_eq!(
        project.lines("src/traps/parts/statements.as", "covered"),
        [2]
    );
    assert_eq!(
        functions(&project, "src/traps/Properties.as", false),
        ["items/set", "untouched/get", "untouched/set", "owner/set"]
            .map(|it| format!("traps:Properties/{it}"))
    );
}

/// Royale's stand-in for Flash's library has the language's classes, and none of the player's.
#[test]
fn a_mirror_compiles_to_a_swf() {
    let main =
        "package { public class Main { public function Main() { trace(Math.PI > 3 && this); } } }";
    let project = Project::with(&[("src/Main.as", main), ("empty.xml", "<royale-config/>")]);
    let library = "-external-library-path=$ROYALE/frameworks/libs/air/airglobal.swc";
    mirror(
        &project,
        &format!("mxmlc -targets=SWF -load-config=empty.xml {library} src/Main.as"),
    );
    assert!(project.root.join("../mirror/src/Main.swf").exists());
}

#[test]
fn nearly_all_that_comes_with_royale_is_read_and_the_rest_is_listed() {
    let project = Project::with(&[("covlens.toml", "")]);
    let copy = "find . \\( -name '*.as' -o -name '*.mxml' \\) -type f | tar cf - -T - | tar xf - -C \"$0\"";
    let mut shell = project.command("sh");
    Output::of(
        shell
            .args(["-c", copy])
            .arg(&project.root)
            .current_dir(royale()),
    )
    .exits(0);
    let answer = project.json("duplicates --with-tests");
    assert!(answer["files"].as_array().unwrap().len() > 4800);
    for skipped in answer["skipped"].as_array().unwrap() {
        // Maven's templates, and one file whose tags do not match.
        let path = skipped["path"].as_str().unwrap();
        assert!(
            path.starts_with("archetypes/") || path.contains("AMFTestBasic"),
            "{skipped}"
        );
    }
}
