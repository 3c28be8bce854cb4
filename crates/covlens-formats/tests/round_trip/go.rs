use covlens_analysis::FileCoverage;
use covlens_formats::WrittenFormat;
use covlens_model::{Code, Stretch};

use crate::trip::*;

fn known_stretches(file: &FileCoverage) -> Option<Vec<Stretch>> {
    let Code::Stretches(stretches) = file.file.outline.sketch()?.code else {
        return None;
    };
    let known = (0..).zip(stretches).filter(|it| file.is_known(it.0));
    Some(known.map(|it| it.1).collect())
}

#[test]
fn a_go_profile_keeps_lines_and_statements() {
    for_each_trip(WrittenFormat::Go, |before, after, seed| {
        let totals = before.totals();
        let statements = totals.statements.or(totals.lines);
        assert_eq!(statements, after.totals().statements, "seed {seed}");
        let blocks = known_stretches(after).unwrap();
        match known_stretches(before) {
            Some(stretches) => assert_eq!(stretches, blocks, "seed {seed}"),
            None => assert!(
                blocks.is_sorted_by(|a, b| a.span.end <= b.span.start),
                "seed {seed}"
            ),
        }
    });
}
