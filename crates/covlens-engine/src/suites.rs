//! Decides what `covlens run` runs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use covlens_model::{ProjectPath, Suite};
use covlens_runner::{ProbedFile, ProjectTree};

use crate::settings::SuiteSettings;
use crate::{Project, RunOptions, walking};

/// Detected suites with this machine's paths, which a record may not hold.
const REMEMBERED: &str = "suites.json";

pub struct PlannedSuite {
    /// With an empty name if the user gave a command but no `--suite`.
    pub suite: Suite,
    pub command: Vec<OsString>,
    pub folder: PathBuf,
}

/// The `[[suite]]` tables that this run is about.
pub fn configured<'p>(project: &'p Project, options: &RunOptions) -> Vec<&'p SuiteSettings> {
    let all = project.settings.suites.iter();
    match &options.suite {
        Some(name) => all.filter(|suite| suite.name == *name).collect(),
        None if options.command.is_empty() => all.collect(),
        None => Vec::new(),
    }
}

pub fn plan(
    project: &Project,
    options: &RunOptions,
    files: &[ProbedFile],
) -> Result<Vec<PlannedSuite>> {
    let configured = configured(project, options);
    if !options.command.is_empty() {
        let mut suite = match configured.first() {
            Some(settings) => from_settings(project, settings)?,
            None => Suite {
                name: options.suite.clone().unwrap_or_default(),
                dir: ProjectPath::below(&project.root, &project.working_folder),
                ..Suite::default()
            },
        };
        let words = options
            .command
            .iter()
            .map(|word| word.to_string_lossy().into_owned());
        suite.command = words.collect();
        suite.is_typed = true;
        let command = options.command.clone();
        return Ok(vec![PlannedSuite {
            command,
            ..planned(project, suite)
        }]);
    }

    let mut suites = Vec::new();
    for settings in &configured {
        let mut suite = from_settings(project, settings)?;
        if suite.command.is_empty() {
            let detected = detect(&folder_of(project, &suite), files, &[])?;
            let [
                Suite {
                    dir: None,
                    command,
                    env,
                    ..
                },
            ] = &detected[..]
            else {
                bail!(
                    "the suite `{}` needs a `command`: its tests do not all run from its `dir`",
                    suite.name
                );
            };
            suite.command.clone_from(command);
            suite.env = env.clone().into_iter().chain(suite.env).collect();
        }
        suites.push(suite);
    }
    if project.settings.suites.is_empty() {
        suites = detect_and_remember(project, files)?;
    }

    if let Some(name) = &options.suite {
        let configured_names = project.settings.suites.iter().map(|it| &it.name);
        let names: Vec<_> = configured_names
            .chain(suites.iter().map(|it| &it.name))
            .collect();
        ensure!(
            names.contains(&name),
            "no suite is named `{name}`; there are {names:?}"
        );
        suites.retain(|suite| suite.name == *name);
    }
    Ok(suites
        .into_iter()
        .map(|suite| planned(project, suite))
        .collect())
}

fn folder_of(project: &Project, suite: &Suite) -> PathBuf {
    let dir = suite.dir.as_ref();
    dir.map_or(project.root.clone(), |dir| dir.under(&project.root))
}

pub fn planned(project: &Project, suite: Suite) -> PlannedSuite {
    PlannedSuite {
        command: suite.command.iter().map(OsString::from).collect(),
        folder: folder_of(project, &suite),
        suite,
    }
}

fn from_settings(project: &Project, settings: &SuiteSettings) -> Result<Suite> {
    let SuiteSettings { name, dir, .. } = settings;
    let folder = project.root.join(dir);
    let relative = ProjectPath::from_relative(Path::new(dir));
    let is_inside = relative.is_some() || folder == project.root;
    ensure!(
        is_inside && folder.is_dir(),
        "the suite `{name}`: `{dir}` is no folder in the project"
    );
    Ok(Suite {
        name: name.clone(),
        dir: relative,
        command: settings
            .command
            .as_ref()
            .map(|it| it.words())
            .unwrap_or_default(),
        env: settings.env.clone(),
        is_typed: false,
    })
}

/// Finds at least one suite, or fails.
fn detect(folder: &Path, files: &[ProbedFile], remembered: &[Suite]) -> Result<Vec<Suite>> {
    let suites = covlens_runner::detect(
        &ProjectTree {
            root: folder,
            paths: &walking::own_files(folder),
            remembered,
        },
        files,
    )?;
    if suites.is_empty() {
        let advice = match covlens_runner::are_only_for_mirrors(files) {
            true => "these sources are recorded in a mirror: covlens instrument --out DIR",
            false => "give the command: covlens run -- COMMAND",
        };
        bail!("found no tests in {}; {advice}", folder.display());
    }
    Ok(suites)
}

fn detect_and_remember(project: &Project, files: &[ProbedFile]) -> Result<Vec<Suite>> {
    let path = project.data_path(REMEMBERED)?;
    let remembered = fs::read(&path)
        .ok()
        .and_then(|it| serde_json::from_slice(&it).ok());
    let remembered: Vec<Suite> = remembered.unwrap_or_default();
    let suites = detect(&project.root, files, &remembered)?;
    if suites != remembered {
        fs::write(&path, serde_json::to_vec_pretty(&suites)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(suites)
}
