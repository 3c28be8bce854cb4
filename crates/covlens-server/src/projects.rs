//! Projects and their settings.

use std::fmt::Display;

use anyhow::Result;
use covlens_model::ProjectPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::accounts::{Caller, Role};
use crate::database::{Connection, Row};
use crate::live::origins;
use crate::refusal::{absent, invalid};
use crate::{builds, names, retention};

const MOST_PATTERNS: usize = 200;

#[derive(Clone)]
pub struct Project {
    pub id: i64,
    pub name: String,
    pub settings: Settings,
    /// As the last upload that knew it told.
    pub default_branch: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The percentage of all lines that has to be covered.
    pub total: Option<f64>,
    /// The percentage of the changed lines that has to be covered.
    pub changed: Option<f64>,
    /// Whether partial lines count as covered.
    pub lenient: bool,
    /// Files that count in no figure, as in `.gitignore`.
    pub ignore: Vec<String>,
    /// Whether anyone may see the badge.
    pub public_badge: bool,
    /// After how many days a build is removed. Without it, never.
    pub keep_days: Option<u32>,
    /// The sites whose pages may report hits, such as `https://*.staging.example.com`.
    pub origins: Vec<String>,
}

impl Settings {
    pub fn is_ignored(&self) -> Result<impl Fn(&ProjectPath) -> bool + use<>> {
        let ignored = covlens_engine::Ignored::by(&self.ignore)?;
        Ok(move |path: &ProjectPath| ignored.contains(path))
    }

    fn check(&self) -> Result<()> {
        let mut thresholds = self.total.iter().chain(&self.changed);
        if !thresholds.all(|it| (0.0..=100.0).contains(it)) {
            return Err(invalid("a threshold is a number from 0 to 100"));
        }
        if self.ignore.len() > MOST_PATTERNS {
            let rule = format!("a project ignores at most {MOST_PATTERNS} patterns");
            return Err(invalid(rule));
        }
        origins::check(&self.origins)?;
        let rules = self.is_ignored().map(drop);
        rules.map_err(|error| invalid(format!("cannot use the ignore rules: {error}")))
    }
}

impl Project {
    pub fn page(&self) -> String {
        format!("/projects/{}", names::in_address(&self.name))
    }

    pub fn build_page(&self, view: &impl Display) -> String {
        format!("{}/builds/{view}/index.html", self.page())
    }

    pub fn lane_page(&self, lane: &str) -> String {
        lane_page(&self.name, lane)
    }

    pub fn branch_page(&self, branch: &str) -> String {
        format!(
            "{}/builds?branch={}",
            self.page(),
            names::in_address(branch)
        )
    }

    fn read(row: Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            settings: serde_json::from_str(&row.get::<String>("settings")?)?,
            default_branch: row.get("default_branch")?,
        })
    }
}

pub fn lane_page(project: &str, lane: &str) -> String {
    format!(
        "/projects/{}/lanes/{}",
        names::in_address(project),
        names::in_address(lane)
    )
}

pub fn all(db: &mut Connection) -> Result<Vec<Project>> {
    let sql = "SELECT * FROM projects ORDER BY name_key";
    db.all(sql, &[], Project::read)
}

/// Those in which the caller has the role.
pub fn open_to(db: &mut Connection, caller: &Caller, role: Role) -> Result<Vec<Project>> {
    let mut projects = all(db)?;
    projects.retain(|it| caller.may(role, it.id));
    Ok(projects)
}

pub fn named(db: &mut Connection, name: &str) -> Result<Option<Project>> {
    let sql = "SELECT * FROM projects WHERE name_key = $1";
    db.first(sql, &[&names::key(name)], Project::read)
}

/// Unless it exists.
pub fn create(db: &mut Connection, name: &str) -> Result<Project> {
    let name = names::checked("a project", name)?;
    db.execute(
        "INSERT INTO projects (name, name_key, settings, revision) VALUES ($1, $2, '{}', 0)
         ON CONFLICT DO NOTHING",
        &[&name, &names::key(name)],
    )?;
    named(db, name)?.ok_or_else(|| absent("project"))
}

/// With all its builds, sources and tokens.
pub fn remove(db: &mut Connection, id: i64) -> Result<()> {
    db.execute("DELETE FROM projects WHERE id = $1", &[&id])
}

/// A transaction beside which no replica changes the project. `work` gets the project as it is
/// then, and a number that is higher than any before.
pub fn locked<T>(
    db: &mut Connection,
    id: i64,
    work: impl FnOnce(&mut Connection, Project, i64) -> Result<T>,
) -> Result<T> {
    db.transaction(|db| {
        let lock = "UPDATE projects SET revision = revision + 1 WHERE id = $1 RETURNING *";
        let read = |row: Row| Ok((row.get("revision")?, Project::read(row)?));
        let (revision, project) =
            (db.first(lock, &[&id], read)?).ok_or_else(|| absent("project"))?;
        work(db, project, revision)
    })
}

pub fn configure(db: &mut Connection, id: i64, settings: &Settings) -> Result<()> {
    settings.check()?;
    locked(db, id, |db, mut project, _| {
        let update = "UPDATE projects SET settings = $2 WHERE id = $1";
        db.execute(update, &[&id, &serde_json::to_string(settings)?])?;
        let earlier = std::mem::replace(&mut project.settings, settings.clone());
        retention::sweep_project(db, &project)?;
        if (&earlier.ignore, earlier.lenient) != (&settings.ignore, settings.lenient) {
            builds::summary::renew_all(db, &project)?;
        }
        Ok(())
    })
}
