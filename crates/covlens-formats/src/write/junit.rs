//! JUnit's XML: a `testsuite` for each file of tests in each suite.

use std::collections::BTreeMap;
use std::io::{self, Write};

use covlens_model::{Outcome, ProjectPath, Test};

use super::xml::Document;
use super::{Omissions, Subject, test_names};

pub fn write(subject: &Subject, out: &mut dyn Write, omissions: &mut Omissions) -> io::Result<()> {
    let mut suites: BTreeMap<(&str, Option<&ProjectPath>), Vec<&Test>> = BTreeMap::new();
    for &test in subject.tests {
        if test.outcome == Outcome::Unknown {
            omissions.add("tests whose outcome is unknown", &test.id);
        } else {
            let key = (test.suite.as_str(), test.home.as_ref());
            suites.entry(key).or_default().push(test);
        }
    }

    let all = Vec::from_iter(suites.values().flatten().copied());
    let has_one_suite = all.iter().all(|it| it.suite == all[0].suite);
    Document::write(out, "testsuites", &sums(&all), |document| {
        for (&(suite, home), tests) in &suites {
            let name = match (suite, home) {
                ("", None) => "tests".to_owned(),
                (_, None) => suite.to_owned(),
                (_, Some(home)) if has_one_suite || suite.is_empty() => home.to_string(),
                (_, Some(home)) => format!("{suite}: {home}"),
            };
            let mut attributes = vec![("name", name)];
            attributes.extend(sums(tests));
            document.parent("testsuite", &attributes, |document| {
                tests.iter().try_for_each(|it| write_test(document, it))
            })?;
        }
        Ok(())
    })
}

/// The element within a `testcase` that tells of the outcome.
fn element_for(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Passed | Outcome::Unknown => None,
        Outcome::Failed => Some("failure"),
        Outcome::Error | Outcome::Interrupted => Some("error"),
        Outcome::Skipped | Outcome::ExpectedFailure => Some("skipped"),
        // Maven Surefire's mark. Readers that do not know it see a test that passed.
        Outcome::Flaky => Some("flakyFailure"),
    }
}

fn sums(tests: &[&Test]) -> Vec<(&'static str, String)> {
    let count = |element| {
        let elements = tests.iter().map(|it| element_for(it.outcome));
        elements.filter(|&it| it == Some(element)).count()
    };
    let durations = tests.iter().map(|it| it.duration_micros);
    vec![
        ("tests", tests.len().to_string()),
        ("failures", count("failure").to_string()),
        ("errors", count("error").to_string()),
        ("skipped", count("skipped").to_string()),
        ("time", seconds(durations.fold(0, u64::saturating_add))),
    ]
}

fn seconds(micros: u64) -> String {
    format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000)
}

fn write_test(document: &mut Document, test: &Test) -> io::Result<()> {
    let (class, name) = match &test.home {
        Some(home) if home.as_str() == test.id => ("", home.as_str()),
        _ => test_names::split(&test.id),
    };
    let mut attributes = vec![
        ("classname", class.to_owned()),
        ("name", name.to_owned()),
        ("time", seconds(test.duration_micros)),
    ];
    attributes.extend(test.home.iter().map(|home| ("file", home.to_string())));
    match element_for(test.outcome) {
        None => document.empty("testcase", &attributes),
        Some(element) => document.parent("testcase", &attributes, |document| {
            write_outcome(document, element, test)
        }),
    }
}

fn write_outcome(document: &mut Document, element: &str, test: &Test) -> io::Result<()> {
    let mut attributes = vec![("type", test.outcome.name().to_owned())];
    attributes.extend(test.message.clone().map(|it| ("message", it)));
    if !test.outcome.is_bad() {
        return document.empty(element, &attributes);
    }
    // Some viewers show only the attribute, and others only the text.
    let frames = test.frames.iter();
    let frames = frames.map(|it| format!("at {}:{}", it.path, it.line));
    let details = Vec::from_iter(test.message.iter().cloned().chain(frames));
    document.text(element, &attributes, &details.join("\n"))
}
