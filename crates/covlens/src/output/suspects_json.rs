//! Suspects as JSON.

use covlens_analysis::suspects::{Ranking, Suspect};
use covlens_analysis::words::evidence;
use covlens_engine::Findings;
use serde_json::{Map, Value, json};

use super::suspects_words::{self as words, Texts};

/// Each group repeats many of the overall suspects.
const SUSPECTS_OF_GROUP: usize = 100;

pub fn fields(findings: &Findings, notes: &[String], with_clues: bool) -> Value {
    let texts = Texts::of(findings);
    let suspects = |ranking: &Ranking, count: usize| {
        let shown = ranking.suspects.iter().take(count);
        Vec::from_iter(shown.map(|it| suspect(it, &texts, with_clues)))
    };
    let groups = findings.rankings.groups.iter().map(|group| {
        let tests = group
            .tests
            .iter()
            .map(|it| json!({ "id": it.id, "suite": it.suite }));
        json!({ "tests": Vec::from_iter(tests), "suspects": suspects(group, SUSPECTS_OF_GROUP) })
    });
    let fixes = words::fixes(findings).map(|mutant| {
        let (old, new) = texts.edit(mutant);
        json!({
            "id": mutant.id.to_string(),
            "path": mutant.path,
            "line": mutant.span.start.line,
            "mutator": mutant.mutator.name(),
            "before": old.join("\n"),
            "after": new.join("\n"),
        })
    });
    let deep = findings.deep.map(|it| {
        json!({ "tried": it.effects.len(), "planned": it.planned, "out_of_time": it.was_cut_short })
    });
    json!({
        "locators": findings.locators,
        "failing_tests": findings.case.failing.len(),
        "passing_tests": findings.case.passing.len(),
        "notes": notes,
        "suspects": suspects(&findings.rankings.overall, usize::MAX),
        "groups": Vec::from_iter(groups),
        "possible_fixes": Vec::from_iter(fixes),
        "deep": deep,
    })
}

fn suspect(suspect: &Suspect, texts: &Texts, with_clues: bool) -> Value {
    let place = suspect.place;
    let mut fields = json!({
        "path": texts.path(place),
        "line": place.line,
        "end_line": place.end_line,
        "function": texts.function(place),
        "score": suspect.score,
        "rank": suspect.rank,
        "tied": suspect.tied,
        "failed": suspect.counts.ef,
        "passed": suspect.counts.ep,
        "source": texts.line(place, place.line),
        "evidence": evidence::against(suspect),
    });
    if let Some((_, lead)) = suspect.lead.as_ref().filter(|_| with_clues) {
        let clues = lead
            .clues
            .all()
            .map(|(clue, value)| (format!("{clue:?}"), json!(value)));
        fields["clues"] = Map::from_iter(clues).into();
    }
    fields
}
