//! Traces each changed line of an integration branch to the feature branches that brought it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use covlens_analysis::{FileChange, Version, statements_with_code_on, text_lines};
use covlens_git::{Authorship, Branches};
use covlens_model::{Feature, FileRecord, Record};
use rayon::prelude::*;

use crate::Project;
use crate::parsing::{language_of, parsing, tree};

pub fn features(
    project: &Project,
    record: &Record,
    (base, changes): (&str, &[FileChange]),
    by_commit: &HashMap<String, Branches>,
) -> Result<BTreeMap<String, Feature>> {
    let mut features: BTreeMap<String, Feature> = BTreeMap::new();
    for (commit, branches) in BTreeMap::from_iter(by_commit) {
        for branch in branches {
            let feature = features.entry(branch.clone()).or_default();
            feature.commits.push(commit.clone());
        }
    }
    if features.is_empty() {
        return Ok(features);
    }

    let edited = changes.par_iter().filter(|it| !it.diff.hunks.is_empty());
    let traced = edited.filter_map(|change| {
        let file = record.file(&change.path)?;
        let authorship = covlens_git::authorship(&project.root, base, &change.path);
        Some(authorship.map(|it| (&change.path, lines_by_branch(file, change, &it, by_commit))))
    });
    for (path, by_branch) in parsing(|| traced.collect::<Result<Vec<_>>>())?? {
        for (branch, lines) in by_branch {
            let feature = features.entry(branch.to_owned()).or_default();
            feature.lines.insert(path.clone(), lines);
        }
    }
    Ok(features)
}

fn lines_by_branch<'a>(
    file: &FileRecord,
    change: &FileChange,
    authorship: &Authorship,
    by_commit: &'a HashMap<String, Branches>,
) -> Vec<(&'a str, Vec<u32>)> {
    let branches_of = |commit: &String| by_commit.get(commit).into_iter().flatten();
    let mut blamed: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
    for branch in authorship.commits.iter().flat_map(branches_of) {
        blamed.entry(branch).or_default();
    }
    let touching = Vec::from_iter(blamed.keys().copied());
    let starts = starts_of_gits_lines(&change.new_text);
    let own_number = |line: u32| starts[(line as usize - 1).min(starts.len() - 1)];
    let mut blamed_on_any = BTreeSet::new();
    for (commit, lines) in &authorship.stretches {
        let lines = own_number(lines.start)..own_number(lines.end);
        for branch in branches_of(commit) {
            blamed.entry(branch).or_default().extend(lines.clone());
        }
        blamed_on_any.extend(lines);
    }

    let language = language_of(&file.path, Some(&change.new_text));
    let tree = language.and_then(|it| tree(it, &file.path, &change.new_text));
    let version = Version {
        text: &change.new_text,
        outline: &file.outline,
        tree: tree.as_ref(),
    };
    let explained = statements_with_code_on(&blamed_on_any, &version);
    let of_branch = |(branch, lines): (&'a str, BTreeSet<u32>)| {
        let brought = statements_with_code_on(&lines, &version);
        let mut changed = change.numbers(|_| true);
        // Blame is silent on a statement that only lost a line. Whoever touched the file owes it.
        changed.retain(|it| {
            brought.contains(it) || (!explained.contains(it) && touching.contains(&branch))
        });
        (branch, changed)
    };
    blamed.into_iter().map(of_branch).collect()
}

/// Our number for each line that git counts, and for the one after. Git ends none at a lone CR.
fn starts_of_gits_lines(text: &[u8]) -> Vec<u32> {
    let mut starts = vec![1];
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        starts.push(starts[starts.len() - 1] + text_lines(line).count() as u32);
    }
    starts
}
