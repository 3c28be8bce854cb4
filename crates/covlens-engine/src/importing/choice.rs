//! Narrows coverage reports to the code under test.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use covlens_formats::SPECTRUM;
use covlens_model::ProjectPath;

use super::Matched;
use crate::{Project, scope};

/// A spectrum's tool may trace all that runs, so for it the settings' `sources` are the default.
pub fn narrow(project: &Project, typed: &[String], reports: &mut [Matched]) -> Result<()> {
    let patterns = match typed.is_empty() {
        true => project.settings.sources.clone(),
        false => (typed.iter().map(|it| scope::from_root(project, it))).collect::<Result<_>>()?,
    };
    if patterns.is_empty() {
        return Ok(());
    }
    let is_narrowed =
        |it: &&mut Matched| !typed.is_empty() || it.report.format.name == SPECTRUM.name;
    let reports = Vec::from_iter(reports.iter_mut().filter(is_narrowed));
    let paths = reports.iter().flat_map(|it| {
        let reported = it.report.files.keys();
        reported.map(|path| &it.paths.of(path).path)
    });
    let mut chosen: BTreeSet<ProjectPath> = BTreeSet::new();
    for pattern in &patterns {
        let matching = scope::matching(pattern, paths.clone())?;
        ensure!(
            typed.is_empty() || !matching.is_empty(),
            "`{pattern}` matches no file of the reports; give a file, a folder or a glob"
        );
        chosen.extend(matching.into_iter().cloned());
    }
    ensure!(
        !chosen.is_empty() || paths.count() == 0,
        "`sources` in covlens.toml matches no file of the spectrum; choose others with --source"
    );
    for Matched { report, paths } in reports {
        (report.files).retain(|path, _| chosen.contains(&paths.of(path).path));
    }
    Ok(())
}
