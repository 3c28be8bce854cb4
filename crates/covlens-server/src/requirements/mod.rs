//! Requirements: branches of several projects that are handed over together.

mod choosing;
mod measuring;
mod status;

use std::collections::HashMap;

use anyhow::Result;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use measuring::{builds_in_use, lines};
pub use status::{Part, Status, status};

use crate::accounts::{Caller, Role};
use crate::database::Connection;
use crate::names;
use crate::projects::{self, Project};
use crate::refusal::{absent, forbidden, invalid, refuse};

const MOST_LINKS: usize = 50;
const LONGEST_DESCRIPTION: usize = 10_000;

pub struct Requirement {
    id: i64,
    pub name: String,
    pub description: String,
    pub links: Vec<Link>,
}

pub struct Link {
    /// `None` if it was deleted.
    pub project: Option<Project>,
    pub branch: String,
    pub measured_on: Option<String>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Requirement")]
pub struct Draft {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub links: Vec<DraftLink>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RequirementLink")]
pub struct DraftLink {
    pub project: String,
    pub branch: String,
    /// The branch whose newest build measures it: its own, or one that it was merged into. Without
    /// it, the latest that holds all of it.
    pub measured_on: Option<String>,
}

impl Link {
    /// Its project, if the caller has the role there.
    pub fn project_open_to(&self, caller: &Caller, role: Role) -> Option<&Project> {
        self.project.as_ref().filter(|it| caller.may(role, it.id))
    }
}

impl Requirement {
    pub fn page(&self) -> String {
        page_of(&self.name)
    }

    fn is_visible_to(&self, caller: &Caller) -> bool {
        let mut links = self.links.iter();
        caller.role_everywhere.is_some()
            || links.any(|it| it.project_open_to(caller, Role::Read).is_some())
    }

    pub fn may_be_changed_by(&self, caller: &Caller) -> bool {
        let mut projects = self.links.iter().filter_map(|it| it.project.as_ref());
        caller.role_everywhere >= Some(Role::Write)
            || (projects.clone().next().is_some()
                && projects.all(|it| caller.may(Role::Write, it.id)))
    }

    /// With the links that the caller may see.
    pub fn draft_for(&self, caller: &Caller) -> Draft {
        let links = self.links.iter().filter_map(|link| {
            Some(DraftLink {
                project: link.project_open_to(caller, Role::Read)?.name.clone(),
                branch: link.branch.clone(),
                measured_on: link.measured_on.clone(),
            })
        });
        Draft {
            name: self.name.clone(),
            description: self.description.clone(),
            links: links.collect(),
        }
    }
}

pub fn page_of(name: &str) -> String {
    format!("/requirements/{}", names::in_address(name.trim()))
}

/// All, or the one with this key. The newest comes first.
fn read(db: &mut Connection, key: Option<String>) -> Result<Vec<Requirement>> {
    let projects = projects::all(db)?.into_iter().map(|it| (it.id, it));
    let projects: HashMap<i64, Project> = projects.collect();
    let sql = "SELECT * FROM requirements JOIN requirement_links ON requirement = id
               WHERE name_key = $1 OR $1 IS NULL ORDER BY id DESC, position";
    let mut requirements: Vec<Requirement> = Vec::new();
    db.all(sql, &[&key], |row| {
        let project: Option<i64> = row.get("project")?;
        let link = Link {
            project: project.and_then(|it| projects.get(&it).cloned()),
            branch: row.get("branch")?,
            measured_on: row.get("measured_on")?,
        };
        let id = row.get("id")?;
        match requirements.last_mut().filter(|it| it.id == id) {
            Some(begun) => begun.links.push(link),
            None => requirements.push(Requirement {
                id,
                name: row.get("name")?,
                description: row.get("description")?,
                links: vec![link],
            }),
        }
        Ok(())
    })?;
    Ok(requirements)
}

/// Those that link a project which the caller may read.
pub fn visible_to(db: &mut Connection, caller: &Caller) -> Result<Vec<Requirement>> {
    let mut requirements = read(db, None)?;
    requirements.retain(|it| it.is_visible_to(caller));
    Ok(requirements)
}

pub fn named(db: &mut Connection, caller: &Caller, name: &str) -> Result<Requirement> {
    let found = read(db, Some(names::key(name)))?.pop();
    (found.filter(|it| it.is_visible_to(caller))).ok_or_else(|| absent("requirement"))
}

pub fn to_change(db: &mut Connection, caller: &Caller, name: &str) -> Result<Requirement> {
    let requirement = named(db, caller, name)?;
    match requirement.may_be_changed_by(caller) {
        true => Ok(requirement),
        false => Err(forbidden("this needs write access to all its projects")),
    }
}

/// In the place of `earlier`, which is from `to_change`.
pub fn save(
    db: &mut Connection,
    caller: &Caller,
    earlier: Option<&Requirement>,
    draft: &Draft,
) -> Result<()> {
    let name = names::checked("a requirement", &draft.name)?;
    let description = draft.description.trim().replace("\r\n", "\n");
    if description.chars().count() > LONGEST_DESCRIPTION {
        let rule = format!("a description has at most {LONGEST_DESCRIPTION} characters");
        return Err(invalid(rule));
    }
    if !(1..=MOST_LINKS).contains(&draft.links.len()) {
        let rule = format!("a requirement links from 1 to {MOST_LINKS} branches");
        return Err(invalid(rule));
    }
    db.transaction(|db| {
        earlier.map(|it| remove(db, it)).transpose()?;
        let id = db.id(
            "INSERT INTO requirements (name, name_key, description) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING RETURNING id",
            &[&name, &names::key(name), &description],
        )?;
        let id =
            id.ok_or_else(|| refuse(StatusCode::CONFLICT, "another requirement has this name"))?;
        for (position, link) in (0_i64..).zip(&draft.links) {
            let project = linkable(db, caller, &link.project)?;
            let branch = names::checked("a branch", &link.branch)?;
            let measured_on = link.measured_on.as_deref();
            let measured_on = measured_on.map(|it| names::checked("a branch", it));
            db.execute(
                "INSERT INTO requirement_links VALUES ($1, $2, $3, $4, $5)",
                &[&id, &project, &branch, &measured_on.transpose()?, &position],
            )?;
        }
        Ok(())
    })
}

/// A link shows its figure to all who see the requirement, so reading the project is not enough.
fn linkable(db: &mut Connection, caller: &Caller, name: &str) -> Result<i64> {
    let project = projects::named(db, name)?.map(|it| it.id);
    let project = project.filter(|&it| caller.may(Role::Write, it));
    project.ok_or_else(|| forbidden(format!("you may write to no project `{name}`")))
}

pub fn remove(db: &mut Connection, requirement: &Requirement) -> Result<()> {
    db.execute("DELETE FROM requirements WHERE id = $1", &[&requirement.id])
}
