//! `export` and `import`.

use std::fs;

use crate::support::{ABCD, Project};

const TESTS: &str =
    "import lib\ndef test_a(): lib.a()\ndef test_b(): assert not lib.b(), __file__\n";

fn checkout() -> Project {
    Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS)])
}

fn exported(project: &Project, pytest_arguments: &str) -> Vec<u8> {
    let pytest = crate::support::python_environment("3.11").join("bin/pytest");
    project.covlens(&format!("run -- {} {pytest_arguments}", pytest.display()));
    project.covlens("export out.covlens").exits(0);
    fs::read(project.root.join("out.covlens")).unwrap()
}

#[test]
fn a_record_travels_whole_and_holds_no_path_of_this_machine() {
    let origin = checkout();
    let file = exported(&origin, &origin.root.display().to_string());
    let unpacked = zstd::decode_all(&file[19..]).unwrap();
    let unpacked = String::from_utf8_lossy(&unpacked);
    assert!(unpacked.contains("AssertionError: test_lib.py"));
    for path in [origin.root.parent().unwrap(), &crate::support::repository()] {
        assert!(!unpacked.contains(path.to_str().unwrap()), "{unpacked}");
    }

    let elsewhere = checkout();
    elsewhere.write("record", file);
    elsewhere.covlens("import record").exits(0);
    for question in ["report", "report lib.py", "tests", "tests lib.py:4"] {
        assert_eq!(elsewhere.json(question), origin.json(question));
    }
    fs::remove_file(elsewhere.root.join("lib.py")).unwrap();
    elsewhere
        .covlens("report lib.py")
        .prints("2 +     return 'a'")
        .says("stale");
}

#[test]
fn shards_merge_to_the_whole_in_any_order() {
    let project = checkout();
    project.write("a", exported(&project, "-k test_a"));
    project.write("b", exported(&project, "-k test_b"));
    exported(&project, "");
    let whole = project.json("report");
    for files in ["a b", "b a", "a b a"] {
        project.covlens(&format!("import {files}")).exits(0);
        assert_eq!(project.json("report"), whole);
        assert_eq!(project.tests_at("lib.py:4"), ["test_b"]);
    }
    project.covlens("import a").exits(0);
    project.covlens("import --append b").exits(0);
    assert_eq!(project.json("report"), whole);
}

#[test]
fn records_of_different_sources_are_not_merged() {
    let project = checkout();
    project.write("old", exported(&project, ""));
    project.write("lib.py", format!("x = 1\n{ABCD}"));
    project.write("new", exported(&project, ""));
    project
        .covlens("import --append old")
        .exits(2)
        .says("another version of lib.py");
    project
        .covlens("import old new")
        .exits(2)
        .says("different versions of lib.py");
}

#[test]
fn a_bad_file_is_named_and_the_last_record_stays() {
    let project = checkout();
    let good = exported(&project, "");
    let before = project.json("report");
    let mut newer = good.clone();
    newer[15] = 9;
    let cases = [
        (&b""[..], "it is empty"),
        (&good[..good.len() - 3], "cut short"),
        (&newer, "format version 9"),
    ];
    for (content, complaint) in cases {
        project.write("bad", content);
        project
            .covlens("import out.covlens bad")
            .exits(2)
            .says("cannot import bad")
            .says(complaint);
    }
    project
        .covlens("import absent")
        .exits(2)
        .says("cannot import absent");
    assert_eq!(project.json("report"), before);
}

#[test]
fn a_mangled_record_is_refused_or_answers_but_never_panics() {
    let project = checkout();
    let good = exported(&project, "");
    let unpacked = zstd::decode_all(&good[19..]).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..150 {
        let mut mangled = unpacked.clone();
        mangled[random.usize(..unpacked.len())] = random.u8(..);
        project.write(
            "bad",
            [&good[..19], &zstd::encode_all(&mangled[..], 1).unwrap()].concat(),
        );
        refused += usize::from(project.covlens("import bad").status == 2);
        for command in ["import bad out.covlens", "report lib.py", "tests lib.py:2"] {
            let output = project.covlens(command);
            assert!(
                matches!(output.status, 0 | 2),
                "{command}: {}",
                output.stderr
            );
        }
    }
    assert!(refused > 30);
}

#[test]
fn an_export_replaces_an_earlier_one_but_no_code() {
    let project = checkout();
    exported(&project, "");
    project.covlens("export out.covlens").exits(0);
    for (path, text) in [("lib.py", ABCD), ("test_lib.py", TESTS)] {
        (project.covlens(&format!("export {path}")).exits(2)).says("part of the project's code");
        assert_eq!(fs::read_to_string(project.root.join(path)).unwrap(), text);
    }
}
