//! Finds the project's file for each path of a report. docs/import.md has the rules.

mod files;
mod packages;
mod prefixes;
mod spelling;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use covlens_analysis::words::text::first_few;
use covlens_formats::{PathStyle, Report, ReportedPath};
use covlens_model::ProjectPath;

pub use files::ProjectFiles;
use spelling::Spelling;

const NAMES_SHOWN: usize = 5;

/// What a search has come to.
enum Sought<'a> {
    /// The files that fit equally well.
    Among(Vec<&'a ProjectPath>),
    /// It would be at this path from the root, and is not.
    Gone(String),
}

impl Sought<'_> {
    const NOWHERE: Self = Self::Among(Vec::new());

    fn is_nowhere(&self) -> bool {
        matches!(self, Self::Among(files) if files.is_empty())
    }
}

pub struct Match {
    /// In the record, whether or not the project has the file.
    pub path: ProjectPath,
    standing: Standing,
}

#[derive(PartialEq)]
enum Standing {
    Found,
    Absent,
    /// With the first few of the files that it may be.
    Ambiguous(String),
    NoFile,
}

pub struct Matches(BTreeMap<ReportedPath, Match>);

impl Match {
    pub fn is_in_project(&self) -> bool {
        self.standing == Standing::Found
    }
}

impl Matches {
    pub fn of(&self, path: &ReportedPath) -> &Match {
        &self.0[path]
    }

    pub fn warnings(&self) -> Vec<String> {
        let (mut absent, mut ambiguous) = (Vec::new(), Vec::new());
        for (reported, found) in &self.0 {
            match &found.standing {
                Standing::Absent => absent.push(reported.path.clone()),
                Standing::Ambiguous(files) => {
                    ambiguous.push(format!("{} (may be {files})", reported.path))
                }
                Standing::Found | Standing::NoFile => {}
            }
        }
        let warning = |paths: &[String], trouble: &str| {
            let (count, total, names) = (paths.len(), self.0.len(), some_of(paths));
            (count > 0).then(|| format!("{count} of {total} paths are {trouble}: {names}"))
        };
        let warnings = [
            warning(&absent, "unmatched, and imported without their source"),
            warning(
                &ambiguous,
                "ambiguous, and imported without their source (`--within DIR` settles that)",
            ),
        ];
        warnings.into_iter().flatten().collect()
    }
}

fn some_of(names: &[impl ToString]) -> String {
    first_few(names.iter().map(ToString::to_string), NAMES_SHOWN).join(", ")
}

/// `report_file` is where the report lies, as the user typed it.
pub fn match_all(files: &ProjectFiles, report: &Report, report_file: &Path) -> Matches {
    let paths = report
        .files
        .keys()
        .chain(report.mutated.iter().map(|it| &it.path));
    let paths = Vec::from_iter(BTreeSet::from_iter(paths));
    let spellings = Vec::from_iter(paths.iter().map(|it| Spelling::of(&it.path)));
    let home = files.project.relative(report_file).unwrap_or_default();
    let home = home.parent().unwrap_or(&home).to_string_lossy();
    let by_prefixes = || prefixes::seek_all(files, &spellings, &report.roots, &home);
    let sought = match report.path_style {
        PathStyle::File => by_prefixes(),
        PathStyle::ImportPath => {
            packages::in_go_modules(files, &spellings).unwrap_or_else(by_prefixes)
        }
        PathStyle::Package => (spellings
            .iter()
            .map(|it| packages::in_jvm_package(files, it)))
        .collect(),
        PathStyle::Name => spellings.iter().map(|_| Sought::NOWHERE).collect(),
    };

    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for reported in &paths {
        *namesakes.entry(&reported.path).or_default() += 1;
    }
    let matches =
        paths
            .iter()
            .zip(&spellings)
            .zip(sought)
            .map(|((&reported, spelling), sought)| {
                let (name, standing) = match sought {
                    Sought::Gone(path) => (path, Standing::Absent),
                    Sought::Among(candidates) => {
                        let candidates = narrowed(candidates, reported.module.as_deref(), &home);
                        if let [only] = candidates[..] {
                            return (
                                reported.clone(),
                                Match {
                                    path: only.clone(),
                                    standing: Standing::Found,
                                },
                            );
                        }
                        let module = reported
                            .module
                            .as_ref()
                            .filter(|_| namesakes[&*reported.path] > 1);
                        let name =
                            module.map_or(spelling.clone(), |it| spelling.under(&Spelling::of(it)));
                        (
                            name.as_name(),
                            standing_among(&candidates, report.path_style),
                        )
                    }
                };
                let path = files.name_for_absent(&name);
                (reported.clone(), Match { path, standing })
            });
    Matches(matches.collect())
}

fn standing_among(candidates: &[&ProjectPath], style: PathStyle) -> Standing {
    match (candidates, style) {
        (_, PathStyle::Name) => Standing::NoFile,
        ([], _) => Standing::Absent,
        _ => Standing::Ambiguous(some_of(candidates)),
    }
}

/// A build with several modules names each after its folder, and leaves each one's report there.
fn narrowed<'a>(
    mut candidates: Vec<&'a ProjectPath>,
    module: Option<&str>,
    home: &str,
) -> Vec<&'a ProjectPath> {
    let is_in_module = |path: &&ProjectPath| path.folder().split('/').any(|it| Some(it) == module);
    if candidates.iter().any(is_in_module) {
        candidates.retain(is_in_module);
    }
    let nearest = candidates.iter().map(|it| shared_folders(it, home)).max();
    candidates.retain(|it| Some(shared_folders(it, home)) == nearest);
    candidates
}

fn shared_folders(path: &ProjectPath, folder: &str) -> usize {
    let pairs = path.folder().split('/').zip(folder.split('/'));
    pairs.take_while(|(a, b)| a == b && !a.is_empty()).count()
}
