//! Follows a changed constant, variable or type to the code that names it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use covlens_analysis::{is_code, text_lines};
use covlens_graph::{Dialect, Unit};

use super::Analysis;
use super::edits::{Changed, Parts};

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_border = |it: char| !it.is_alphanumeric() && it != '_' && it != '$';
    text.split(is_border).filter(|it| !it.is_empty())
}

/// A name that is defined by a changed one has changed too, so it takes several rounds.
pub fn follow(root: &Path, analysis: &Analysis, parts: &Parts, changed: &mut Changed) {
    let mut done = BTreeSet::new();
    while done.len() < changed.names.len() {
        let names = Vec::from_iter(changed.names.difference(&done).cloned());
        let by_home = Vec::from_iter(names.chunk_by(|a, b| a.0 == b.0));
        for (index, file) in (0..).zip(&analysis.graph.files) {
            let (mut bare, mut qualified) = (HashSet::new(), HashSet::new());
            for names in &by_home {
                let wanted = match sight(analysis, index, names[0].0) {
                    Sight::None => continue,
                    Sight::Bare => &mut bare,
                    Sight::Qualified => &mut qualified,
                };
                wanted.extend(names.iter().map(|it| &*it.1));
            }
            if bare.is_empty() && qualified.is_empty() {
                continue;
            }
            let text = fs::read(file.path.under(root)).unwrap_or_default();
            for (number, line) in (1..).zip(text_lines(&text)).filter(|it| is_code(it.1)) {
                let line = String::from_utf8_lossy(line);
                let mut members = line.split('.').skip(1).filter_map(|it| words(it).next());
                if words(&line).any(|it| bare.contains(it))
                    || members.any(|it| qualified.contains(it))
                {
                    parts.add_line(changed, index, number);
                }
            }
        }
        done.extend(names);
    }
}

/// How one file may name what another declares.
enum Sight {
    None,
    Bare,
    /// After the name of a package.
    Qualified,
}

fn sight(analysis: &Analysis, user: u32, home: u32) -> Sight {
    let [user_unit, home_unit] = [user, home].map(|it| analysis.units.get(it as usize));
    match (user_unit, home_unit) {
        (None, None) => Sight::Bare,
        (Some(_), Some(_)) if user == home => Sight::Bare,
        (Some(user), Some(home)) if user.dialect == home.dialect && !home.is_test => {
            match home.dialect {
                Dialect::Go if user.path.folder() == home.path.folder() => Sight::Bare,
                Dialect::Go if may_import(user, home) => Sight::Qualified,
                _ if may_import(user, home) => Sight::Bare,
                _ => Sight::None,
            }
        }
        _ => Sight::None,
    }
}

/// Whether an import of the one names the other or its folder, which may hand on what it has.
fn may_import(user: &Unit, home: &Unit) -> bool {
    let folder = home.path.folder().rsplit('/').next().unwrap_or_default();
    let stem = home
        .path
        .file_name()
        .split('.')
        .next()
        .filter(|_| home.dialect != Dialect::Go);
    let is_beside = user.path.folder() == home.path.folder();
    let is_its_name = |specifier: &str| {
        let mut names = specifier.split(['/', '.']).filter(|it| !it.is_empty());
        let is_of_root =
            folder.is_empty() && home.dialect == Dialect::Go && specifier.contains('.');
        is_of_root
            || (is_beside && specifier == ".")
            || names.clone().any(|it| Some(it) == stem)
            || names.next_back() == Some(folder)
    };
    user.facts.imports().any(is_its_name)
}
