//! The commands that need no Smalltalk to run, or cannot work for it.

use std::fs;

use super::{CART, class, shop};
use crate::support::{ABCD, Project};

const PYTHON_TEST: &str = "import lib\ndef test_a():\n    assert lib.a()\n";

#[test]
fn a_method_that_was_copied_to_another_class_is_found() {
    let body = "| sum count |
	self check.
	sum := 0.
	count := prices size max: 1.
	prices do: [ :each | sum := sum + (each * rate) ].
	sum > limit ifTrue: [ self warn: 'too much' with: sum - limit ].
	self log: sum printString , ' of ' , count printString.
	count > 3 ifTrue: [ sum := sum - (prices inject: sum into: [ :a :b | a min: b ]) ].
	^ (sum / count) roundTo: 0.01";
    let renamed = body.replace("sum", "all");
    let project = Project::with(&[
        (CART, &class("Cart", "Object", &[(">> mean: rate", body)])),
        (
            "src/Shop-Core/Order.class.st",
            &class("Order", "Object", &[("class >> average: rate", &renamed)]),
        ),
    ]);
    let clones = &project.json("duplicates")["clones"];
    assert_eq!(clones.as_array().unwrap().len(), 1, "{clones}");
    for place in clones[0]["places"].as_array().unwrap() {
        assert_eq!([&place["start"], &place["end"]], [9, 19]);
    }
}

#[test]
fn what_has_no_probe_is_copied_as_it_is_and_listed() {
    let primitive = class(
        "Fast",
        "Object",
        &[(">> at: index", "<primitive: 60> ^ nil")],
    );
    let files = [
        ("A/Fast.class.st", &*primitive),
        ("A/Torn.class.st", "Class { }\nTorn >> a ["),
    ];
    let project = Project::with(&files);
    (project
        .covlens("instrument --out ../mirror --paths")
        .exits(0))
    .says("A/Fast.class.st:1: paths, since only methods are measured")
    .says("A/Fast.class.st:9: `Fast>>at:`, since its statements run only when")
    .says("A/Torn.class.st:2: not valid Tonel: `[` is never closed");
    for (path, text) in files {
        let copy = project.root.join("../mirror").join(path);
        assert_eq!(fs::read_to_string(copy).unwrap(), text);
    }
}

#[test]
fn commands_that_cannot_work_say_so() {
    let project = shop();
    project.covlens("run").says("covlens instrument").exits(2);
    project
        .covlens("run -- true")
        .says("cannot record Smalltalk");
    (project.covlens("deploy-workflows --target .").exits(2)).says("cannot record Smalltalk");

    project.write("lib.py", ABCD);
    project.write("test_lib.py", PYTHON_TEST);
    project
        .covlens("run")
        .exits(0)
        .says("cannot record Smalltalk");
    project
        .covlens(&format!("mutate {CART}"))
        .says("cannot mutate Smalltalk");
}

#[test]
fn other_files_that_end_in_st_are_data() {
    let project = Project::with(&[
        ("lib.py", ABCD),
        ("test_lib.py", PYTHON_TEST),
        ("page.st", "Hello <name; separator=\"'\">"),
        ("plc/package.st", "PROGRAM Main END_PROGRAM"),
    ]);
    let run = project.covlens("run").exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert_eq!(project.paths(), ["lib.py"]);
    project.write("page.st", "Hello");
    assert_eq!(project.json("report")["stale"], false);
    assert_eq!(project.json("affected")["all"], false);
    assert_eq!(project.covlens("duplicates").exits(0).stderr, "");
}
