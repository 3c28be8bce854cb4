//! A build's figures by file. Lists, trends and changed settings need these, and not the record.

use std::collections::BTreeMap;

use anyhow::Result;
use covlens_analysis::builds::changed_lines;
use covlens_analysis::{FileCoverage, passes};
use covlens_model::{Build, BuildChange, ChangedSource, ProjectPath, Ratio, Record, Totals};
use serde::{Deserialize, Serialize};

use crate::database::Connection;
use crate::projects::Project;
use crate::refusal::absent;

/// It is stored by position, so a change to its fields needs a migration.
#[derive(Serialize, Deserialize)]
pub struct Figures(pub BTreeMap<ProjectPath, FileFigures>);

#[derive(Default, Serialize, Deserialize)]
pub struct FileFigures {
    pub totals: Totals,
    mutants: Ratio,
    /// By the features that brought them.
    changed: BTreeMap<Vec<String>, ChangedLines>,
}

#[derive(Default, Serialize, Deserialize)]
struct ChangedLines {
    total: u64,
    covered: u64,
    covered_or_partial: u64,
}

impl Figures {
    pub fn of(build: &Build) -> Self {
        let record = &build.record;
        let mut files: BTreeMap<ProjectPath, FileFigures> = BTreeMap::new();
        for file in &record.files {
            let totals = FileCoverage::of(record, file).totals();
            files.entry(file.path.clone()).or_default().totals = totals;
        }
        for (path, score) in covlens_analysis::mutation_scores(record, record.mutation.as_ref()) {
            files.entry(path.clone()).or_default().mutants = score;
        }
        if let Ok(change) = &build.change {
            for changed in &change.files {
                let by_features = changed_by_features(record, change, changed);
                files.entry(changed.path.clone()).or_default().changed = by_features;
            }
        }
        Self(files)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(self)?)
    }

    /// Without the files that the project ignores.
    pub fn load(db: &mut Connection, project: &Project, build: i64) -> Result<Self> {
        let sql = "SELECT figures FROM build_contents WHERE build = $1";
        let bytes: Option<Vec<u8>> = db.first(sql, &[&build], |row| row.get("figures"))?;
        let figures: Self = postcard::from_bytes(&bytes.ok_or_else(|| absent("build"))?)?;
        figures.counted_in(project)
    }

    pub fn counted_in(mut self, project: &Project) -> Result<Self> {
        let is_ignored = project.settings.is_ignored()?;
        self.0.retain(|path, _| !is_ignored(path));
        Ok(self)
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        self.0.values().for_each(|it| totals += it.totals);
        totals
    }

    pub fn mutation_score(&self) -> Option<Ratio> {
        let score: Ratio = self.0.values().map(|it| it.mutants).sum();
        (score.total > 0).then_some(score)
    }

    /// Of all changed lines, or of those that any of these `features` brought.
    pub fn changed(&self, features: Option<&[String]>, is_lenient: bool) -> Ratio {
        let groups = self.0.values().flat_map(|it| &it.changed);
        let wanted = groups.filter(|(bringers, _)| {
            features.is_none_or(|wanted| bringers.iter().any(|it| wanted.contains(it)))
        });
        let ratios = wanted.map(|(_, lines)| Ratio {
            covered: match is_lenient {
                true => lines.covered_or_partial,
                false => lines.covered,
            },
            total: lines.total,
        });
        ratios.sum()
    }
}

fn changed_by_features(
    record: &Record,
    change: &BuildChange,
    changed: &ChangedSource,
) -> BTreeMap<Vec<String>, ChangedLines> {
    let features = change.features.iter();
    let features = features.filter_map(|(name, it)| Some((name, it.lines.get(&changed.path)?)));
    let features = Vec::from_iter(features);
    let mut groups: BTreeMap<Vec<String>, ChangedLines> = BTreeMap::new();
    for line in changed_lines(record, changed) {
        let bringers = (features.iter()).filter(|it| it.1.binary_search(&line.number).is_ok());
        let names = bringers.map(|(name, _)| (*name).clone());
        let group = groups.entry(names.collect()).or_default();
        group.total += 1;
        group.covered += u64::from(passes(line.state, false));
        group.covered_or_partial += u64::from(passes(line.state, true));
    }
    groups
}
