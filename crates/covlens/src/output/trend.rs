//! What `covlens report --history` shows.

use covlens_analysis::words::text::short_commit;
use covlens_engine::History;
use covlens_model::{Record, Totals};
use serde_json::{Value, json};

use super::figures;
use super::table::{Align, Table};

pub fn json(history: &History, current: Option<&Record>) -> Value {
    let snapshots = history.snapshots.iter().map(|(path, it)| {
        json!({ "path": path, "date": it.date, "commit": it.commit, "totals": it.totals })
    });
    let unreadable = history.unreadable.iter();
    let unreadable = unreadable.map(|(path, reason)| json!({ "path": path, "reason": reason }));
    json!({
        "schema": 1,
        "history": Vec::from_iter(snapshots),
        "current": current.map(covlens_analysis::totals),
        "skipped": Vec::from_iter(unreadable),
    })
}

pub fn text(history: &History, current: Option<&Record>) -> String {
    if history.snapshots.is_empty() {
        return "There is no snapshot in coverage_history/.\n".to_owned();
    }
    let measures = figures::measures(&Totals::default()).map(|(title, _)| (title, Align::Right));
    let totals = current.map(covlens_analysis::totals);
    let of_snapshots = history.snapshots.iter().map(|(_, it)| &it.totals);
    let count = figures::measure_count(of_snapshots.chain(&totals).any(|it| it.paths.is_some()));
    let mut table = Table::new(
        [("Date", Align::Left), ("Commit", Align::Left)]
            .iter()
            .chain(&measures[..count]),
    );
    for (_, it) in &history.snapshots {
        let date = it.date.as_deref().unwrap_or_default();
        table.add(row(date, it.commit.as_deref(), &it.totals, count));
    }
    if let Some((record, totals)) = current.zip(totals) {
        table.add(row(
            "current",
            record.origin.commit.as_deref(),
            &totals,
            count,
        ));
    }
    table.render()
}

fn row(date: &str, commit: Option<&str>, totals: &Totals, measure_count: usize) -> Vec<String> {
    let commit = short_commit(commit.unwrap_or("-"));
    let percents = figures::measures(totals).map(|(_, ratio)| figures::percent(ratio));
    [date.to_owned(), commit]
        .into_iter()
        .chain(percents.into_iter().take(measure_count))
        .collect()
}
