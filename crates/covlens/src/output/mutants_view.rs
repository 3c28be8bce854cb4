//! Mutation results for the terminal: each survivor as a small diff, then the figures.

use covlens_analysis::source_text::Lines;
use covlens_analysis::words::mutants::hint;
use covlens_analysis::words::text::{clipped, first_few};
use covlens_engine::{Mutated, Tried};
use covlens_model::{Record, Verdict};

use super::figures::{self, counted};
use super::mutants;
use super::terminal::{BAD, FAINT, GOOD, STRONG, inert, styled};

const TESTS_SHOWN: usize = 3;
const LINES_SHOWN: usize = 6;
const CHARACTERS_SHOWN: usize = 200;

pub fn render(mutated: &Mutated) -> String {
    let mut rows = Vec::new();
    for file in mutated.files.values() {
        let lines = Lines::of(&file.text);
        for tried in (file.mutants.iter()).filter(|it| it.mutant.verdict == Verdict::Survived) {
            rows.extend(survivor(tried, &lines, &mutated.record));
            rows.push(String::new());
        }
    }
    let uncovered = uncovered(mutated);
    if !uncovered.is_empty() {
        rows.push(styled(
            STRONG,
            "No passing test reaches the mutants on these lines:",
        ));
        rows.extend(uncovered);
        rows.push(String::new());
    }
    rows.extend(summary(mutated));
    rows.join("\n") + "\n"
}

fn survivor(tried: &Tried, lines: &Lines, record: &Record) -> Vec<String> {
    let mutant = &tried.mutant;
    let (old, new) = lines.edited_by(mutant);
    let place = styled(
        STRONG,
        inert(&format!("{}:{}", mutant.path, mutant.span.start.line)),
    );
    let id = styled(FAINT, mutant.id);
    let mut rows = vec![format!(
        "{place}  survived: {}  {id}",
        mutant.mutator.name()
    )];
    rows.extend(edit_rows(&old, &new));
    rows.push(format!("  reached by: {}", reached_by(tried, record)));
    rows.push(format!("  hint: {}", hint(mutant.mutator)));
    rows
}

pub fn edit_rows(old: &[String], new: &[String]) -> Vec<String> {
    let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let mut rows = Vec::new();
    for (sign, style, side) in [('-', BAD, &old[same..]), ('+', GOOD, &new[same..])] {
        for line in side.iter().take(LINES_SHOWN) {
            rows.push(styled(style, format!("  {sign} {}", shortened(line))));
        }
        if side.len() > LINES_SHOWN {
            rows.push(styled(style, format!("  {sign} …")));
        }
    }
    rows
}

pub fn shortened(line: &str) -> String {
    inert(&clipped(line, CHARACTERS_SHOWN))
}

/// Those that reach the least else come first, since the assertion most likely belongs there.
fn reached_by(tried: &Tried, record: &Record) -> String {
    let mut tests = Vec::from_iter(tried.reaching.iter().map(|&it| &record.tests[it as usize]));
    tests.sort_by_key(|test| test.hits.len());
    let mut names = first_few(tests.iter().map(|it| shortened(&it.id)), TESTS_SHOWN);
    if tried.is_static {
        names.push("code outside of tests, such as an import".to_owned());
    }
    names.join(", ")
}

fn uncovered(mutated: &Mutated) -> Vec<String> {
    let rows = mutated.files.iter().filter_map(|(path, file)| {
        let missed = (file.mutants.iter()).filter(|it| it.mutant.verdict == Verdict::NotCovered);
        mutants::uncovered_row(path, missed.map(|it| it.mutant.span.start.line))
    });
    rows.collect()
}

fn summary(mutated: &Mutated) -> Vec<String> {
    let counts = mutants::counts(mutated);
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    if total == 0 {
        return vec!["There is nothing to mutate.".to_owned()];
    }
    let reused = match mutated.reused {
        0 => String::new(),
        count => format!(" ({count} reused from an earlier run)"),
    };
    let (total, counts) = (counted(total, "mutant"), mutants::counts_text(&counts));
    let score = figures::share(Some(mutants::score(mutated)));
    vec![
        format!("{total}: {counts}{reused}"),
        styled(STRONG, format!("Mutation score: {score}")),
    ]
}
