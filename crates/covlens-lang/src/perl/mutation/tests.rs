use crate::Language;
use crate::perl::Perl;

/// The statement as each of its mutants has it, within a sub that goes on after it.
fn mutants(statement: &str) -> Vec<String> {
    let (opening, closing) = ("sub f { ", "; return }");
    let source = format!("{opening}{statement}{closing}");
    let edits = Perl.edits("pm", source.as_bytes()).unwrap();
    let texts = edits.iter().map(|edit| {
        let edited = Perl.edited(source.as_bytes(), edit);
        assert!(Perl.syntax("pm", &edited).is_some(), "{edit:?}");
        let text = String::from_utf8(edited).unwrap();
        text[opening.len()..text.len() - closing.len()].to_owned()
    });
    texts.collect()
}

#[test]
fn each_condition_is_negated_once() {
    assert_eq!(mutants("if ($a) {}"), ["unless ($a) {}"]);
    assert_eq!(mutants("g() unless $a"), ["() unless $a", "g() if $a"]);
    assert_eq!(
        mutants("if ($a lt $b) {}"),
        ["if ($a ge $b) {}", "if ($a le $b) {}"]
    );
    assert_eq!(mutants("while (!$a) {}"), ["while ($a) {}"]);
    assert_eq!(mutants("while (my $line = <$in>) {}"), [""; 0]);
}

#[test]
fn a_result_is_made_undefined_or_negated() {
    assert_eq!(mutants("return $a"), ["return undef"]);
    assert_eq!(mutants("return defined $a"), ["return !(defined $a)"]);
    assert_eq!(mutants("return $a eq $b"), ["return $a ne $b"]);
}

#[test]
fn operators_mean_what_they_do_in_perl() {
    assert_eq!(mutants("my $c = $a // $b"), ["my $c = $a && $b"]);
    assert_eq!(mutants("$a =~ s/b/c/"), ["()"]);
    assert_eq!(mutants("my $c = $a =~ /b/"), ["my $c = $a !~ /b/"]);
}

#[test]
fn a_new_token_does_not_fuse_with_its_neighbour() {
    assert_eq!(mutants("my $c = $a+-$b"), ["my $c = $a- -$b"]);
    assert_eq!(mutants("my $c = lc\"A\""), ["my $c = lc ''"]);
    assert_eq!(mutants("return$a"), ["return undef"]);
}

#[test]
fn messages_logging_keys_and_documents_are_left_alone() {
    assert_eq!(mutants("die 'no'"), ["()"]);
    assert_eq!(mutants("$self->{log}->debug('x' . 1) if $a"), [""; 0]);
    assert_eq!(mutants("my %h = ('a' => $h{'b'})"), [""; 0]);
    assert_eq!(mutants("print <<A;\nx\nA\n"), [""; 0]);
}
