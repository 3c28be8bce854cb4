//! Paths whose folders name a package, and not a place.

use covlens_analysis::text_lines;
use covlens_model::ProjectPath;

use super::spelling::{Spelling, joined};
use super::{ProjectFiles, Sought};
use crate::importing::sources;

/// `None` if none of the paths is in a module of the project.
pub fn in_go_modules<'a>(files: &'a ProjectFiles, paths: &[Spelling]) -> Option<Vec<Sought<'a>>> {
    let settings = files.ending_in("go.mod", &Spelling::default());
    let modules = settings.into_iter().filter_map(|file| {
        let name = covlens_runner::go_module_path(&file.under(&files.project.root))?;
        Some((name + "/", file.folder()))
    });
    let modules = Vec::from_iter(modules);
    let seek = |path: &Spelling| {
        let holders = modules
            .iter()
            .filter_map(|(name, folder)| Some((path.text.strip_prefix(name)?, folder)));
        let innermost = holders.clone().map(|(rest, _)| rest.len()).min()?;
        let holders = holders.filter(|(rest, _)| rest.len() == innermost);
        let mut places = Vec::from_iter(holders.map(|(rest, folder)| joined(folder, rest)));
        let found = Vec::from_iter(places.iter().filter_map(|it| files.get(it)));
        Some(match found.is_empty() {
            true => Sought::Gone(places.pop()?),
            false => Sought::Among(found),
        })
    };
    let sought = Vec::from_iter(paths.iter().map(seek));
    sought.iter().find(|it| it.is_some())?;
    // Outside of modules, Go gives the file's own path.
    let by_own_path = |path: &Spelling| {
        let inside = super::prefixes::below_root(files, path);
        Sought::Among(Vec::from_iter(inside.and_then(|it| files.get(it))))
    };
    let sought = sought.into_iter().zip(paths);
    Some(
        sought
            .map(|(it, path)| it.unwrap_or_else(|| by_own_path(path)))
            .collect(),
    )
}

/// Kotlin lets a file lie in any folder, so what it declares goes before where it is.
pub fn in_jvm_package<'a>(files: &'a ProjectFiles, path: &Spelling) -> Sought<'a> {
    let (folder, name) = path.text.rsplit_once('/').unwrap_or(("", &path.text));
    let package = folder.replace('/', ".");
    let mut in_folder = files.ending_in(&path.text, path);
    in_folder.retain(|file| declared_package(files, file).is_none_or(|it| it == package));
    if !in_folder.is_empty() {
        return Sought::Among(in_folder);
    }
    let mut namesakes = files.ending_in(name, path);
    namesakes.retain(|file| declared_package(files, file).is_some_and(|it| it == package));
    Sought::Among(namesakes)
}

fn declared_package(files: &ProjectFiles, file: &ProjectPath) -> Option<String> {
    if !["java", "kt", "groovy"].contains(&file.extension()) {
        return None;
    }
    let text = sources::read(&files.project.root, file)?;
    let rest = text_lines(&text).find_map(|line| line.strip_prefix(b"package "))?;
    let name = String::from_utf8_lossy(rest).replace('`', "");
    Some(
        name.trim_start()
            .split([';', ' ', '\t', '/'])
            .next()?
            .to_owned(),
    )
}
