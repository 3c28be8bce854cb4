//! Source patterns: those that a run goes by, and the paths that one matches.

use std::path::Path;

use anyhow::{Context, Result};
use covlens_model::ProjectPath;
use covlens_store::TestHits;
use globset::GlobBuilder;

use crate::{Project, RunOptions, suites};

/// Patterns from the root. None means the whole project.
pub fn patterns(project: &Project, options: &RunOptions) -> Result<Vec<String>> {
    if !options.sources.is_empty() {
        return options
            .sources
            .iter()
            .map(|it| from_root(project, it))
            .collect();
    }

    let settings = &project.settings;
    let suites = suites::configured(project, options);
    if suites.iter().any(|suite| !suite.sources.is_empty()) {
        return Ok(union(suites.iter().map(|suite| {
            match suite.sources.is_empty() {
                true => settings.sources.clone(),
                false => suite
                    .sources
                    .iter()
                    .map(|it| of_suite(project, &suite.dir, it))
                    .collect(),
            }
        })));
    }
    if options.append
        && settings.sources.is_empty()
        && let Some(current) = project.current_record_if_any(TestHits::Leave)?
    {
        return Ok(union(current.scopes.into_iter()));
    }
    Ok(settings.sources.clone())
}

pub fn from_root(project: &Project, typed: &str) -> Result<String> {
    let root = project.root.display();
    let relative = project.relative(Path::new(typed));
    let relative =
        relative.with_context(|| format!("`{typed}` lies outside the project {root}"))?;
    Ok(match relative.to_string_lossy().as_ref() {
        "" => ".".to_owned(),
        pattern => pattern.to_owned(),
    })
}

/// A suite's pattern starts at the root like every path, unless it only fits the suite's folder.
fn of_suite(project: &Project, dir: &str, pattern: &str) -> String {
    let first_name = pattern.split('/').next().unwrap_or_default();
    let fits_root = project.root.join(first_name).exists() && first_name != ".";
    match fits_root || dir.is_empty() {
        true => pattern.to_owned(),
        false => format!("{}/{pattern}", dir.trim_end_matches('/')),
    }
}

fn union(scopes: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let scopes: Vec<_> = scopes.collect();
    if scopes.iter().any(Vec::is_empty) {
        return Vec::new();
    }
    let mut patterns = scopes.concat();
    patterns.sort();
    patterns.dedup();
    patterns
}

/// As in `sources`, the name of a file or folder goes before its reading as a glob.
pub fn matching<'a>(
    pattern: &str,
    paths: impl Iterator<Item = &'a ProjectPath> + Clone,
) -> Result<Vec<&'a ProjectPath>> {
    let is_root = matches!(pattern, "." | "./");
    let pattern = pattern.trim_start_matches("./");
    let as_path = |path: &'a ProjectPath| Path::new(path.as_str());
    let named = (paths.clone())
        .filter(|it| is_root || (!pattern.is_empty() && as_path(it).starts_with(pattern)));
    let named: Vec<_> = named.collect();
    if !named.is_empty() {
        return Ok(named);
    }
    let mut glob = GlobBuilder::new(pattern.trim_end_matches('/'));
    let glob = glob.literal_separator(true).build()?.compile_matcher();
    let is_match = |path: &&'a ProjectPath| {
        as_path(path)
            .ancestors()
            .any(|it| it != "" && glob.is_match(it))
    };
    Ok(paths.filter(is_match).collect())
}
