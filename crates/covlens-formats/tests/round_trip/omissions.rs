//! What a format cannot hold is left out with a warning, never invented.

use covlens_formats::WrittenFormat;
use covlens_model::{Code, Hits, Outcome, Platform, Ratio, Sketch, SketchedFunction, Test, Totals};
use fastrand::Rng;

use crate::records::{record_of, sketch};
use crate::trip::*;

#[test]
fn a_summary_is_left_out_with_a_warning() {
    use WrittenFormat::{Cobertura, Go, Istanbul, Lcov, Sonarqube};

    let totals = Totals {
        lines: Some(Ratio::count([true, false])),
        ..Totals::default()
    };
    let summary = Sketch {
        code: Code::Summary(totals),
        ..Sketch::default()
    };
    let of_summary = record_of([("brief.go", summary)]);
    let mut of_platform = record_of([("brief.go", sketch(&mut Rng::with_seed(0)))]);
    of_platform.platforms.push(Platform {
        label: "ios".to_owned(),
        known: Hits::new(),
        reached: Hits::new(),
        summaries: [(of_platform.files[0].path.clone(), totals)].into(),
    });

    for format in [Lcov, Cobertura, Go, Istanbul, Sonarqube] {
        for files in [whole(&of_summary), on_platform(&of_platform)] {
            let (text, warnings) = written(format, &files, &[]);
            assert!(!text.contains("brief"), "{text}");
            let warning = "left out files of which only a summary is known: brief.go";
            assert_eq!(warnings, [warning]);
        }
    }
}

#[test]
fn functions_without_lines_get_no_invented_lines() {
    let function = SketchedFunction {
        line: 3,
        name: "f".to_owned(),
        end_line: None,
    };
    let sketch = Sketch {
        functions: Some(vec![function]),
        ..Sketch::default()
    };
    let record = record_of([("a.swift", sketch)]);
    let again = read_again(WrittenFormat::Lcov, &whole(&record));
    have_the_same_figures(&whole(&record)[0], &whole(&again)[0], 0);

    let (text, warnings) = written(WrittenFormat::Cobertura, &whole(&record), &[]);
    assert!(!text.contains("<line "), "{text}");
    assert!(warnings[0].ends_with("but no lines: a.swift"));
}

#[test]
fn a_test_with_no_known_outcome_is_left_out_with_a_warning() {
    let tests = [("sure", Outcome::Passed), ("unsure", Outcome::Unknown)];
    let tests = tests.map(|(id, outcome)| Test {
        outcome,
        ..Test::begun(String::new(), id.to_owned())
    });
    let (text, warnings) = written(WrittenFormat::Junit, &[], &tests);
    assert!(text.contains("<testsuites tests=\"1\""), "{text}");
    assert!(!text.contains("unsure"), "{text}");
    assert_eq!(
        warnings,
        ["left out tests whose outcome is unknown: unsure"]
    );
}
