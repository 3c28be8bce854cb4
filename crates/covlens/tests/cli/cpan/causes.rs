//! Each test plants a cause among the reports, and expects just that to be found.

use serde_json::json;

use super::server::Server;
use super::testers::{Run, failing_where, too_old};
use super::{answer_to, cart};

/// Each as `kind, confidence: title`.
#[track_caller]
fn causes(runs: &[Run]) -> Vec<String> {
    let answer = answer_to(runs);
    let causes = answer["causes"].as_array().unwrap().iter().map(|cause| {
        let [kind, confidence, title] =
            ["kind", "confidence", "title"].map(|key| cause[key].as_str().unwrap());
        format!("{kind}, {confidence}: {title}")
    });
    causes.collect()
}

#[test]
fn a_broken_release_fails_everywhere_also_if_a_few_pass() {
    let expected = ["everywhere, high: Fails everywhere"];
    assert_eq!(causes(&failing_where(|_| true)), expected);
    let mut runs = failing_where(|_| true);
    for index in [3, 50, 101] {
        runs[index].grade = "pass";
    }
    assert_eq!(causes(&runs), expected);
}

#[test]
fn one_operating_system() {
    let runs = failing_where(|it| it.osname == "MSWin32");
    assert_eq!(causes(&runs), ["os, high: One operating system: MSWin32"]);
}

#[test]
fn a_locale() {
    let one = failing_where(|it| it.locale == "de_DE.UTF-8");
    assert_eq!(causes(&one), ["locale, high: Locale: the language de"]);
    let foreign = failing_where(|it| matches!(it.locale, "de_DE.UTF-8" | "fr_FR.UTF-8"));
    let expected = ["locale, high: Locale: languages other than English"];
    assert_eq!(causes(&foreign), expected);
}

#[test]
fn a_perl_that_is_too_old_or_too_new() {
    let expected = json!([{
        "kind": "perl-too-old",
        "title": "Perl too old: 5.10.1 and older",
        "confidence": "high",
        "os": null,
        "module": null,
        "from_version": null,
        "to_version": "5.10.1",
        "passing_version": "5.16.3",
        "inside": { "failed": 40, "passed": 0 },
        "outside": { "failed": 0, "passed": 80 },
        "remarks": ["Version cliff: Perl 5.16.3 is the next that passes. Require it, or mend the code."],
    }]);
    assert_eq!(answer_to(&failing_where(too_old))["causes"], expected);
    let too_new = failing_where(|it| it.perl == "5.40.1");
    let expected = ["perl-too-new, high: Perl too new: 5.40.1 and newer"];
    assert_eq!(causes(&too_new), expected);
}

#[test]
fn a_dependency_with_its_versions_in_the_order_of_perl() {
    let cases: [(&[&str], &str); 3] = [
        (&["0.10"], "0.10 and older"),
        (&["1.02", "2.0"], "1.02 and newer"),
        (&["0.9"], "0.9"),
    ];
    for (broken, range) in cases {
        let runs = failing_where(|it| broken.contains(&it.money));
        let expected = format!("dependency, high: Dependency: Acme::Money {range}");
        assert_eq!(causes(&runs), [expected]);
    }
}

#[test]
fn a_dependency_that_is_missing() {
    let mut runs = failing_where(|it| it.money == "2.0");
    for run in runs.iter_mut().filter(|it| it.grade == "fail") {
        run.money = "n/a";
    }
    let expected = ["dependency, high: Dependency: Acme::Money missing"];
    assert_eq!(causes(&runs), expected);
}

#[test]
fn a_module_that_comes_with_an_old_perl_does_not_take_the_blame() {
    let mut runs = failing_where(too_old);
    for run in &mut runs {
        run.money = if too_old(run) { "0.10" } else { "2.0" };
    }
    let expected = ["perl-too-old, high: Perl too old: 5.10.1 and older"];
    assert_eq!(causes(&runs), expected);
}

#[test]
fn several_causes_each_take_their_own_failures() {
    let runs = failing_where(|it| too_old(it) || it.osname == "darwin" || it.money == "2.0");
    let mut found = causes(&runs);
    found.sort();
    let expected = [
        "dependency, high: Dependency: Acme::Money 2.0 and newer",
        "os, high: One operating system: darwin",
        "perl-too-old, high: Perl too old: 5.10.1 and older",
    ];
    assert_eq!(found, expected);

    let answer = answer_to(&runs);
    let failures = answer["failures"].as_array().unwrap();
    for (index, cause) in answer["causes"].as_array().unwrap().iter().enumerate() {
        let own = failures.iter().filter(|it| it["cause"] == index);
        assert_eq!(cause["inside"]["failed"], own.count());
    }
}

#[test]
fn failures_by_chance_are_scattered() {
    let mut random = fastrand::Rng::with_seed(2);
    let runs = failing_where(|_| random.f64() < 0.2);
    assert_eq!(causes(&runs), ["scattered, medium: Scattered"]);
}

#[test]
fn the_same_failures_count_for_less_the_more_passes_they_have_beside_them() {
    let with_passes_on_darwin = |passes: usize| {
        let mut runs = failing_where(|it| it.osname == "darwin");
        let failures = runs.iter().filter(|it| it.grade == "fail").cloned();
        let twins = failures.map(|it| Run {
            grade: "pass",
            ..it
        });
        let twins = Vec::from_iter(twins.cycle().take(passes));
        runs.extend(twins);
        answer_to(&runs)["causes"][0]["confidence"].clone()
    };
    assert_eq!(
        [0, 15, 60].map(with_passes_on_darwin),
        ["high", "medium", "low"]
    );
}

#[test]
fn failures_all_on_linux_say_nothing_of_linux_where_the_passes_are_there_too() {
    let mut runs = vec![Run::graded("pass"); 40];
    runs.extend(vec![Run::graded("fail"); 5]);
    assert_eq!(causes(&runs), ["scattered, low: Scattered"]);
}

#[test]
fn one_failure_or_one_tester_is_weak_evidence() {
    let on_solaris = |count: usize| {
        let mut runs = failing_where(|_| false);
        let some = runs[..count].iter().cloned();
        let failures = Vec::from_iter(some.map(|it| Run {
            grade: "unknown",
            osname: "solaris",
            tester: 0,
            ..it
        }));
        runs.extend(failures);
        causes(&runs)
    };
    assert_eq!(on_solaris(1), ["os, low: One operating system: solaris"]);
    assert_eq!(
        on_solaris(20),
        ["os, medium: One operating system: solaris"]
    );
}

#[test]
fn the_text_gives_each_cause_with_its_evidence_and_newest_failures() {
    let mut runs = failing_where(too_old);
    runs.push(Run::graded("na"));
    let expected = "\
Acme-Cart 1.10: 80 PASS, 40 FAIL, 0 UNKNOWN, 1 NA

Perl too old: 5.10.1 and older  [high confidence]  40 failures
  Perl 5.10.1 and older: 40 failed, 0 passed
  other Perls: 0 failed, 80 passed
  Version cliff: Perl 5.16.3 is the next that passes. Require it, or mend the code.
  Commonest error: Failed test 'total'
  Date        Grade  Perl    System   Script
  2026-02-02  FAIL   5.10.1  MSWin32  reproduce-00000067-0000-11f0-8000-0123456789ab.sh
  2026-02-02  FAIL   5.10.1  darwin   reproduce-00000066-0000-11f0-8000-0123456789ab.sh
  2026-02-02  FAIL   5.10.1  freebsd  reproduce-00000065-0000-11f0-8000-0123456789ab.sh
  2026-02-02  FAIL   5.10.1  linux    reproduce-00000064-0000-11f0-8000-0123456789ab.sh
  2026-02-02  FAIL   5.8.9   MSWin32  reproduce-00000063-0000-11f0-8000-0123456789ab.sh
  and 35 more

The scripts are in .covlens/cpan-testers/Acme-Cart/latest/; run one with sh.
";
    let output = cart(&Server::with(&runs)).covlens("cpan-testers").exits(0);
    assert_eq!((&*output.stdout, &*output.stderr), (expected, ""));
}

#[test]
fn no_failure_is_good_news_only_beside_a_pass() {
    let says = |runs: &[Run]| cart(&Server::with(runs)).covlens("cpan-testers").exits(0);
    says(&[Run::graded("pass")]).prints("No tester reports a failure.");
    says(&[Run::graded("na")]).prints("No tester has run the tests");
    says(&[]).prints("No tester has run the tests");
}
