//! Paths that start elsewhere than at the project's root.
//!
//! One path alone may end like a file that it is not. So a report's paths are looked at together,
//! and each start counts for as much as it explains.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use covlens_model::ProjectPath;

use super::files::{COPY_FOLDERS, DEPENDENCY_FOLDER};
use super::spelling::{Spelling, joined, starts_of_names};
use super::{ProjectFiles, Sought, shared_folders};

struct Search<'a, 'r> {
    files: &'a ProjectFiles<'a>,
    /// The folder of the report.
    home: &'r str,
    path_count: usize,
    /// The folder of the project from which the most relative paths lead to a file, and how many.
    base: (String, usize),
    /// How many paths are a file's whole path once this start is cut off.
    support: HashMap<&'r str, usize>,
    /// Those starts that leave a folder's name in some path, and not only a file's.
    reaching_folders: HashSet<&'r str>,
    /// How many end like one file, by their own start and that of the file.
    swaps: HashMap<(&'r str, &'a str), usize>,
}

/// `roots` are folders from which the report says that its relative paths may start.
pub fn seek_all<'a>(
    files: &'a ProjectFiles,
    paths: &[Spelling],
    roots: &[String],
    home: &str,
) -> Vec<Sought<'a>> {
    let roots = Vec::from_iter(roots.iter().map(|it| Spelling::of(it)));
    let readings_of = |path: &Spelling| match roots.is_empty() || path.is_absolute() {
        true => vec![path.clone()],
        false => roots.iter().map(|root| path.under(root)).collect(),
    };
    let readings: Vec<Vec<Spelling>> = paths.iter().map(readings_of).collect();
    let search = Search::among(files, &readings, home);
    let sought = paths.iter().zip(&readings).map(|(path, readings)| {
        let sought = best_of(readings.iter().map(|it| search.seek(it)));
        match sought.is_nowhere() && !roots.is_empty() && !path.is_absolute() {
            true => Sought::Among(whole_in(files, &path.text, path)),
            false => sought,
        }
    });
    sought.collect()
}

/// An absolute path into this very project, as a path from its root.
pub fn below_root<'p>(files: &ProjectFiles, path: &'p Spelling) -> Option<&'p str> {
    Path::new(&path.text)
        .strip_prefix(&files.project.root)
        .ok()?
        .to_str()
}

fn best_of<'a>(all: impl Iterator<Item = Sought<'a>>) -> Sought<'a> {
    let (mut found, mut gone) = (Vec::new(), None);
    for sought in all {
        match sought {
            Sought::Among(files) => found.extend(files),
            Sought::Gone(path) => gone = gone.or(Some(path)),
        }
    }
    found.sort();
    found.dedup();
    gone.filter(|_| found.is_empty())
        .map_or(Sought::Among(found), Sought::Gone)
}

/// The files whose path is `end`, or else ends in it.
fn whole_in<'a>(files: &'a ProjectFiles, end: &str, path: &Spelling) -> Vec<&'a ProjectPath> {
    let exact = files.at(&from_start(files, end), path);
    exact.map_or_else(|| files.ending_in(end, path), |it| vec![it])
}

fn from_start(files: &ProjectFiles, path: &str) -> String {
    joined(files.within.as_deref().unwrap_or_default(), path)
}

/// Each start of the path without which it is a file's whole path.
fn cuts_to_file<'a, 'p>(
    files: &'a ProjectFiles,
    path: &'p Spelling,
) -> impl Iterator<Item = (&'p str, &'a ProjectPath)> {
    path.cuts().filter_map(move |(start, end)| {
        let file = files.at(end, path);
        Some((
            start,
            file.or_else(|| files.at(&joined(files.within.as_ref()?, end), path))?,
        ))
    })
}

/// The cut with the longest end that any files share, and those.
fn longest_end<'a, 'p>(
    files: &'a ProjectFiles,
    path: &'p Spelling,
) -> Option<(&'p str, &'p str, Vec<&'a ProjectPath>)> {
    let mut cuts = path
        .cuts()
        .map(|(start, end)| (start, end, files.ending_in(end, path)));
    cuts.find(|(.., found)| !found.is_empty())
}

fn start_before<'a>(file: &'a ProjectPath, end: &str) -> &'a str {
    let length = file.as_str().len().saturating_sub(end.len());
    file.as_str().get(..length).unwrap_or_default()
}

impl<'a, 'r> Search<'a, 'r> {
    fn among(files: &'a ProjectFiles, readings: &'r [Vec<Spelling>], home: &'r str) -> Self {
        let (mut support, mut swaps) = (HashMap::new(), HashMap::new());
        let mut reaching_folders = HashSet::new();
        for path in readings.iter().flatten() {
            let mut is_whole = false;
            for (start, _) in cuts_to_file(files, path) {
                *support.entry(start).or_default() += 1;
                reaching_folders.extend(path.text[start.len()..].contains('/').then_some(start));
                is_whole = true;
            }
            if !is_whole
                && let Some((start, end, found)) = longest_end(files, path)
                && let [only] = found[..]
            {
                *swaps.entry((start, start_before(only, end))).or_default() += 1;
            }
        }
        Self {
            files,
            home,
            path_count: readings.len(),
            base: likeliest_base(files, readings, home),
            support,
            reaching_folders,
            swaps,
        }
    }

    fn seek(&self, path: &Spelling) -> Sought<'a> {
        let own = below_root(self.files, path).map(str::to_owned);
        let is_own = own.is_some();
        let place = own.or_else(|| (!path.is_absolute()).then(|| joined(&self.base.0, &path.text)));
        let at_place = |place: &String| {
            (self.files.at(place, path)).or_else(|| self.files.through_links(place))
        };
        if let Some(file) = place.as_ref().and_then(at_place) {
            return Sought::Among(vec![file]);
        }
        if let Some(originals) = self.originals_of_copy(path) {
            return Sought::Among(originals);
        }
        let is_base_sure = self.base.1 * 2 >= self.path_count;
        match place {
            Some(place) if is_base_sure && Path::new(&place).starts_with("..") => Sought::NOWHERE,
            Some(place) if is_own || is_base_sure => Sought::Gone(place),
            _ if path.text.split('/').any(|it| it == DEPENDENCY_FOLDER) => Sought::NOWHERE,
            _ => self.seek_by_end(path),
        }
    }

    fn originals_of_copy(&self, path: &Spelling) -> Option<Vec<&'a ProjectPath>> {
        let is_in_copies =
            |start: &str| COPY_FOLDERS.iter().any(|it| Path::new(start).ends_with(it));
        let (_, end) = path
            .cuts()
            .filter(|(start, _)| is_in_copies(start))
            .last()?;
        let mut originals = whole_in(self.files, end, path);
        // What lies in a package is installed with it, so that is a namesake or a vendored copy.
        originals.retain(|it| !self.is_python_package(start_before(it, end)));
        Some(originals)
    }

    fn is_python_package(&self, folder: &str) -> bool {
        // Some projects mark their root or `src` as one, and still install what is in it.
        let is_top = folder.is_empty() || Path::new(folder).ends_with("src");
        !is_top && self.files.get(&joined(folder, "__init__.py")).is_some()
    }

    fn support_for(&self, start: &str) -> usize {
        self.support.get(start).copied().unwrap_or(0)
    }

    /// Whether another start explains more paths, or as many and with more than their names.
    fn has_rival(&self, start: &str) -> bool {
        let own = self.support_for(start);
        self.support.iter().any(|(&other, &support)| {
            support > own
                || (support == own
                    && self.reaching_folders.contains(other)
                    && !self.reaching_folders.contains(start))
        })
    }

    fn seek_by_end(&self, path: &Spelling) -> Sought<'a> {
        let Some((start, end, sharing_most)) = longest_end(self.files, path) else {
            return self.gone(path, 1).unwrap_or(Sought::NOWHERE);
        };
        // Built files have the names of their sources, and other lines.
        let mut longer_ends = path
            .cuts()
            .map(|it| it.1)
            .take_while(|it| it.len() > end.len());
        if let Some(built) = longer_ends.find(|it| self.files.has_passed_over(it)) {
            return Sought::Gone(built.to_owned());
        }
        let whole = cuts_to_file(self.files, path);
        let whole =
            whole.max_by_key(|(start, file)| (self.support_for(start), file.as_str().len()));
        let Some((whole_start, file)) = whole else {
            return self
                .gone(path, 1)
                .unwrap_or_else(|| self.swapped(start, end, sharing_most));
        };
        let support = self.support_for(whole_start);
        let is_by_name_alone = !path.text[whole_start.len()..].contains('/');
        match self.gone(&Spelling::of(whole_start), support) {
            Some(_) => self.gone(path, support).unwrap_or(Sought::NOWHERE),
            None if support == 1 && whole_start != start => {
                Sought::Among([vec![file], sharing_most].concat())
            }
            None if is_by_name_alone && self.has_rival(whole_start) => Sought::NOWHERE,
            None => Sought::Among(vec![file]),
        }
    }

    /// Where it would be, if it lies below a start that leads to at least so many files.
    fn gone(&self, path: &Spelling, least_support: usize) -> Option<Sought<'a>> {
        let cuts = path.cuts().filter(|(start, _)| !start.is_empty());
        let (start, end) = cuts.max_by_key(|(start, end)| (self.support_for(start), end.len()))?;
        (self.support_for(start) >= least_support)
            .then(|| Sought::Gone(from_start(self.files, end)))
    }

    /// For a path that only ends like `found`. A relative one may be all of that end.
    fn swapped(&self, start: &str, end: &str, mut found: Vec<&'a ProjectPath>) -> Sought<'a> {
        if start.is_empty() {
            return Sought::Among(found);
        }
        let is_likely = |file: &&ProjectPath| {
            let own_start = start_before(file, end);
            let support = self.swaps.get(&(start, own_start)).copied().unwrap_or(0);
            let depth = starts_of_names(own_start).count() - 1;
            (support > 1 && support * 2 > self.path_count)
                || shared_folders(file, self.home) >= depth
        };
        if found.len() == 1 || found.iter().any(is_likely) {
            found.retain(is_likely);
        }
        Sought::Among(found)
    }
}

/// Tools give paths from where they ran, and mostly leave their report below there.
fn likeliest_base(files: &ProjectFiles, readings: &[Vec<Spelling>], home: &str) -> (String, usize) {
    let project = files.project;
    let working_folder = project.relative(Path::new(".")).unwrap_or_default();
    let folders = (Path::new(home).ancestors()).filter(|it| !it.as_os_str().is_empty());
    let folders = folders
        .chain([&*working_folder, Path::new("")])
        .filter_map(Path::to_str);
    let counted = files
        .within
        .as_deref()
        .into_iter()
        .chain(folders)
        .map(|folder| {
            let leads_to_file =
                |path: &Spelling| files.at(&joined(folder, &path.text), path).is_some();
            let count = readings
                .iter()
                .filter(|it| it.iter().any(leads_to_file))
                .count();
            (folder.to_owned(), count)
        });
    // The first of the best stands.
    let best = counted.min_by_key(|&(_, count)| Reverse(count));
    best.filter(|&(_, count)| count > 0).unwrap_or_default()
}
