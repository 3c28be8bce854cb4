//! The folders at which source paths begin. With the runtime in each, a build needs no new flag.

use std::collections::BTreeSet;

use covlens_model::ProjectPath;

const USUAL_NAMES: [&str; 3] = ["src", "royale", "flex"];

/// Each file comes with the first line of its code.
pub fn of<'p>(files: &[(&'p ProjectPath, String)]) -> BTreeSet<&'p str> {
    let mut roots = BTreeSet::from_iter(files.iter().filter_map(|it| of_package(it.0, &it.1)));
    // Such a file is the main one, whose folder the compiler takes by itself.
    let applications = files.iter().filter(|it| it.1 == "application");
    for folder in applications.map(|it| it.0.folder()) {
        if !with_those_above(folder).any(|it| roots.contains(it)) {
            roots.insert(folder);
        }
    }
    // A component's package is its folder's, and an included file has none.
    let mut others = Vec::from_iter(files.iter().filter(|it| it.0.extension() == "mxml"));
    others.sort_by_key(|it| it.0.folder().len());
    for folder in others.into_iter().map(|it| it.0.folder()) {
        let has_usual_name = |it: &&str| it.rsplit('/').take(1).any(|it| USUAL_NAMES.contains(&it));
        if !with_those_above(folder).any(|it| roots.contains(it)) {
            roots.insert(
                with_those_above(folder)
                    .find(has_usual_name)
                    .unwrap_or(folder),
            );
        }
    }
    if roots.is_empty() {
        roots.extend(files.iter().map(|it| it.0.folder()));
    }
    roots
}

fn of_package<'p>(path: &'p ProjectPath, first_line: &str) -> Option<&'p str> {
    let names = first_line.strip_prefix("package ")?.split('.');
    with_those_above(path.folder()).nth(names.filter(|it| !it.is_empty()).count())
}

fn with_those_above(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| {
        (!it.is_empty()).then(|| it.rsplit_once('/').map_or("", |parts| parts.0))
    })
}
