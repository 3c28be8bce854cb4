//! The shapes that summaries and reports come in.

use serde_json::{Value, json};

use super::cart;
use super::server::{SUMMARY, Server, guid, report_route};
use super::testers::Run;

const FROM_CPAN_REPORTER: &str = "\
Output from 'make test':

Environment variables:

    LANG = xx_XX
#   Failed test 'use Acme::Cart;'
# Can't locate Acme/Tax.pm in @INC (@INC contains: /a /b) at lib/Acme/Cart.pm line 3.
t/load.t (Wstat: 256 (exited 1) Tests: 1 Failed: 1)
t/todo.t (Wstat: 0 Tests: 1 Failed: 0)
  TODO passed:   1
t/plan.t (Wstat: 0 Tests: 0 Failed: 0)
  Parse errors: No plan found in TAP output
------------------------------
Prerequisite modules loaded:

requires:

    Module      Need        Have
    ----------- ----------- ------
    Acme::Money >= 1, != 3  1.10
  ! Acme::Tax   0           n/a
    perl        5.008       5.036000

build_requires:

    Module      Need        Have
    ----------- ----------- ------
    Acme::Blank 7
    Acme::Plain 0           0

------------------------------
Environment variables:

    LANG = de_DE.UTF-8
    LC_ALL = 
    PATH = /bin

Perl module toolchain versions installed:

    Module              Have
    ------------------- ----
    ExtUtils::MakeMaker 7.70

--
    Not a module
";

const FROM_CPANPLUS: &str = "\
Here is a list of prerequisites you specified and versions we
managed to load:

\t  Module Name                        Have     Want
\t  Acme::Money                        1.10      0.5
\t! Acme::Tax                           0.0        2

Perl module toolchain versions installed:
\tModule Name                        Have
\tExtUtils::MakeMaker                7.70

**** NOTE ****
";

#[track_caller]
fn failure_from(report: impl ToString) -> Value {
    let server = Server::with(&[Run::graded("fail")]);
    server.reply(&report_route(0), 200, report);
    cart(&server).json("cpan-testers")["failures"][0].take()
}

fn with_letter(text: &str) -> Value {
    json!({ "result": { "grade": "fail", "output": { "uncategorized": text } } })
}

#[test]
fn the_letter_of_cpan_reporter_gives_modules_locale_and_error() {
    let expected = json!({
        "guid": guid(0),
        "grade": "fail",
        "date": "2026-02-01T12:00:00Z",
        "perl": "5.36.0",
        "osname": "linux",
        "osvers": "6.1",
        "platform": "x86_64-linux",
        "cause": 0,
        "locale": { "LANG": "de_DE.UTF-8" },
        "modules": { "Acme::Money": "1.10", "Acme::Plain": "0", "Acme::Tax": null, "ExtUtils::MakeMaker": "7.70" },
        "failed_tests": ["t/load.t", "t/plan.t"],
        "message": "Can't locate Acme/Tax.pm in @INC",
        "script": format!(".covlens/cpan-testers/Acme-Cart/latest/reproduce-{}.sh", guid(0)),
    });
    assert_eq!(failure_from(with_letter(FROM_CPAN_REPORTER)), expected);
    let from_windows = with_letter(&FROM_CPAN_REPORTER.replace('\n', "\r\n"));
    assert_eq!(
        failure_from(format!("\u{feff}{from_windows}\r\n")),
        expected
    );
}

#[test]
fn the_letter_of_cpanplus_has_its_columns_in_another_order() {
    let failure = failure_from(with_letter(FROM_CPANPLUS));
    let modules =
        json!({ "Acme::Money": "1.10", "Acme::Tax": null, "ExtUtils::MakeMaker": "7.70" });
    assert_eq!(failure["modules"], modules);
    assert_eq!(failure["locale"], Value::Null);
}

#[test]
fn numbers_keep_their_spelling_and_broken_unicode_loses_nothing_else() {
    let failure = failure_from(
        r#"{"environment": {"language": {"toolchain": {"CPAN": 2.10}}, "toolchain": null},
            "result": {"output": {"build": "\ud800\ncart.c:1: error: no cart.h"}}}"#,
    );
    assert_eq!(failure["modules"], json!({ "CPAN": "2.10" }));
    assert_eq!(failure["message"], "cart.c:1: error: no cart.h");
}

#[test]
fn odd_rows_of_a_summary_are_counted_once_or_owned_up_to() {
    let server = Server::with(&[Run::graded("fail")]);
    let rows = json!([
        { "guid": guid(0), "grade": "FAIL", "perl": "v5.10.0 RC1", "osname": null },
        { "guid": guid(0), "grade": "fail" },
        { "guid": guid(1), "grade": "fail", "version": "1.09" },
        { "guid": guid(2), "grade": "invalid" },
        { "state": "pass" },
    ]);
    server.reply(SUMMARY, 200, rows);
    let answer = cart(&server).json("cpan-testers");
    let counts = json!({ "pass": 1, "fail": 1, "unknown": 0, "na": 0 });
    assert_eq!(answer["reports"], counts);
    assert_eq!(answer["failures"][0]["perl"], "5.10.0");
    assert_eq!(
        answer["gaps"],
        json!(["the figures leave out 1 report with no grade"])
    );
}
