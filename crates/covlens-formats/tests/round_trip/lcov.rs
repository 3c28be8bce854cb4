use std::collections::BTreeSet;

use covlens_formats::WrittenFormat;
use covlens_model::Ratio;

use crate::records::{SEEDS, record};
use crate::trip::*;

#[test]
fn lcov_keeps_lines_branches_and_functions() {
    for_each_trip(WrittenFormat::Lcov, have_the_same_figures);
}

#[test]
fn lcovs_own_sums_are_ours() {
    for seed in 0..SEEDS {
        let record = record(seed);
        let (text, _) = written(WrittenFormat::Lcov, &whole(&record), &[]);
        let sum = |tag: String| {
            let numbers = text.lines().filter_map(|line| line.strip_prefix(&tag));
            numbers.map(|it| it.parse::<u64>().unwrap()).sum()
        };
        let stated = ["L", "BR", "FN"].map(|measure| Ratio {
            covered: sum(format!("{measure}H:")),
            total: sum(format!("{measure}F:")),
        });
        let totals = covlens_analysis::totals(&record);
        let ours = [totals.lines, totals.branches, totals.functions];
        assert_eq!(stated, ours.map(Option::unwrap_or_default), "seed {seed}");
    }
}

#[test]
fn lcov_has_functions_and_branches_only_on_its_lines_as_version_2_demands() {
    for seed in 0..SEEDS {
        let (text, _) = written(WrittenFormat::Lcov, &whole(&record(seed)), &[]);
        for section in text.split("\nSF:") {
            let lines_of = |tag| {
                let fields = section.lines().filter_map(|it| it.strip_prefix(tag));
                BTreeSet::from_iter(fields.map(|it| it.split(',').next()))
            };
            assert!(lines_of("FN:").is_subset(&lines_of("DA:")), "seed {seed}");
            assert!(lines_of("BRDA:").is_subset(&lines_of("DA:")), "seed {seed}");
        }
    }
}
