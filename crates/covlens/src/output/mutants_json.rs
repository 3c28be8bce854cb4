//! Mutation results in the schema of Stryker's reports, version 2, so that its viewers show them.

use std::collections::{BTreeMap, HashMap, HashSet};

use covlens_analysis::source_text::Lines;
use covlens_analysis::words::mutants::{reason, status};
use covlens_engine::{Mutated, MutatedFile, Tried};
use covlens_model::{Position, Record, Verdict};
use serde_json::{Map, Value, json};

use super::mutants;

pub fn fields(mutated: &Mutated) -> Value {
    let ids = TestIds::of(&mutated.record);
    let files = mutated.files.iter();
    let files =
        files.map(|(path, file)| (path.to_string(), file_json(path.extension(), file, &ids)));
    let excused = mutated.excused.iter().map(|(test, excuse)| {
        json!({ "id": test.id, "suite": test.suite, "reason": mutants::excuse_name(*excuse) })
    });
    json!({
        "complete": mutants::all(mutated).all(|it| it.verdict != Verdict::Pending),
        "schemaVersion": "2",
        "thresholds": { "high": 80, "low": 60 },
        "framework": { "name": "covlens", "version": env!("CARGO_PKG_VERSION") },
        "score": mutants::score(mutated),
        "totals": mutants::counts_json(&mutants::counts(mutated)),
        "reused": mutated.reused,
        "excused_tests": Vec::from_iter(excused),
        "skipped": mutated.unreadable,
        "files": Map::from_iter(files),
        "testFiles": ids.by_file(),
    })
}

fn file_json(extension: &str, file: &MutatedFile, ids: &TestIds) -> Value {
    let lines = Lines::of(&file.text);
    let is_typescript = ["ts", "tsx", "mts", "cts"].contains(&extension);
    json!({
        "language": if is_typescript { "typescript" } else { file.language },
        "source": file.text.trim_start_matches('\u{feff}'),
        "mutants": Vec::from_iter(file.mutants.iter().map(|it| mutant_json(it, &lines, ids))),
    })
}

fn mutant_json(tried: &Tried, lines: &Lines, ids: &TestIds) -> Value {
    let mutant = &tried.mutant;
    // Viewers count columns as JavaScript does.
    let position = |it: Position| {
        let column = lines.around(it).0.encode_utf16().count() + 1;
        json!({ "line": it.line, "column": column })
    };
    let mut reaching = Vec::from_iter(tried.reaching.iter().map(|&it| ids.at(it as usize)));
    reaching.dedup();
    let mut fields = json!({
        "id": mutant.id.to_string(),
        "mutatorName": mutant.mutator.name(),
        "location": { "start": position(mutant.span.start), "end": position(mutant.span.end) },
        "replacement": mutant.replacement,
        "status": status(&mutant.verdict),
        "static": tried.is_static,
        "coveredBy": reaching,
    });
    if let Some(reason) = reason(&mutant.verdict) {
        fields["statusReason"] = reason.into();
    }
    if let Verdict::Killed { killer, .. } = &mutant.verdict {
        fields["killedBy"] = killer
            .iter()
            .map(|it| ids.named(&it.suite, &it.id))
            .collect();
    }
    fields
}

/// A test goes by its runner's id, with its suite before it if another suite has that id too.
struct TestIds<'a> {
    record: &'a Record,
    ambiguous: HashSet<&'a str>,
}

impl<'a> TestIds<'a> {
    fn of(record: &'a Record) -> Self {
        let mut suites = HashMap::new();
        let tests = record.tests.iter();
        let shared = tests.filter(|it| *suites.entry(&it.id).or_insert(&it.suite) != &it.suite);
        let ambiguous = shared.map(|it| it.id.as_str()).collect();
        Self { record, ambiguous }
    }

    fn named(&self, suite: &str, id: &str) -> String {
        match self.ambiguous.contains(id) {
            true => format!("{suite}: {id}"),
            false => id.to_owned(),
        }
    }

    fn at(&self, index: usize) -> String {
        let test = &self.record.tests[index];
        self.named(&test.suite, &test.id)
    }

    fn by_file(&self) -> Map<String, Value> {
        let mut files: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for test in self.record.tests.iter().filter(|it| it.occurrence == 0) {
            let home = test.home.as_ref().map_or("", |it| it.as_str());
            let id = self.named(&test.suite, &test.id);
            (files.entry(home).or_default()).push(json!({ "id": id, "name": test.id }));
        }
        let files = files.into_iter();
        (files.map(|(home, tests)| (home.to_owned(), json!({ "tests": tests })))).collect()
    }
}
