//! Says of an outline only what a report could say too.

use std::collections::HashMap;

use covlens_model::{Branch, Code, Granularity, Outline, Probe, Sketch, SketchedFunction, Way};

use super::{Links, index_in, sorted_set};

const DIALECT: &str = "covlens";

pub fn sketch_of(outline: &Outline) -> (Sketch, Links) {
    let mut sketch = Sketch {
        dialect: DIALECT.to_owned(),
        ..Sketch::default()
    };
    let mut links = Links::new();
    match outline.granularity {
        Granularity::Summary(totals) => {
            sketch.code = Code::Summary(totals);
            return (sketch, links);
        }
        Granularity::Functions => {}
        Granularity::Lines | Granularity::Probes => {
            let lines = outline.statements.iter().map(|it| (it.probe, it.line));
            sketch.code = Code::Lines(listed(lines.collect(), 0, &mut links));
            let first_probe = sketch.first_branch_probe();
            sketch.branches = Some(listed(branches(outline), first_probe, &mut links));
        }
    }
    let functions = outline.functions.iter().map(|function| {
        let sketched = SketchedFunction {
            line: function.line,
            name: function.name.clone(),
            end_line: Some(function.span.end.line),
        };
        (function.probe, sketched)
    });
    sketch.functions = Some(listed(
        functions.collect(),
        sketch.first_function_probe(),
        &mut links,
    ));
    (sketch, links)
}

fn listed<T: Ord + Clone>(
    elements: Vec<(Probe, T)>,
    first_probe: Probe,
    links: &mut Links,
) -> Vec<T> {
    let list = sorted_set(elements.iter().map(|(_, it)| it.clone()));
    links.extend(
        elements
            .iter()
            .map(|(probe, it)| (*probe, first_probe + index_in(&list, it))),
    );
    list
}

fn branches(outline: &Outline) -> Vec<(Probe, Branch)> {
    let mut decisions_by_line: HashMap<u32, u32> = HashMap::new();
    let mut branches = Vec::new();
    for decision in &outline.decisions {
        let statement = decision
            .statement
            .map(|it| &outline.statements[it as usize]);
        let line = statement.map_or(decision.span.start.line, |it| it.line);
        let earlier = decisions_by_line.entry(line).or_default();
        for (number, arm) in (0..).zip(&decision.arms) {
            let branch = Branch {
                line,
                decision: *earlier,
                way: Way::Numbered(number),
            };
            branches.push((arm.probe, branch));
        }
        *earlier += 1;
    }
    branches
}
