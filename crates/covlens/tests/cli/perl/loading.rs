use super::{ABCD, runs_the_same, skipped, tested, tests_at};
use crate::support::Project;

fn with_main(main: &str) -> Project {
    Project::with(&[ABCD, ("main.pl", main)])
}

#[test]
fn a_source_is_measured_however_its_folder_gets_into_the_search_path() {
    let ways = [
        "use lib 'lib';",
        "BEGIN { unshift @INC, './lib' }",
        "BEGIN { push @INC, 'link' }",
        "BEGIN { @INC = ('lib', @INC) }",
        "use FindBin; use lib qq{$FindBin::Bin/link/../lib};",
        "BEGIN { chdir 'lib'; splice @INC, 1, 0, '.' }",
    ];
    for way in ways {
        let project = with_main(&format!("{way} use Abcd; print Abcd::a(), qq{{@INC}};"));
        project.plain("ln -s lib link").exits(0);
        runs_the_same(&project, "", "perl main.pl").exits(0);
        assert_eq!(project.lines(ABCD.0, "covered"), [2, 6], "{way}");
    }
}

#[test]
fn a_source_that_passes_the_runtime_by_is_listed() {
    let project = with_main("require './lib/Abcd.pm'; print Abcd::a();");
    runs_the_same(&project, "", "perl main.pl").exits(0);
    let reason = "lib/Abcd.pm: was loaded by its path, or through a local @INC";
    assert_eq!(skipped(&project), [reason]);

    let project = with_main("system $^X, '-Ilib', '-MAbcd', '-e1';");
    runs_the_same(&project, "", "perl main.pl").exits(0);
    assert!(skipped(&project)[0].contains("-M switch"));
}

#[test]
fn switches_of_the_command_and_of_the_environment_hold() {
    let mut project = with_main("");
    project
        .env
        .insert("PERL5OPT", "-Ilib -MText::Abbrev".to_owned());
    let command = "perl -Ilib -MAbcd -E 'say Abcd::a(), defined &abbrev'";
    runs_the_same(&project, "", command).prints("11");
    assert_eq!(project.lines(ABCD.0, "covered"), [2, 6]);
}

#[test]
fn taint_mode_is_recorded_and_still_refuses_what_it_should() {
    let project = tested(&[]);
    let file = "#!perl -T
use Test::More; use Abcd;
ok Abcd::a();
unshift @INC, substr($ENV{PATH}, 0, 0) . 'lib';
ok !eval { require Text::Abbrev };
like $@, qr/Insecure dependency/;
done_testing;";
    project.write("t/a.t", file);
    project.covlens("run").exits(0);
    assert_eq!(tests_at(&project, 2), ["t/a.t"]);
}

#[test]
fn a_source_that_changes_during_the_run_runs_as_it_is() {
    let main = "open my $f, '>', 'lib/Abcd.pm'; print $f 'print 7;'; close $f; require Abcd;";
    let project = with_main(main);
    project
        .covlens("run -- perl -Ilib main.pl")
        .exits(0)
        .prints("7");
    assert_eq!(
        skipped(&project),
        ["lib/Abcd.pm: it changed during the run"]
    );
}

#[test]
fn the_runtime_may_lie_in_a_folder_with_spaces() {
    let mut project = tested(&[("a", "ok Abcd::a();")]);
    let cache = project.root.with_file_name("my cache");
    project
        .env
        .insert("XDG_CACHE_HOME", cache.display().to_string());
    project.covlens("run").exits(0);
    assert_eq!(tests_at(&project, 2), ["t/a.t"]);
}

#[test]
fn a_mirror_records_itself() {
    let project = Project::named(
        "it's $here",
        &[ABCD, ("main.pl", "use Abcd; print Abcd::b();")],
    );
    project.covlens("instrument --out out").exits(0);
    let output = project.plain("perl -w -Iout/lib out/main.pl").exits(0);
    assert_eq!((&*output.stdout, &*output.stderr), ("2", ""));
    project.covlens("import out").exits(0);
    assert_eq!(project.lines(ABCD.0, "covered"), [3, 6]);

    project
        .covlens("run -- perl -Iout/lib out/main.pl")
        .exits(0);
    assert_eq!(project.lines(ABCD.0, "covered"), [3, 6]);
}
