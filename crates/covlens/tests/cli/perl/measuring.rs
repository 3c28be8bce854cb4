use serde_json::json;

use super::{is_complete, runs_the_same};
use crate::support::Project;

const SIGN: &str = "\
sub sign {
    my ($n) = @_;
    return 0 unless $n;
    if ($n < 0 && $n != -9) {
        -1;
    }
    elsif ($n > 99) {
        2;
    }
}
sub first {
    for my $item (@_) {
        last if $item;
    }
    return @_ ? 1 : 0;
}
sub unused { 1 }
sign(5);
first(0, 1);
";

fn recorded(flags: &str, source: &str) -> Project {
    let project = Project::with(&[("main.pl", source)]);
    runs_the_same(&project, flags, "perl main.pl");
    project
}

#[test]
fn statements_branches_conditions_and_functions_are_counted() {
    let project = recorded("", SIGN);
    assert_eq!(project.lines("main.pl", "missed"), [5, 8, 17]);
    assert_eq!(project.lines("main.pl", "partial"), [3, 4, 7, 12, 15]);
    let totals = &project.json("report")["totals"];
    assert_eq!(totals["branches"], json!({"covered": 7, "total": 12}));
    assert_eq!(totals["conditions"], json!({"covered": 1, "total": 2}));
    assert_eq!(totals["functions"], json!({"covered": 2, "total": 3}));
}

#[test]
fn a_statement_after_one_that_dies_is_missed() {
    let project = recorded("", "eval {\n  die;\n  print 1;\n};\n");
    assert_eq!(project.lines("main.pl", "missed"), [3]);
}

#[test]
fn marked_code_is_left_out() {
    let source = "if (@ARGV) { # covlens: ignore\n  print 1;\n}\nprint 2;\n";
    let project = recorded("--paths", source);
    let lines = &project.json("report")["totals"]["lines"];
    assert_eq!(lines, &json!({"covered": 1, "total": 1}));
}

#[test]
fn a_path_whose_result_dies_is_not_covered() {
    let source =
        "sub boom { die }\nsub f { return boom() if $_[0]; boom() }\neval { f($_) } for 0, 1;";
    let report = recorded("--paths", source).json("report main.pl");
    let paths = &report["files"][0]["functions"][1]["totals"]["paths"];
    assert_eq!(paths, &json!({"covered": 1, "total": 3}));
}

#[test]
fn counts_are_exact_across_a_fork() {
    let source = "sub f { 1 }\nf() for 1 .. 3;\nmy $child = fork;\nf();\nwait if $child;\n";
    let project = recorded("--counts", source);
    project.covlens("report --format lcov").prints("DA:1,5\n");
    assert!(is_complete(&project));
}

#[test]
fn hits_outlast_any_ending() {
    for ending in ["kill 'KILL', $$", "exec 'true'", "POSIX::_exit(0)"] {
        let source = format!("use POSIX ();\nPOSIX::close($_) for 4 .. 99;\n{ending};\nf();\n");
        let project = Project::with(&[("main.pl", &source)]);
        project
            .covlens("run -- sh -c 'perl -X main.pl; true'")
            .exits(0);
        assert_eq!(project.lines("main.pl", "missed"), [4], "{ending}");
    }
}

#[test]
fn counts_that_a_killed_process_kept_make_the_record_incomplete() {
    let project = Project::with(&[("main.pl", "kill 'KILL', $$;")]);
    project.covlens("run --counts -- sh -c 'perl main.pl; true'");
    assert!(!is_complete(&project));
}

#[test]
fn tests_and_what_builds_write_are_no_sources() {
    let names = [
        "lib/A.pm",
        "lib/t/B.pm",
        "t/lib/C.pm",
        "t/a.t",
        "blib/lib/A.pm",
        "inc/D.pm",
    ];
    let project = Project::with(&names.map(|it| (it, "1;\n")));
    project.covlens("run -- perl lib/A.pm").exits(0);
    assert_eq!(project.paths(), ["lib/A.pm", "lib/t/B.pm"]);
}

#[test]
fn a_renamed_copy_is_a_duplicate() {
    let body: String = (1..=12)
        .map(|n| {
            format!(
                "    $total {} step($total, $item) if $item > {n};\n",
                ["+=", "*=", "-="][n % 3]
            )
        })
        .collect();
    let original = format!("sub one {{\n    my ($total, $item) = @_;\n{SIGN}{body}}}\n");
    let copy = format!(
        "use strict;\n# A copy.\n{}",
        original.replace("total", "sum")
    );
    let project = Project::with(&[("lib/A.pm", &original), ("lib/B.pm", &copy)]);
    let places = &project.json("duplicates")["clones"][0]["places"];
    let expected = json!([
        {"path": "lib/A.pm", "start": 1, "end": 34},
        {"path": "lib/B.pm", "start": 3, "end": 36},
    ]);
    for (place, expected) in places
        .as_array()
        .unwrap()
        .iter()
        .zip(expected.as_array().unwrap())
    {
        for name in ["path", "start", "end"] {
            assert_eq!(place[name], expected[name]);
        }
    }
}
