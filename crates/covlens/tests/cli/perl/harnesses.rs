use serde_json::json;

use super::{is_complete, skipped, test_file, tested, tests_at};
use crate::support::Project;

fn two_files() -> Project {
    tested(&[("a", "is Abcd::a(), 1;"), ("b", "is Abcd::b(), 2;")])
}

#[track_caller]
fn assert_each_has_its_own(project: &Project) {
    assert_eq!(project.outcomes(), ["t/a.t passed", "t/b.t passed"]);
    assert_eq!(tests_at(project, 2), ["t/a.t"]);
    assert_eq!(tests_at(project, 3), ["t/b.t"]);
    assert_eq!(skipped(project), [""; 0]);
    assert!(is_complete(project));
}

#[test]
fn prove_is_detected_and_each_file_is_a_test() {
    let project = two_files();
    for arguments in ["run", "run -- prove -j2 -l t", "run -- prove -T -Ilib ./t"] {
        project.covlens(arguments).exits(0).prints("Result: PASS");
        assert_each_has_its_own(&project);
    }
}

#[test]
fn copies_in_blib_count_for_their_sources() {
    let project = two_files();
    let script = "use ExtUtils::MakeMaker; WriteMakefile(NAME => 'Abcd', VERSION => 1);";
    project.write("Makefile.PL", script);
    project.plain("perl Makefile.PL").exits(0);
    for command in ["make test", "prove -b t"] {
        project.covlens(&format!("run -- {command}")).exits(0);
        assert_each_has_its_own(&project);
    }

    project.write("lib/Abcd.pm", "package Abcd; sub a { 0 } 1;");
    project.covlens("run -- prove -b t").exits(0);
    assert_eq!(
        skipped(&project),
        ["lib/Abcd.pm: its copy in blib differs from it"]
    );
}

#[test]
fn module_build_is_followed() {
    let project = two_files();
    let script = "use Module::Build; Module::Build->new(module_name => 'Abcd', dist_version => 1, \
                  dist_abstract => 'x', license => 'mit')->create_build_script;";
    project.write("Build.PL", script);
    project
        .covlens("run -- sh -c 'perl Build.PL && ./Build test'")
        .exits(0);
    assert_each_has_its_own(&project);
    project.plain("./Build test").exits(0);
}

#[test]
fn a_file_that_runs_without_a_harness_reports_itself() {
    let project = two_files();
    project
        .covlens("run -- sh -c 'perl -Ilib t/a.t; perl -Ilib t/b.t'")
        .exits(0);
    assert_each_has_its_own(&project);

    project.write("t/a.t", test_file("is Abcd::a(), 7;"));
    project.covlens("run -- perl -T -Ilib t/a.t").exits(1);
    assert_eq!(project.outcomes(), ["t/a.t failed"]);
}

#[test]
fn subtests_have_their_own_hits_and_outcomes() {
    let body = "Abcd::a();
subtest outer => sub {
    subtest inner => sub { ok Abcd::b() };
    ok Abcd::c();
};
subtest wrong => sub { is Abcd::b(), 7 };
subtest left => sub { plan skip_all => 'no need' };
TODO: { local $TODO = 'later'; subtest known => sub { ok 0 } }";
    let project = tested(&[("a", body)]);
    project.covlens("run").exits(1);
    let expected = [
        "t/a.t failed",
        "t/a.t > known expected-failure",
        "t/a.t > left skipped",
        "t/a.t > outer passed",
        "t/a.t > outer > inner passed",
        "t/a.t > wrong failed",
    ];
    assert_eq!(project.outcomes(), expected);
    assert_eq!(tests_at(&project, 2), ["t/a.t"]);
    assert_eq!(
        tests_at(&project, 3),
        ["t/a.t > outer > inner", "t/a.t > wrong"]
    );
    assert_eq!(tests_at(&project, 4), ["t/a.t > outer"]);
    let message = &project.tests("tests")["t/a.t > wrong"]["message"];
    assert!(
        message.as_str().unwrap().contains("expected: '7'"),
        "{message}"
    );
}

#[test]
fn subtests_of_test2_count_and_intercepted_ones_do_not() {
    let project = tested(&[]);
    let file = "use utf8; use Test2::V0; use Abcd;
subtest 'größe' => sub { is Abcd::a(), 1 };
ok intercept { subtest hidden => sub { ok !Abcd::b() } };
done_testing;";
    project.write("t/a.t", file);
    project.covlens("run").exits(0);
    assert_eq!(project.outcomes(), ["t/a.t passed", "t/a.t > größe passed"]);
    assert_eq!(tests_at(&project, 2), ["t/a.t > größe"]);
}

#[test]
fn the_outcome_of_a_file_is_the_one_that_the_harness_sees() {
    let project = tested(&[
        ("dies", "ok 1; die 'oops';"),
        ("skips", "plan skip_all => 'no';"),
    ]);
    project.write("t/bare.t", r#"print "1..1\nnot ok 1\n";"#);
    project.write("t/short.t", r#"print "1..2\nok 1\n";"#);
    project
        .covlens("run")
        .exits(1)
        .says("oops at t/dies.t line 2.");
    let expected = [
        "t/bare.t failed",
        "t/dies.t error",
        "t/short.t error",
        "t/skips.t skipped",
    ];
    assert_eq!(project.outcomes(), expected);
    assert!(is_complete(&project));
}

#[test]
fn bailing_out_leaves_the_record_incomplete() {
    let project = tested(&[("a", "Abcd::a(); BAIL_OUT('no use');"), ("b", "ok 1;")]);
    project.covlens("run").says("no use");
    assert!(!is_complete(&project));
}

#[test]
fn the_line_that_died_is_the_first_suspect() {
    let source = "package Abcd;\nsub a {\n  my $n = 1;\n  my $m = $n / $_[0];\n  $m;\n}\n1;\n";
    for body in [
        "ok Abcd::a(0);",
        "subtest zero => sub { ok 1; Abcd::a(0) };",
    ] {
        let project = tested(&[("a", body)]);
        project.write("lib/Abcd.pm", source);
        project.covlens("run");
        let suspects = &project.json("suspects")["suspects"];
        assert_eq!(suspects[0]["line"], json!(4), "{body}");
        assert_ne!(suspects[0]["score"], suspects[1]["score"], "{body}");
    }
}

#[test]
fn children_count_for_the_test_that_started_them() {
    let body = "subtest forks => sub { fork or do { Abcd::a(); exec 'true' }; wait; ok 1 };
subtest starts => sub { is system($^X, '-e', 'require Abcd; Abcd::b()'), 0 };
is `$^X bin/tool.pl`, 3;";
    let project = tested(&[("a", body)]);
    project.write("bin/tool.pl", "use Abcd;\nprint Abcd::c();\n");
    project.covlens("run").exits(0);
    assert_eq!(tests_at(&project, 2), ["t/a.t > forks"]);
    assert_eq!(tests_at(&project, 3), ["t/a.t > starts"]);
    assert_eq!(project.tests_at("bin/tool.pl:2"), ["t/a.t"]);
}

#[test]
fn each_distribution_is_a_suite_with_all_its_tests() {
    let project = Project::with(&[("one/lib/Abcd.pm", super::ABCD.1)]);
    project.write("one/t/deep/a.t", test_file("ok Abcd::a();"));
    project.covlens("run").exits(0);
    assert_eq!(project.tests("tests")["t/deep/a.t"]["suite"], "perl:one");
    assert_eq!(project.tests_at("one/lib/Abcd.pm:2"), ["t/deep/a.t"]);
}

#[test]
fn nested_runs_and_fuzzing_are_left_out_on_request() {
    let mut project = tested(&[
        ("a", "ok Abcd::a();"),
        ("01-fuzz", "ok 0;"),
        ("nested_run", "ok 0;"),
    ]);
    project
        .env
        .insert("COVLENS_SKIP_NESTED_AND_FUZZING", "1".to_owned());
    project.covlens("run").exits(0);
    assert_eq!(project.outcomes(), ["t/a.t passed"]);
}
