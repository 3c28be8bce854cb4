//! `lcov` in covlens.toml.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::{SHOP, TESTS_OF_SHOP, read, shop};
use crate::support::{COVLENS, Project, wait_until};

const RUN: &str = "run -- python -m pytest";
const PATH: &str = "coverage/lcov.info";
/// Any other change to that file would select it.
const NOSY_TEST: &str = "\
import os
def test_nosy():
    os.listdir('.')
    if os.path.exists('coverage/lcov.info'):
        open('coverage/lcov.info').read()
";

fn shop_writing_to(path: &str) -> Project {
    let project = shop();
    project.write("covlens.toml", format!("lcov = {path:?}\n"));
    project
}

#[track_caller]
fn assert_current(project: &Project, path: &str) {
    let report = project.covlens("report --format lcov").exits(0).stdout;
    assert!(report.contains("SF:src/shop.py"));
    assert_eq!(read(project, path), report);
    assert_eq!(project.json("report")["stale"], false);
    let affected = project.json("affected");
    assert_eq!(affected["tests"], json!([]));
    assert_eq!(affected["all"], false);
}

fn edit_shop(project: &Project) {
    let source = read(project, "src/shop.py");
    project.write("src/shop.py", source.replace("def sign", "\ndef sign"));
}

#[test]
fn the_file_follows_each_record_and_selects_no_test() {
    for ignored in ["", "coverage/\n"] {
        let project = shop_writing_to(PATH);
        project.write(".gitignore", ignored);
        project.write("test_nosy.py", NOSY_TEST);
        project.covlens(RUN).exits(0);
        assert_current(&project, PATH);
        project.covlens(RUN).exits(0);
        let first = read(&project, PATH);
        project.covlens("export ../first.covlens").exits(0);

        edit_shop(&project);
        project.covlens("affected --run").exits(0);
        assert_ne!(read(&project, PATH), first);
        assert_current(&project, PATH);

        project.covlens("import ../first.covlens").exits(0);
        assert_eq!(read(&project, PATH), first);
        let beside = fs::read_dir(project.root.join("coverage")).unwrap();
        assert_eq!(beside.count(), 1);
    }
}

#[test]
fn a_committed_file_is_no_change_since_the_base() {
    let project = shop_writing_to(PATH);
    project.write("test_nosy.py", NOSY_TEST);
    project.write(".gitignore", "__pycache__/\n");
    project.write(PATH, "TN:\n");
    let git = "git -c user.name=A -c user.email=a@example.com";
    for command in ["init", "add .", "commit -m start"] {
        project.plain(&format!("{git} {command}")).exits(0);
    }
    project.covlens(RUN).exits(0);
    assert_current(&project, PATH);
    assert_eq!(project.json("affected --base HEAD")["tests"], json!([]));
}

#[test]
fn a_link_within_the_project_is_followed() {
    let project = shop_writing_to(PATH);
    project.write("test_nosy.py", NOSY_TEST);
    fs::create_dir(project.root.join("reports")).unwrap();
    symlink("reports", project.root.join("coverage")).unwrap();
    project.covlens(RUN).exits(0);
    assert_current(&project, "reports/lcov.info");
}

#[test]
fn a_path_that_is_refused_costs_only_a_warning() {
    let project = shop();
    let outside = project.root.with_file_name("outside");
    fs::create_dir(&outside).unwrap();
    symlink(&outside, project.root.join("away")).unwrap();
    symlink(outside.join("new.info"), project.root.join("dangling")).unwrap();
    project.write("data.txt", "kept\n");
    let absolute = outside.join("lcov.info");
    let refusals = [
        ("../outside/lcov.info", "without `..`"),
        (absolute.to_str().unwrap(), "from the project's root"),
        ("away/deep/lcov.info", "leads out of the project"),
        ("dangling", "leads nowhere"),
        ("src/shop.py", "a source, a test"),
        ("test_shop.py", "a source, a test"),
        ("covlens.toml", "else than an LCOV file"),
        ("src", "else than an LCOV file"),
        ("data.txt/lcov.info", "Not a directory"),
        ("data.txt", "else than an LCOV file"),
    ];
    for (number, (path, cause)) in refusals.into_iter().enumerate() {
        project.write("covlens.toml", format!("lcov = {path:?}\n"));
        let run = format!("run --label {number} -- python -c 'import idle; exit(7)'");
        let output = project.covlens(&run).exits(7);
        output
            .says("warning: cannot write the LCOV file")
            .says(cause);
        assert_eq!(project.json("report")["label"], number.to_string());
    }
    project.covlens("export ../last.covlens").exits(0);
    (project.covlens("import ../last.covlens").exits(0)).says("cannot write the LCOV file");

    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
    assert_eq!(read(&project, "src/shop.py"), SHOP);
    assert_eq!(read(&project, "test_shop.py"), TESTS_OF_SHOP);
    assert_eq!(read(&project, "data.txt"), "kept\n");
}

#[test]
fn a_file_that_is_refused_still_selects_its_readers() {
    let project = shop_writing_to("data.txt");
    project.write("data.txt", "one\n");
    project.write("test_data.py", "def test_data(): open('data.txt').read()\n");
    project.covlens(RUN).exits(0);
    project.write("data.txt", "two\n");
    let affected = project.json("affected");
    assert_eq!(affected["tests"][0]["id"], "test_data.py::test_data");
}

#[test]
fn watching_comes_to_rest_after_a_refresh() {
    let project = shop_writing_to(PATH);
    project.covlens(RUN).exits(0);
    let log = File::create(project.root.join("../watch.log")).unwrap();
    let mut command = project.command(COVLENS);
    command.args(["affected", "--run", "--watch"]);
    command.stdout(log.try_clone().unwrap()).stderr(log);
    let mut watcher = command.spawn().unwrap();
    let rounds = || {
        read(&project, "../watch.log")
            .matches("watching for")
            .count()
    };

    wait_until("it watches", || rounds() >= 1);
    edit_shop(&project);
    wait_until("it has caught up", || rounds() >= 2);
    thread::sleep(Duration::from_secs(2));
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(rounds(), 2);
    assert_current(&project, PATH);
}
