use std::fs;

use super::{ABCD, test_file, tested, tests_at};
use crate::support::Project;

const LOADERS: [&str; 2] = ["t/a.t", "t/b.t"];

fn recorded() -> Project {
    let project = tested(&[("a", "is Abcd::a(), 1;"), ("b", "is Abcd::b(), 2;")]);
    project.write("t/other.t", r#"print "1..1\nok\n";"#);
    project.write("t/data.txt", "1");
    project.covlens("run").exits(0);
    project
}

fn selected(project: &Project) -> Vec<String> {
    project.tests("affected").into_keys().collect()
}

/// The edit is undone afterwards.
#[track_caller]
fn selected_by(project: &Project, path: &str, old: &str, new: &str) -> Vec<String> {
    let before = fs::read_to_string(project.root.join(path)).unwrap();
    assert!(before.contains(old));
    project.write(path, before.replace(old, new));
    let ids = selected(project);
    project.write(path, before);
    ids
}

#[test]
fn an_edit_to_a_source_selects_the_files_that_it_can_affect() {
    let project = recorded();
    let by = |old, new| selected_by(&project, ABCD.0, old, new);
    assert_eq!(by("{ 1 }", "{ 7 }"), ["t/a.t"]);
    assert_eq!(by("{ 3 }", "{ 7 }"), [""; 0]);
    assert_eq!(
        by("{ 1 }\n", "{\n  1; # One.\n}\n\n=head1 A\n\n=cut\n\n"),
        [""; 0]
    );
    assert_eq!(by("1;", "sub import { } 1;"), LOADERS);
    assert_eq!(by("{ 3 }", "{ use Missing; 3 }"), LOADERS);
    assert_eq!(by("1;\n", "1;\n__DATA__\nx"), LOADERS);
}

#[test]
fn an_inlined_constant_affects_all_that_load_it() {
    let project = tested(&[("a", "is Abcd::a(), 1;"), ("b", "ok 1;")]);
    project.write(ABCD.0, "package Abcd;\nsub a () { 1 }\n1;\n");
    project.covlens("run").exits(0);
    assert_eq!(selected_by(&project, ABCD.0, "{ 1 }", "{ 2 }"), LOADERS);
}

#[test]
fn tests_and_data_select_what_may_use_them() {
    let project = recorded();
    assert_eq!(selected_by(&project, "t/b.t", "2;", "3;"), ["t/b.t"]);
    assert_eq!(selected_by(&project, "t/data.txt", "1", "2").len(), 3);
    project.write("t/new.t", test_file("ok 1;"));
    assert_eq!(selected(&project), ["t/new.t"]);
}

#[test]
fn a_new_module_selects_the_tests_that_tried_to_use_it() {
    let project = tested(&[("a", "ok Abcd::a();"), ("b", "ok !eval 'use Extra; 1';")]);
    project.covlens("run").exits(0);
    project.write("lib/Extra.pm", "1;\n");
    assert_eq!(selected(&project), ["t/b.t"]);
}

#[test]
fn only_the_selected_files_run_and_the_record_keeps_the_others() {
    let project = recorded();
    project.write(ABCD.0, ABCD.1.replace("{ 2 }", "{ 1 + 1 }"));
    assert_eq!(project.covlens("affected --format args").stdout, "t/b.t\n");
    let output = project.covlens("affected --run").exits(0).prints("t/b.t");
    assert!(!output.stdout.contains("t/a.t"), "{}", output.stdout);
    assert_eq!(tests_at(&project, 2), ["t/a.t"]);
    assert_eq!(selected(&project), [""; 0]);
}

#[test]
fn code_that_no_test_reaches_must_still_compile() {
    let project = recorded();
    project.write(ABCD.0, ABCD.1.replace("{ 4 }", "{ 4 = 5 }"));
    project
        .covlens("affected --run")
        .exits(1)
        .says("Can't modify");
}

#[test]
fn a_subtest_that_gets_a_cached_value_is_selected_with_its_maker_and_no_other_file() {
    let source = "package Abcd;
my %cache;
sub make { 1 }
sub get { return 5 if !@_; $cache{ $_[0] } //= make() }
sub other { 2 }
1;
";
    let body = "subtest $_ => sub { ok Abcd::get(1) } for qw(first second);
subtest third => sub { ok Abcd::other() };";
    let project = tested(&[("a", body), ("b", "ok Abcd::get();")]);
    project.write(ABCD.0, source);
    project.covlens("run").exits(0);
    let expected = ["t/a.t", "t/a.t > first", "t/a.t > second"];
    assert_eq!(selected_by(&project, ABCD.0, "{ 1 }", "{ 0 }"), expected);
}
