//! Finds the same test under the names that different tools give it.

use std::collections::{BTreeMap, HashMap};

use covlens_model::Test;

const SEPARATORS: [char; 6] = ['.', '/', '\\', ':', '#', '>'];
/// One tool names a test's file where another names its module.
const EXTENSIONS: [&str; 5] = ["py", "php", "rb", "pm", "t"];

/// All occurrences of an id in one suite, or all cases of one test.
struct Named<'a> {
    name: &'a str,
    indexes: Vec<usize>,
}

type Pair = (Vec<usize>, Vec<usize>);
/// Gives the keys of a name: first that of all of it, then those of its ends.
type Keys = fn(&str) -> Vec<String>;

/// From the strictest to the loosest.
const LIKENESSES: [Keys; 4] = [
    |name| vec![name.to_owned()],
    |name| vec![with_one_separator(&without_extension(name))],
    |name| vec![words(&without_extension(name))],
    |name| ends(&without_extension(name)).map(words).collect(),
];

/// Only names that fit each other and no third are paired.
pub fn pair(results: &[(usize, &Test)], tests: &[(usize, &Test)]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut tests = by_name(
        tests
            .iter()
            .map(|(index, it)| ((&*it.suite, &*it.id), *index)),
    );
    let mut left = by_name(
        results
            .iter()
            .map(|(index, it)| ((&*it.suite, &*it.id), *index)),
    );
    for keys in LIKENESSES {
        pairs.extend(take_pairs(&mut left, &mut tests, keys));
    }
    // Coverage may be for a function, where the results are for each of its cases.
    let cases = left
        .iter()
        .filter_map(|it| Some((it.name.split_once('[')?.0, &it.indexes)));
    let mut left =
        by_name(cases.flat_map(|(name, all)| all.iter().map(move |&it| (("", name), it))));
    tests.retain(|it| !it.name.contains('['));
    for keys in LIKENESSES {
        pairs.extend(take_pairs(&mut left, &mut tests, keys));
    }
    pairs
}

fn by_name<'a>(tests: impl Iterator<Item = ((&'a str, &'a str), usize)>) -> Vec<Named<'a>> {
    let mut indexes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (key, index) in tests {
        indexes.entry(key).or_default().push(index);
    }
    (indexes
        .into_iter()
        .map(|((_, name), indexes)| Named { name, indexes }))
    .collect()
}

fn take_pairs<'a>(
    results: &mut Vec<Named<'a>>,
    tests: &mut Vec<Named<'a>>,
    keys: Keys,
) -> Vec<Pair> {
    if results.is_empty() || tests.is_empty() {
        return Vec::new();
    }
    let (of_results, of_tests) = (Index::of(results, keys), Index::of(tests, keys));
    let mut pairs = Vec::new();
    for (result, own_keys) in of_results.keys.iter().enumerate() {
        if let Some(test) = of_tests.only_one_like(own_keys)
            && of_results.only_one_like(&of_tests.keys[test]) == Some(result)
        {
            let taken =
                [&mut results[result], &mut tests[test]].map(|it| std::mem::take(&mut it.indexes));
            pairs.push(taken.into());
        }
    }
    results.retain(|it| !it.indexes.is_empty());
    tests.retain(|it| !it.indexes.is_empty());
    pairs
}

struct Index {
    /// For each name.
    keys: Vec<Vec<String>>,
    by_whole: HashMap<String, Vec<usize>>,
    by_any: HashMap<String, Vec<usize>>,
}

impl Index {
    fn of(named: &[Named], keys: Keys) -> Self {
        let keys = Vec::from_iter(named.iter().map(|it| keys(it.name)));
        let mut by_whole: HashMap<String, Vec<usize>> = HashMap::new();
        let mut by_any = by_whole.clone();
        for (index, own) in keys.iter().enumerate() {
            by_whole.entry(own[0].clone()).or_default().push(index);
            for key in own.iter().filter(|it| !it.is_empty()) {
                by_any.entry(key.clone()).or_default().push(index);
            }
        }
        by_whole.remove("");
        Self {
            keys,
            by_whole,
            by_any,
        }
    }

    /// Two names are alike if all of one is the other, or its end.
    fn only_one_like(&self, keys: &[String]) -> Option<usize> {
        let shorter = keys.iter().filter_map(|key| self.by_whole.get(key));
        let mut alike = shorter.chain(self.by_any.get(&keys[0])).flatten();
        let first = alike.next()?;
        alike.all(|it| it == first).then_some(*first)
    }
}

/// LCOV's names have `_` for each character that is no letter or digit.
fn without_extension(name: &str) -> String {
    let mut name = name.to_owned();
    for extension in EXTENSIONS {
        name = name.replacen(&format!(".{extension}::"), "::", 1);
        name = name.replacen(&format!("_{extension}__"), "__", 1);
    }
    name
}

fn with_one_separator(name: &str) -> String {
    let parts = name.split(SEPARATORS).map(str::trim);
    Vec::from_iter(parts.filter(|it| !it.is_empty())).join(".")
}

fn words(name: &str) -> String {
    let words = name.split(|it: char| !it.is_alphanumeric());
    Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ")
}

/// The name, and what is left of it without its first folders, packages or classes.
fn ends(name: &str) -> impl Iterator<Item = &str> {
    const MOST: usize = 32;
    let before_parameters = name.split(['[', '(']).next().unwrap_or(name);
    let cuts = before_parameters
        .match_indices(SEPARATORS)
        .chain(before_parameters.match_indices("__"));
    [name]
        .into_iter()
        .chain(cuts.map(|(index, _)| &name[index..]).take(MOST))
}
