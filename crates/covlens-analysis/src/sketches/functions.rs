//! Unites the functions of several accounts.

use std::collections::{BTreeMap, BTreeSet};

use covlens_model::{Probe, SketchedFunction};

use super::{Account, Links};

type Key<'a> = (u32, &'a str);

/// Those of one dialect.
#[derive(Default)]
struct Listed<'a> {
    end_lines: BTreeMap<Key<'a>, Option<u32>>,
    reached: BTreeSet<Key<'a>>,
}

/// Tools differ in the name and the line that they give a function, so one tool's list stands.
/// Another's function counts for it if both are the only one on the same line.
pub fn unite(
    accounts: &[Account],
    first_probe: Probe,
    links: &mut [Links],
) -> Option<Vec<SketchedFunction>> {
    let dialects = by_dialect(accounts);
    let (&best, listed) =
        (dialects.iter()).max_by_key(|(_, it)| (it.reached.len(), it.end_lines.len()))?;
    let keys = Vec::from_iter(listed.end_lines.keys().copied());
    for (account, links) in accounts.iter().zip(links) {
        let sketch = &account.sketch;
        let own = Vec::from_iter(sketch.all_functions().iter().map(key));
        for (probe, own_key) in (sketch.first_function_probe()..).zip(&own) {
            let index = match sketch.dialect == best {
                true => keys.binary_search(own_key).ok(),
                false => only_on_line(&own, own_key.0).and(only_on_line(&keys, own_key.0)),
            };
            links.extend(index.map(|it| (probe, first_probe + it as Probe)));
        }
    }
    let functions = listed
        .end_lines
        .iter()
        .map(|(&(line, name), &end_line)| SketchedFunction {
            line,
            name: name.to_owned(),
            end_line,
        });
    Some(functions.collect())
}

fn key(function: &SketchedFunction) -> Key<'_> {
    (function.line, &function.name)
}

fn only_on_line(keys: &[Key], line: u32) -> Option<usize> {
    let first = keys.partition_point(|it| it.0 < line);
    (keys.partition_point(|it| it.0 <= line) == first + 1).then_some(first)
}

fn by_dialect(accounts: &[Account]) -> BTreeMap<&str, Listed<'_>> {
    let mut dialects: BTreeMap<&str, Listed> = BTreeMap::new();
    for Account { sketch, reached } in accounts.iter().filter(|it| it.sketch.functions.is_some()) {
        let listed = dialects.entry(&sketch.dialect).or_default();
        let reached = &reached[sketch.first_function_probe() as usize..];
        for (function, &is_reached) in sketch.all_functions().iter().zip(reached) {
            let end_line = listed.end_lines.entry(key(function)).or_default();
            *end_line = function.end_line.max(*end_line);
            listed.reached.extend(is_reached.then(|| key(function)));
        }
    }
    dialects
}
