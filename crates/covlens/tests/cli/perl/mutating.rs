use super::{ABCD, tested};
use crate::mutate::mutate;
use crate::support::Project;

const SHOP: &str = "package Abcd;
use constant LIMIT => 18;
sub is_adult { $_[0] >= LIMIT }
sub greet {
    my ($name, $loud) = @_;
    return 'nobody' unless $name;
    $name = join '',
        'Dr ', $name if $name eq 'No';
    $name .= '!' if $loud;
    return $name;
}
sub data { scalar <DATA> }
sub unused { 1 + $_[0] }
1;
__DATA__
text
";

const CHECKS: &str = "ok Abcd::is_adult(30);
subtest greets => sub { is Abcd::greet('No'), 'Dr No'; is Abcd::greet('Al'), 'Al' };
is Abcd::data(), qq{text\\n};";

fn with_source(source: &str, checks: &str) -> Project {
    let project = tested(&[("a", checks)]);
    project.write(ABCD.0, source);
    project
}

#[test]
fn verdicts_are_those_of_real_edits() {
    let project = with_source(SHOP, CHECKS);
    let report = mutate(&project, "");
    assert_eq!(report.giving("> LIMIT").status(), "Survived");
    assert_eq!(report.giving("< LIMIT").killer(), "t/a.t");
    assert_eq!(report.giving("ne 'No'").killer(), "t/a.t > greets");
    assert_eq!(report.giving("'nobody' if").status(), "Killed");
    assert_eq!(report.giving("=> 19").status(), "Survived");
    assert_eq!(report.giving("1 - $_").status(), "NoCoverage");
    assert_eq!(report.with_status("CompileError"), [""; 0]);
    report.agrees_with_real_edits(&project, "prove -l t");
}

#[test]
fn a_mutant_is_on_in_blib_and_in_a_script() {
    let project = with_source(ABCD.1, "is Abcd::a(), 1; is `$^X bin/tool.pl`, 'x';");
    let tool = "sub show {\n  print\n    scalar <DATA>;\n  exit;\n}\nshow();\n__END__\nx";
    project.write("bin/tool.pl", tool);
    let script = "use ExtUtils::MakeMaker; WriteMakefile(NAME => 'Abcd', VERSION => 1);";
    project.write("Makefile.PL", script);
    project.plain("perl Makefile.PL").exits(0);
    project.covlens("run -- make test").exits(0);
    let report = mutate(&project, "");
    assert_eq!(report.giving("a { 2 }").status(), "Killed");
    assert_eq!(report.with_status("Survived"), ["4: exit => ()"]);
    assert_eq!(report.with_status("Killed").len(), 3);
}

#[test]
fn an_endless_loop_times_out() {
    let source = "package Abcd;\nsub a { my $n = 0; until ($n) { $n++ } 1 }\n1;\n";
    let report = mutate(&with_source(source, "ok Abcd::a();"), "--timeout 1");
    assert_eq!(report.with_status("Timeout"), ["2: $n++ => ()"]);
}

#[test]
fn code_between_skip_markers_is_counted_and_not_tried() {
    let source = "package Abcd;
## MUTANT_SKIP_BEGIN
sub a { 1 }
## MUTANT_SKIP_END
sub b { $_[0] }
1;
";
    let report = mutate(&with_source(source, "ok Abcd::a(); ok Abcd::b(1);"), "");
    assert_eq!(
        report.with_status("Ignored"),
        ["3: 1 => 2", "3: 1 => undef"]
    );
    assert!(
        report
            .with_status("Killed")
            .contains(&"5: $_[0] => undef".to_owned())
    );
}
