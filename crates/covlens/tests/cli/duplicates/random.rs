//! Random programs, against a finder that tries every stretch of lines.
//!
//! A line's kind is its last operator. The finder sees only kinds, and covlens only the text, with
//! its names, values, spaces and comments drawn anew for every line.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::{clones, shares};
use crate::support::Project;

const OPERATORS: [&str; 6] = ["+", "-", "*", "/", "%", "^"];

/// A file is one function. Its body starts on this line.
const FIRST_LINE: usize = 3;

/// A file's number, and an index into its kinds.
type Start = (usize, usize);

/// Kinds at random, mixed with stretches copied from anywhere before.
fn random_files(random: &mut Rng) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    let mut files = Vec::new();
    for _ in 0..random.usize(1..5) {
        let first = all.len();
        for _ in 0..random.usize(1..5) {
            all.extend((0..random.usize(1..15)).map(|_| random.usize(..OPERATORS.len())));
            let start = random.usize(..all.len());
            all.extend_from_within(start..all.len().min(start + random.usize(..25)));
        }
        files.push(all[first..].to_vec());
    }
    files
}

fn statement(kind: usize, random: &mut Rng) -> String {
    let template = format!(
        "N = N ( N & L ) | N ( L ) << N >> N [ L ] {} N",
        OPERATORS[kind]
    );
    let tokens = template.split(' ').map(|token| {
        let token = match token {
            "N" => format!("v{}", random.u8(..)),
            "L" if random.bool() => format!("\"{}\"", random.u8(..)),
            "L" => random.u8(..).to_string(),
            _ => token.to_owned(),
        };
        token + &" ".repeat(random.usize(..3))
    });
    tokens.collect()
}

/// The head and the last statement differ in each file, so that no clone takes them in.
fn source(extension: &str, file: usize, kinds: &[usize], random: &mut Rng) -> String {
    let names = Vec::from_iter((0..=file).map(|it| format!("p{it}"))).join(", ");
    let (head, comment, end) = match extension {
        "py" => (format!("\ndef f({names}):"), "#", ""),
        "js" => (format!("\nfunction f({names}) {{"), "//", "}"),
        _ => (format!("package p\nfunc f({names} int) {{"), "//", "}"),
    };
    let mut text = head + "\n";
    for &kind in kinds {
        text += &format!(
            "  {} {comment} {}\n",
            statement(kind, random),
            random.u8(..)
        );
    }
    text + &format!("  return g({names})\n{end}\n")
}

/// The stretches that occur more than once, and that no line before or after lengthens everywhere.
fn maximal_repeats(files: &[Vec<usize>], min_lines: usize) -> Vec<(usize, Vec<Start>)> {
    let mut occurrences: BTreeMap<&[usize], Vec<Start>> = BTreeMap::new();
    for (file, kinds) in files.iter().enumerate() {
        for length in min_lines..=kinds.len() {
            for (start, stretch) in kinds.windows(length).enumerate() {
                occurrences.entry(stretch).or_default().push((file, start));
            }
        }
    }
    let is_maximal = |stretch: &[usize], count: usize| {
        let lengthened = (0..OPERATORS.len())
            .flat_map(|kind| [[&[kind], stretch].concat(), [stretch, &[kind]].concat()]);
        let mut counts = lengthened.filter_map(|it| Some(occurrences.get(&it[..])?.len()));
        counts.all(|it| it < count)
    };
    let repeats = occurrences.iter().filter(|(_, starts)| starts.len() > 1);
    let maximal = repeats.filter(|(stretch, starts)| is_maximal(stretch, starts.len()));
    maximal
        .map(|(stretch, starts)| (stretch.len(), starts.clone()))
        .collect()
}

fn overlaps_itself((length, starts): &(usize, Vec<Start>)) -> bool {
    let mut pairs = starts.windows(2);
    pairs.any(|pair| pair[0].0 == pair[1].0 && pair[1].1 < pair[0].1 + length)
}

#[test]
fn random_programs_have_the_clones_that_trying_every_stretch_finds() {
    let mut clones_seen = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let extension = ["py", "js", "go"][seed as usize % 3];
        let min_lines = random.usize(5..15);
        let files = random_files(&mut random);
        let repeats = maximal_repeats(&files, min_lines);
        // How a run is cut into places is a choice, which other tests pin down.
        if repeats.iter().any(overlaps_itself) {
            continue;
        }

        let project = Project::with(&[]);
        let mut expected_shares = Vec::new();
        for (file, kinds) in files.iter().enumerate() {
            let (path, text) = (
                format!("{file}.{extension}"),
                source(extension, file, kinds, &mut random),
            );
            project.write(&path, &text);
            let mut duplicated = BTreeSet::new();
            for (length, starts) in &repeats {
                let own = starts.iter().filter(|it| it.0 == file);
                duplicated.extend(own.flat_map(|&(_, start)| start..start + length));
            }
            expected_shares.push(format!(
                "{path} {}/{}",
                duplicated.len(),
                text.lines().count()
            ));
        }
        let mut expected = Vec::from_iter(repeats.iter().map(|(length, starts)| {
            let places = starts.iter().map(|(file, start)| {
                let first = FIRST_LINE + start;
                format!("{file}.{extension}:{first}-{}", first + length - 1)
            });
            Vec::from_iter(places).join(" ")
        }));

        let arguments = format!("--min-lines {min_lines}");
        let mut found = clones(&project, &arguments);
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}");
        assert_eq!(shares(&project, &arguments), expected_shares, "seed {seed}");
        clones_seen += found.len();
    }
    assert!(clones_seen > 100, "only {clones_seen} clones were compared");
}
