use std::path::Path;

use covlens_formats::{Context, Part, Report, ReportedPath};
use covlens_model::{Outcome, Ratio, Sketch, Totals, Way};

pub fn fixture_text(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// Its folder is named after the format that it must be detected as.
pub fn fixture(name: &str) -> Report {
    let report = covlens_formats::read(fixture_text(name).as_bytes(), None).unwrap();
    assert_eq!(Some(report.format.name), name.split('/').next());
    report
}

pub fn error_of(text: &str) -> String {
    let error = covlens_formats::read(text.as_bytes(), None).err();
    format!("{:#}", error.expect("it should be refused"))
}

#[track_caller]
pub fn assert_refused_after_edit(name: &str, (from, to): (&str, &str), cause: &str) {
    let error = error_of(&fixture_text(name).replacen(from, to, 1));
    assert!(error.contains(cause), "{error}");
}

pub fn paths(report: &Report) -> Vec<&str> {
    report.files.keys().map(|it| &*it.path).collect()
}

pub fn outcomes(report: &Report) -> Vec<(&str, Outcome)> {
    let results = report.results.iter();
    results.map(|it| (&*it.id, it.outcome)).collect()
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
    let parts = &report.files[&ReportedPath::from(path)];
    parts.iter().map(counted).collect()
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
