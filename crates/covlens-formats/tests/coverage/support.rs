use covlens_formats::{Context, Part, Report};
use covlens_model::{Ratio, Sketch, Totals, Way};

pub use crate::common::*;

#[track_caller]
pub fn assert_refused_after_edit(name: &str, (from, to): (&str, &str), cause: &str) {
    let error = error_of(&fixture_text(name).replacen(from, to, 1));
    assert!(error.contains(cause), "{error}");
}

/// The fixture with the first `from` replaced.
pub fn edited(name: &str, (from, to): (&str, &str)) -> Report {
    let text = fixture_text(name);
    assert!(text.contains(from));
    read(&text.replacen(from, to, 1))
}

#[track_caller]
pub fn assert_warns(report: &Report, words: &str) {
    let warnings = Vec::from_iter(&report.warnings);
    assert!(
        matches!(warnings[..], [it] if it.contains(words)),
        "{warnings:?}"
    );
}

pub fn paths(report: &Report) -> Vec<&str> {
    report.files.keys().map(|it| &*it.path).collect()
}

pub fn ratio(covered: u64, total: u64) -> Option<Ratio> {
    Some(Ratio { covered, total })
}

pub fn test_named(name: &str) -> Context {
    Context::Test(name.into())
}

pub struct Counted {
    pub context: Context,
    pub sketch: Sketch,
    counts: Vec<u64>,
}

pub fn parts(report: &Report, path: &str) -> Vec<Counted> {
    let counted = |part: &Part| Counted {
        context: part.context.clone(),
        sketch: part.outline.sketch().unwrap(),
        counts: part.counts(),
    };
    let files = report.files.iter().filter(|(it, _)| it.path == path);
    files.flat_map(|(_, parts)| parts).map(counted).collect()
}

pub fn only_part(report: &Report, path: &str) -> Counted {
    let mut parts = parts(report, path);
    assert_eq!(parts.len(), 1);
    parts.remove(0)
}

impl Counted {
    pub fn totals(&self) -> Totals {
        (self.sketch).totals(|probe| Some(self.counts[probe as usize] > 0))
    }

    pub fn lines(&self) -> Vec<(u32, u64)> {
        let lines = self.sketch.code.lines().into_iter();
        let counted = lines.map(|(line, probe)| (line, self.counts[probe as usize]));
        counted.collect()
    }

    /// Each as `line.decision way: count`.
    pub fn branches(&self) -> Vec<String> {
        let counts = &self.counts[self.sketch.first_branch_probe() as usize..];
        let branches = self.sketch.all_branches().iter().zip(counts);
        let described = branches.map(|(it, count)| {
            let way = match &it.way {
                Way::Named(name) => name.to_string(),
                Way::Numbered(number) | Way::Counted(number) => number.to_string(),
            };
            format!("{}.{} {way}: {count}", it.line, it.decision)
        });
        described.collect()
    }

    /// Each as `name line-end: count`.
    pub fn functions(&self) -> Vec<String> {
        let counts = &self.counts[self.sketch.first_function_probe() as usize..];
        let functions = self.sketch.all_functions().iter().zip(counts);
        let described = functions.map(|(it, count)| {
            let end = it.end_line.map_or("?".to_owned(), |it| it.to_string());
            format!("{} {}-{end}: {count}", it.name, it.line)
        });
        described.collect()
    }
}
