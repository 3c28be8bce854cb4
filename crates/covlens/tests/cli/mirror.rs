//! `instrument --out`. Each language's own tests build and run its mirror.

use std::fs;

use crate::support::{ABCD, Project};

fn mirrored() -> Project {
    let main = "import lib\nprint(lib.a(), open('.data').read())\n";
    let project = Project::with(&[("lib.py", ABCD), ("main.py", main), (".data", "kept")]);
    project.covlens("instrument --out out").exits(0);
    project
}

#[test]
fn what_a_mirror_logs_on_its_own_is_imported_for_the_originals() {
    let project = mirrored();
    project
        .covlens("import out")
        .exits(2)
        .says("nothing was logged");
    let run = "sh -c 'cd out && PYTHONPATH=$PWD/.covlens-python python main.py'";
    project.plain(run).exits(0).prints("a kept");
    project.covlens("import out").exits(0);
    assert_eq!(project.paths(), ["lib.py", "main.py"]);
    assert_eq!(project.lines("lib.py", "missed"), [4, 6, 8]);
    assert_eq!(project.json("report")["stale"], false);
}

#[test]
fn a_mirror_is_recorded_under_run_and_is_no_source_itself() {
    let project = mirrored();
    project.covlens("run -- python out/main.py").exits(0);
    assert_eq!(project.paths(), ["lib.py", "main.py"]);
    assert_eq!(project.lines("lib.py", "missed"), [4, 6, 8]);
}

#[test]
fn only_an_earlier_mirror_is_replaced() {
    let project = mirrored();
    fs::remove_file(project.root.join("main.py")).unwrap();
    project.covlens("instrument --out out").exits(0);
    assert!(!project.root.join("out/main.py").exists());
    assert!(!project.root.join("out/out").exists());

    project.write("notes/todo", "mine");
    project
        .covlens("instrument --out notes")
        .exits(2)
        .says("not empty");
    project
        .covlens("instrument --out ..")
        .exits(2)
        .says("holds the project itself");
    assert_eq!(fs::read_dir(project.root.join("notes")).unwrap().count(), 1);
}
