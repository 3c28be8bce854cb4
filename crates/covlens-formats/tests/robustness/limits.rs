//! A report is read up to each limit, and refused as soon as it is past one.

use std::io::{self, Read};

use crate::common::{error_of, read};

/// Empty lines follow `start`, and nearly all of them must stay unread.
#[track_caller]
fn assert_refused_early(start: &str, cause: &str) {
    let mut rest = io::repeat(b'\n').take(64 << 20);
    let error = covlens_formats::read(start.as_bytes().chain(&mut rest), None).err();
    let error = format!("{:#}", error.expect("it should be refused"));
    assert!(error.contains(cause), "{error}");
    assert!(rest.limit() > 63 << 20, "it was read on after the fault");
}

#[test]
fn xml_nests_256_deep() {
    let nested = |depth| "<testsuite>".repeat(depth) + &"</testsuite>".repeat(depth);
    assert_eq!(read(&nested(256)).format.name, "junit");
    assert_refused_early(
        &nested(257),
        "line 1: elements are nested more than 256 deep",
    );
}

fn json_nested_under(key: &str, depth: usize) -> String {
    let (open, close) = (format!(r#"{{"{key}":"#).repeat(depth), "}".repeat(depth));
    format!(r#"{{"a.js": {{"statementMap": {{}}, "{key}": {open}{{}}{close}}}}}"#)
}

#[test]
fn json_that_is_looked_into_nests_128_deep() {
    let error = error_of(&json_nested_under("data", 100_000));
    assert!(
        error.contains("recursion limit exceeded at line 1"),
        "{error}"
    );
}

#[test]
fn json_that_is_passed_over_needs_no_stack() {
    assert_eq!(read(&json_nested_under("other", 100_000)).files.len(), 1);
    assert!(error_of(&"[".repeat(100_000)).contains("not well-formed JSON"));
}

#[test]
fn a_path_has_4096_bytes() {
    let with_path = |length| format!("SF:{}\nend_of_record\n", "a".repeat(length));
    assert_eq!(read(&with_path(4096)).files.len(), 1);
    assert_refused_early(&with_path(4097), "line 2: a path is longer than 4096 bytes");
}

#[test]
fn a_line_has_a_number_up_to_100_million() {
    let templates = [
        "SF:a\nDA:#,1\nend_of_record\n",
        "mode: set\na.go:#.1,#.2 1 1\n",
        "<coverage><packages><class filename='a'>\n<line number='#' hits='1'/>\n</class></packages></coverage>",
        "<report><package name=''><sourcefile name='a'>\n<line nr='#'/>\n</sourcefile></package></report>",
        "<coverage><project><file name='a'>\n<line num='#' count='1'/>\n</file></project></coverage>",
    ];
    for template in templates {
        assert_eq!(read(&template.replace('#', "100000000")).files.len(), 1);
        for number in ["100000001", "99999999999"] {
            let cause = "line 2: a line's number is above 100000000";
            assert_refused_early(&template.replace('#', number), cause);
        }
    }
}

fn jacoco_with(lines: &str) -> String {
    format!("<report><package name=''><sourcefile name='a'>{lines}</sourcefile></package></report>")
}

#[test]
fn a_line_has_100_000_branches() {
    assert_eq!(
        read(&jacoco_with("<line nr='1' mb='100000'/>")).files.len(),
        1
    );
    let cause = "line 1: a line has more than 100000 branches";
    assert_refused_early(&jacoco_with("<line nr='1' mb='100000' cb='1'/>"), cause);
}
