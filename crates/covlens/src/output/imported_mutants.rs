//! Other tools' mutation results, for the terminal and in the schema of Stryker's reports.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use covlens_model::{MutantStatus, Position, ReportedMutant, ReportedMutation, Span};
use serde_json::{Value, json};

use super::figures;
use super::mutants::{counts_json, counts_text, uncovered_row};
use super::mutants_view::shortened;
use super::terminal::{BAD, FAINT, GOOD, STRONG, inert, styled};

fn counts(files: &[&ReportedMutation]) -> [(&'static str, usize); 8] {
    let all = || files.iter().flat_map(|file| &file.mutants);
    MutantStatus::ALL.map(|status| {
        (
            status.name(),
            all().filter(|it| it.status == status).count(),
        )
    })
}

/// The `score`, and the `totals` by verdict.
pub fn figures_json(files: &[&ReportedMutation]) -> Value {
    let score = ReportedMutation::score(files.iter().copied());
    json!({ "score": score, "totals": counts_json(&counts(files)) })
}

pub fn render(files: &[&ReportedMutation]) -> String {
    let mut rows = Vec::new();
    for file in files {
        let lines = Vec::from_iter(file.text.as_deref().unwrap_or_default().lines());
        for mutant in file
            .mutants
            .iter()
            .filter(|it| it.status == MutantStatus::Survived)
        {
            rows.extend(survivor(file, mutant, &lines));
            rows.push(String::new());
        }
    }
    let uncovered = Vec::from_iter(files.iter().filter_map(|it| uncovered(it)));
    if !uncovered.is_empty() {
        rows.push(styled(
            STRONG,
            "No test reaches the mutants on these lines:",
        ));
        rows.extend(uncovered);
        rows.push(String::new());
    }
    let score = figures::share(Some(ReportedMutation::score(files.iter().copied())));
    rows.push(format!("Imported mutants: {}", counts_text(&counts(files))));
    rows.push(styled(STRONG, format!("Mutation score: {score}")));
    rows.join("\n") + "\n"
}

fn survivor(file: &ReportedMutation, mutant: &ReportedMutant, lines: &[&str]) -> Vec<String> {
    let place = styled(STRONG, inert(&format!("{}:{}", file.path, mutant.line)));
    let mut rows = vec![format!("{place}  survived: {}", shortened(&mutant.mutator))];
    let line = lines.get((mutant.line as usize).wrapping_sub(1));
    rows.extend(line.map(|it| styled(BAD, format!("  in: {}", shortened(it.trim())))));
    let replacement = mutant.replacement.as_ref();
    rows.extend(replacement.map(|it| styled(GOOD, format!("  to: {}", shortened(it)))));
    let notes = mutant.description.iter().chain(&mutant.reason);
    rows.extend(notes.map(|it| styled(FAINT, format!("  {}", shortened(it)))));
    rows
}

fn uncovered(file: &ReportedMutation) -> Option<String> {
    let missed = file
        .mutants
        .iter()
        .filter(|it| it.status == MutantStatus::NoCoverage);
    uncovered_row(&file.path, missed.map(|it| it.line))
}

pub fn fields(files: &[&ReportedMutation]) -> Value {
    let mut ids = Ids::default();
    let mut by_path = BTreeMap::new();
    for file in files {
        let mutants = Vec::from_iter(file.mutants.iter().map(|it| mutant_json(it, &mut ids)));
        let source = file.text.as_deref().unwrap_or_default();
        let fields = json!({ "language": file.language, "source": source, "mutants": mutants });
        by_path.insert(file.path.as_str(), fields);
    }
    let mutants = || files.iter().flat_map(|file| &file.mutants);
    let tests =
        BTreeSet::from_iter(mutants().flat_map(|it| it.killed_by.iter().chain(&it.covered_by)));
    let tests = Vec::from_iter(tests.iter().map(|it| json!({ "id": it, "name": it })));
    let figures = figures_json(files);
    json!({
        "complete": mutants().all(|it| it.status != MutantStatus::Pending),
        "imported": true,
        "schemaVersion": "2",
        "thresholds": { "high": 80, "low": 60 },
        "score": figures["score"],
        "totals": figures["totals"],
        "files": by_path,
        "testFiles": { "": { "tests": tests } },
    })
}

/// Each report numbers its own mutants, and some do not at all.
#[derive(Default)]
struct Ids(HashSet<String>);

impl Ids {
    fn next(&mut self, own: Option<&str>) -> String {
        let mut id = own.unwrap_or_default().to_owned();
        while id.is_empty() || self.0.contains(&id) {
            id = format!("{id}#{}", self.0.len());
        }
        self.0.insert(id.clone());
        id
    }
}

fn mutant_json(mutant: &ReportedMutant, ids: &mut Ids) -> Value {
    let start_of = |line| Position { line, column: 0 };
    let span = mutant.span.unwrap_or(Span {
        start: start_of(mutant.line),
        end: start_of(mutant.line.saturating_add(1)),
    });
    let position = |it: Position| json!({ "line": it.line, "column": u64::from(it.column) + 1 });
    let mut fields = json!({
        "id": ids.next(mutant.id.as_deref()),
        "mutatorName": mutant.mutator,
        "location": { "start": position(span.start), "end": position(span.end) },
        "status": mutant.status,
        "killedBy": mutant.killed_by,
        "coveredBy": mutant.covered_by,
    });
    let texts = [
        ("replacement", &mutant.replacement),
        ("description", &mutant.description),
        ("statusReason", &mutant.reason),
    ];
    for (name, text) in texts {
        if let Some(text) = text {
            fields[name] = text.as_str().into();
        }
    }
    fields
}
