//! Decides which code is under test, since a record's sources may hold tests too.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use covlens_model::{FileRecord, Hits, ProjectPath, Record};

use crate::parsing::language_of;
use crate::{Project, scope};

/// Indexes of the record's files, and the slots of the tests that stand in those.
pub fn among(
    project: &Project,
    record: &Record,
    typed_paths: &[String],
) -> Result<(Vec<usize>, Hits)> {
    let mut named = BTreeSet::new();
    for typed in typed_paths {
        let pattern = scope::from_root(project, typed)?;
        let paths = scope::matching(&pattern, record.files.iter().map(|it| &it.path))?;
        ensure!(
            !paths.is_empty(),
            "`{typed}` matches no source of the record; give a file, a folder or a glob"
        );
        named.extend(paths);
    }

    let mut homes: HashMap<&ProjectPath, Vec<&str>> = HashMap::new();
    for test in &record.tests {
        if let Some(home) = &test.home {
            homes.entry(home).or_default().push(&test.id);
        }
    }
    let (mut files, mut test_code) = (Vec::new(), Hits::new());
    for (index, file) in record.files.iter().enumerate() {
        let path = &file.path;
        let is_for_tests = language_of(path, None).is_some_and(|language| {
            language.is_test_or_generated(&project.root, path)
                || (homes.contains_key(path) && !language.has_tests_in_sources())
        });
        if !is_for_tests && (named.is_empty() || named.contains(path)) {
            files.push(index);
            if let Some(ids) = homes.get(path) {
                let names = ids.iter().flat_map(|id| names_in(id)).collect();
                test_code.extend(slots_of_tests(file, &names));
            }
        }
    }
    Ok((files, test_code))
}

/// Those of a test's function and its classes. A doctest's id names only the code that it tests.
fn names_in(id: &str) -> Vec<&str> {
    if let Some((_file, rest)) = id.split_once("::") {
        let without_parameters = rest.split_once('[').map_or(rest, |(names, _)| names);
        return without_parameters.split("::").collect();
    }
    match Vec::from_iter(id.rsplit('.'))[..] {
        [method, class, _module, ..] if method.starts_with("test") => vec![method, class],
        _ => Vec::new(),
    }
}

fn slots_of_tests(file: &FileRecord, names: &HashSet<&str>) -> impl Iterator<Item = u32> {
    let outline = &*file.outline;
    let is_test = |function: u32| {
        let mut own = outline.functions[function as usize].name.split('.');
        own.any(|it| names.contains(it))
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
