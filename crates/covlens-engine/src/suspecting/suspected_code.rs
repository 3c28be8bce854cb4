//! Decides which code is under test, since a record's sources may hold tests too.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use covlens_model::{FileRecord, Hits, ProjectPath, Record};

use crate::differences::language_of;
use crate::{Project, scope, thresholds};

/// Indexes of the record's files, and the slots of the tests that stand in those.
pub fn among(
    project: &Project,
    record: &Record,
    typed_paths: &[String],
) -> Result<(Vec<usize>, Hits)> {
    let mut named = BTreeSet::new();
    for typed in typed_paths {
        let pattern = scope::from_root(project, typed)?;
        let paths = thresholds::matching(&pattern, record.files.iter().map(|it| &it.path))?;
        ensure!(
            !paths.is_empty(),
            "`{typed}` matches no source of the record; give a file, a folder or a glob"
        );
        named.extend(paths);
    }

    let homes: HashSet<&ProjectPath> = record.tests.iter().flat_map(|it| &it.home).collect();
    let (mut files, mut test_code) = (Vec::new(), Hits::new());
    for (index, file) in record.files.iter().enumerate() {
        let path = &file.path;
        let is_for_tests = language_of(path, None).is_some_and(|language| {
            language.is_test_or_generated(&project.root, path)
                || (homes.contains(path) && !language.has_tests_in_sources())
        });
        if !is_for_tests && (named.is_empty() || named.contains(path)) {
            files.push(index);
            if homes.contains(path) {
                test_code.extend(slots_of_tests(file));
            }
        }
    }
    Ok((files, test_code))
}

fn slots_of_tests(file: &FileRecord) -> impl Iterator<Item = u32> {
    let outline = &*file.outline;
    let is_test = |function: u32| {
        let mut names = outline.functions[function as usize].name.split('.');
        names.any(|it| {
            it.to_lowercase().starts_with("test") || it.ends_with("Test") || it.ends_with("Tests")
        })
    };
    let functions = (0..)
        .zip(&outline.functions)
        .filter(move |(index, _)| is_test(*index));
    let is_in_test = move |statement: u32| {
        outline.statements[statement as usize]
            .function
            .is_some_and(is_test)
    };
    let statements = (0..)
        .zip(&outline.statements)
        .filter(move |(index, _)| is_in_test(*index));
    let decisions =
        (outline.decisions.iter()).filter(move |it| it.statement.is_some_and(is_in_test));
    (functions.map(|(_, it)| it.probe))
        .chain(statements.map(|(_, it)| it.probe))
        .chain(decisions.flat_map(|it| &it.arms).map(|it| it.probe))
        .map(|probe| file.first_slot + probe)
}
