use std::fs;

use super::{ABCD, runs_the_same, skipped};
use crate::support::{Project, repository};

fn traps() -> Vec<(String, String)> {
    let entries = fs::read_dir(repository().join("crates/covlens/tests/traps/perl")).unwrap();
    let traps = Vec::from_iter(entries.map(|entry| {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        (name, fs::read_to_string(entry.path()).unwrap())
    }));
    assert!(!traps.is_empty());
    traps
}

#[test]
fn trap_programs_print_the_same_with_and_without_probes() {
    for (name, text) in traps() {
        let project = Project::with(&[(&name, &text)]);
        for flags in ["--paths", "--counts", ""] {
            runs_the_same(&project, flags, &format!("perl {name}")).exits(0);
            assert!(project.lines(&name, "covered").len() > 5, "{name}");
        }
        assert_eq!(skipped(&project), [""; 0]);
    }
}

#[test]
fn line_endings_a_byte_order_mark_and_odd_names_change_nothing() {
    let (_, text) = (traps().into_iter().find(|it| it.0.starts_with("heredocs"))).unwrap();
    let clean = Project::with(&[("main.pl", &text)]);
    clean.covlens("run -- perl main.pl").exits(0);

    let name = "it's $(a) \"tëst\".pl";
    let odd = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::named("a folder", &[(name, &odd)]);
    let quoted = shlex::try_quote(name).unwrap();
    runs_the_same(&project, "", &format!("perl {quoted}")).exits(0);
    assert_eq!(
        project.json("report")["totals"],
        clean.json("report")["totals"]
    );
    assert_eq!(
        project.lines(&quoted, "covered"),
        clean.lines("main.pl", "covered")
    );
}

#[test]
fn a_module_has_its_own_name_caller_and_data() {
    let module = b"package Own; # caf\xe9
print join(' ', __FILE__, (caller 0)[1, 2, 6, 7], caller(1) // 'none'), qq{\\n};
sub data { print tell(DATA), -s DATA, <DATA> }
1;
__DATA__
text
";
    let main = "use lib './lib/'; require Own; Own::data();
print qq{$INC{'Own.pm'} $INC[0] @{[ sort keys %INC ]}\\n};
eval { require Broken }; print $@;
eval { require Broken }; print $@;
print do 'Abcd.pm';";
    let project = Project::with(&[("main.pl", main), ("lib/Broken.pm", "\ndie;"), ABCD]);
    project.write("lib/Own.pm", module);
    runs_the_same(&project, "", "perl -w main.pl")
        .exits(0)
        .prints("lib/Own.pm");
    assert_eq!(project.lines("lib/Own.pm", "covered"), [2, 3, 4]);
}

#[test]
fn a_sub_that_does_not_parse_runs_as_it_is_and_is_listed() {
    let source = "use feature 'switch'; no warnings;
sub odd {
    given ($_[0]) {
        when (1) { print 'one' }
        default { print 'other' }
    }
}
sub even { print 'even' }
sub unused { 1 }
odd(1); even();
";
    let project = Project::with(&[("main.pl", source)]);
    runs_the_same(&project, "", "perl main.pl").prints("oneeven");
    let reason = "main.pl: the sub `odd`: syntax error, or syntax that covlens does not know";
    assert_eq!(skipped(&project), [reason]);
    assert_eq!(project.lines("main.pl", "covered"), [1, 8, 10]);
    assert_eq!(project.lines("main.pl", "missed"), [9]);
}

#[test]
fn a_file_with_a_syntax_error_fails_as_before() {
    let project = Project::with(&[
        ("main.pl", "use lib 'lib'; use Bad;"),
        ("lib/Bad.pm", "if (1 {"),
    ]);
    runs_the_same(&project, "", "perl main.pl").says("syntax error at lib/Bad.pm");
    assert!(skipped(&project)[0].starts_with("lib/Bad.pm: syntax error"));
}

#[test]
fn the_modules_that_the_runtime_borrows_from_still_load_without_a_warning() {
    let main = "package Upper; use Filter::Util::Call; use Time::HiRes 'time';
BEGIN { filter_add(sub { my $status = filter_read(); s/small/LARGE/; $status }) }
print 'small', time > 1;
";
    let project = Project::with(&[("main.pl", main)]);
    runs_the_same(&project, "", "perl -w main.pl").prints("LARGE1");
}
