//! The pipeline behind `covlens deploy-workflows`: survey, render, compare, write.

mod choices;
mod destination;
mod stamp;
mod templates;
mod yaml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use covlens_runner::ProjectTree;
use covlens_runner::workflow::{Checkout, setup_steps};

pub use choices::WorkflowChoices;
pub use destination::{Existing, WorkflowFile};

use crate::{Project, sources, walking};
use destination::Destination;
use templates::{Blanks, WORKFLOWS};

/// Workflows that are ready to be written.
pub struct Deployment {
    pub repository: PathBuf,
    /// From the repository's root.
    pub project_folder: String,
    pub branch: String,
    pub languages: Vec<&'static str>,
    pub has_source: bool,
    pub files: Vec<WorkflowFile>,
    pub warnings: Vec<String>,
}

impl Deployment {
    /// Writes nothing. `current` is the project of the working folder.
    pub fn plan(current: &Project, target: &Path, typed: WorkflowChoices) -> Result<Self> {
        let repository = (target.canonicalize().ok().filter(|it| it.is_dir()))
            .with_context(|| format!("the target {} is no folder", target.display()))?;
        let destinations = WORKFLOWS.map(|(name, _)| Destination::inspect(&repository, name));
        let destinations: Vec<_> = destinations.into_iter().collect::<Result<_>>()?;
        let earlier = destinations.iter().find_map(Destination::choices);
        let choices = typed.completed(&current.root, &repository, earlier)?;

        let project = Project::at(&choices.project_root(&repository)?)?;
        let languages = languages(&project)?;
        let checkout = Checkout {
            repository: &repository,
            tree: ProjectTree {
                root: &project.root,
                paths: &walking::own_files(&project.root),
                remembered: &[],
            },
        };
        let blanks = Blanks {
            branch: choices.published_branch(&repository)?,
            project_folder: checkout.name_of(&project.root),
            source: choices.install_from.clone().unwrap_or_default(),
            setup: setup_steps(&checkout, &languages)?,
        };
        let texts = WORKFLOWS.map(|(_, template)| stamp::add(&blanks.fill(template), &choices));
        let files = destinations.into_iter().zip(texts);
        Ok(Self {
            files: files.map(|(place, text)| place.for_text(text)).collect(),
            warnings: Vec::from_iter(warning_about(&repository)?),
            has_source: !blanks.source.is_empty(),
            branch: blanks.branch,
            project_folder: blanks.project_folder,
            languages,
            repository,
        })
    }

    /// Fails if writing would lose something of the user's.
    pub fn check_overwriting(&self) -> Result<()> {
        let objections = self.files.iter().filter_map(|file| match file.existing {
            Existing::Edited => Some(format!("{} was edited", file.path)),
            Existing::Foreign => Some(format!("{} is not from covlens", file.path)),
            Existing::Missing | Existing::Current | Existing::Outdated => None,
        });
        let objections = Vec::from_iter(objections);
        ensure!(
            objections.is_empty(),
            "{}, so nothing is written. --dry-run shows the new text, and --force overwrites",
            objections.join(" and ")
        );
        Ok(())
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &WorkflowFile> {
        (self.files.iter()).filter(|it| it.existing != Existing::Current)
    }

    pub fn write(&self) -> Result<()> {
        (self.changed_files()).try_for_each(|file| file.write(&self.repository))
    }
}

fn languages(project: &Project) -> Result<Vec<&'static str>> {
    // A suite's own sources may lie outside those of the project.
    let settings = &project.settings;
    let patterns = match settings.suites.iter().all(|it| it.sources.is_empty()) {
        true => &settings.sources[..],
        false => &[],
    };
    let sources = sources::select(project, patterns)?.sources;
    let found = BTreeSet::from_iter(sources.iter().map(|it| it.language.name()));
    let known = Vec::from_iter(covlens_lang::languages().iter().map(|it| it.name()));
    ensure!(
        !found.is_empty(),
        "found no source in {} of a language that covlens records ({})",
        project.root.display(),
        known.join(", ")
    );
    Ok(Vec::from_iter(found))
}

fn warning_about(target: &Path) -> Result<Option<String>> {
    let shown = target.display();
    if !covlens_git::is_in_repository(target) {
        return Ok(Some(format!("{shown} is not a git repository yet")));
    }
    let prefix = covlens_git::prefix(target)?;
    Ok((!prefix.is_empty()).then(|| {
        format!(
            "GitHub reads workflows only in a repository's root, and {shown} is below one. \
             Give that root as --target, with --project {prefix}"
        )
    }))
}
