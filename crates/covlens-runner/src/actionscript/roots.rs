//! The folders at which source paths begin. With the runtime in each, a build needs no new flag.

use std::collections::BTreeSet;

use covlens_model::ProjectPath;

/// Each file comes with the first line of its code.
pub fn of<'p>(files: &[(&'p ProjectPath, String)]) -> BTreeSet<&'p str> {
    let mut roots = BTreeSet::from_iter(files.iter().filter_map(|it| of_package(it.0, &it.1)));
    // The package of MXML is its folder's, and an included file has none.
    let mut documents = Vec::from_iter(files.iter().filter(|it| it.0.extension() == "mxml"));
    documents.sort_by_key(|it| (it.1 != "application", it.0.folder().len()));
    for (path, first_line) in documents {
        let mut folders = with_those_above(path.folder()).enumerate();
        let root = folders.find(|it| roots.contains(it.1) || is_usual(it.1));
        // A compiler takes the main file's folder by itself, and packages have several names.
        let is_on_its_own = |(depth, root): &(usize, &str)| {
            first_line == "application" && *depth == 1 && !roots.contains(root)
        };
        roots.insert(
            root.filter(|it| !is_on_its_own(it))
                .map_or(path.folder(), |it| it.1),
        );
    }
    if roots.is_empty() {
        roots.extend(files.iter().map(|it| it.0.folder()));
    }
    roots
}

fn is_usual(folder: &str) -> bool {
    let names = Vec::from_iter(folder.split('/'));
    matches!(
        names[..],
        [.., "src"] | [.., "main" | "test", "royale" | "flex"]
    )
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_paths_follow_from_packages_and_else_from_habit() {
        type PathAndClaim<'a> = (&'a str, &'a str);
        let cases: [(&[PathAndClaim], &[&str]); 5] = [
            (
                &[
                    ("a/org/royale/B.as", "package org.royale"),
                    ("a/org/royale/C.mxml", ""),
                ],
                &["a"],
            ),
            (&[("src/com/acme/App.mxml", "application")], &["src"]),
            (
                &[
                    ("src/demo/App.mxml", "application"),
                    ("src/demo/views/A.mxml", ""),
                ],
                &["src/demo"],
            ),
            (
                &[("src/App.mxml", "application"), ("Tool.as", "package ")],
                &["", "src"],
            ),
            (
                &[("src/main/royale/views/A.mxml", "")],
                &["src/main/royale"],
            ),
        ];
        for (files, expected) in cases {
            let paths = files
                .iter()
                .map(|it| ProjectPath::try_from(it.0.to_owned()).unwrap());
            let paths = Vec::from_iter(paths);
            let files = Vec::from_iter(
                paths
                    .iter()
                    .zip(files)
                    .map(|(path, it)| (path, it.1.to_owned())),
            );
            assert_eq!(Vec::from_iter(of(&files)), expected);
        }
    }
}
