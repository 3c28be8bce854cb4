//! Stores the call graphs of projects, and chooses those that stand for a branch.

pub mod cases;
pub mod joining;

use std::collections::HashSet;

use anyhow::Result;
use covlens_model::graph::Graph;
use covlens_store::parcel;

use crate::accounts::{Caller, Role};
use crate::database::Connection;
use crate::projects::{self, Project};
use crate::{names, now};
use cases::ManualCase;

/// In the address of a page, it stands for the default branch. Git has no branch of this name.
pub const ANY_BRANCH: &str = "HEAD";

/// A stored graph that stands for a checkout. Choosing it does not read it.
pub struct Chosen {
    pub project: Project,
    checkout: String,
    pub branch: String,
    pub uploaded_at: i64,
    /// Whether its project has no other checkout.
    pub is_alone: bool,
    has_apis: bool,
    contents: Contents,
}

/// All that decides what a chosen graph holds once it is loaded.
#[derive(Clone, PartialEq)]
struct Contents {
    project: i64,
    revision: i64,
    /// What its files and cases are marked as being of. `None` for the graph that is asked about.
    mark: Option<String>,
    /// The manual cases that come along with it.
    cases: Vec<ManualCase>,
}

pub fn page(project: &Project, branch: &str, page: &str) -> String {
    let branch = if branch.is_empty() {
        ANY_BRANCH
    } else {
        branch
    };
    format!(
        "{}/graphs/{}/{page}",
        project.page(),
        names::in_address(branch)
    )
}

pub fn store(
    db: &mut Connection,
    project: i64,
    (checkout, branch, is_default): (&str, &str, bool),
    graph: &Graph,
) -> Result<()> {
    for (kind, name) in [("a checkout", checkout), ("a branch", branch)] {
        if !name.is_empty() {
            names::checked(kind, name)?;
        }
    }
    let has_apis = !graph.entry_points.is_empty() || !graph.requests.is_empty();
    let parcel = parcel::pack_graph(graph)?;
    projects::locked(db, project, |db, _, revision| {
        db.execute(
            "DELETE FROM graphs WHERE project = $1 AND checkout = $2 AND branch = $3",
            &[&project, &checkout, &branch],
        )?;
        db.execute(
            "INSERT INTO graphs (project, checkout, branch, is_default, has_apis, revision, uploaded_at, parcel)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
            &[&project, &checkout, &branch, &is_default, &has_apis, &revision, &now(), &parcel],
        )
    })
}

/// For each checkout, that of the branch, or else that of the default branch, or else the newest.
fn choose(db: &mut Connection, project: &Project, branch: &str) -> Result<Vec<Chosen>> {
    let sql =
        "SELECT checkout, branch, has_apis, revision, uploaded_at FROM graphs WHERE project = $1
               ORDER BY (branch = $2 AND branch <> '') DESC, is_default DESC, revision DESC";
    let mut seen = HashSet::new();
    let mut all = Vec::new();
    db.all(sql, &[&project.id, &branch], |row| {
        let checkout: String = row.get("checkout")?;
        if seen.insert(checkout.clone()) {
            all.push(Chosen {
                project: project.clone(),
                branch: row.get("branch")?,
                uploaded_at: row.get("uploaded_at")?,
                is_alone: false,
                has_apis: row.get("has_apis")?,
                contents: Contents {
                    project: project.id,
                    revision: row.get("revision")?,
                    mark: Some(format!("{}/{checkout}", project.name)),
                    cases: Vec::new(),
                },
                checkout,
            });
        }
        Ok(())
    })?;
    if let [only] = &mut all[..] {
        only.is_alone = true;
        only.contents.mark = Some(project.name.clone());
    }
    Ok(all)
}

/// Those of all its checkouts. The first is not marked as another's.
pub fn of_project(db: &mut Connection, project: &Project, branch: &str) -> Result<Vec<Chosen>> {
    let mut all = choose(db, project, branch)?;
    if let Some(first) = all.first_mut() {
        first.contents.mark = None;
    }
    Ok(all)
}

pub fn of_other_checkouts(
    db: &mut Connection,
    project: &Project,
    (checkout, branch): (&str, &str),
) -> Result<Vec<Chosen>> {
    let mut others = choose(db, project, branch)?;
    others.retain(|it| it.has_apis && it.checkout != checkout);
    Ok(others)
}

/// Those of the other projects that the caller may read, with their manual cases.
pub fn of_other_projects(
    db: &mut Connection,
    caller: &Caller,
    own: i64,
    branch: &str,
) -> Result<Vec<Chosen>> {
    let mut others = Vec::new();
    let projects = projects::open_to(db, caller, Role::Read)?;
    for project in projects.iter().filter(|it| it.id != own) {
        let mut graphs = choose(db, project, branch)?;
        graphs.retain(|it| it.has_apis);
        if let Some(first) = graphs.first_mut() {
            first.contents.cases = cases::all(db, project.id)?;
        }
        others.append(&mut graphs);
    }
    Ok(others)
}

impl Chosen {
    /// It is empty if it was removed since it was chosen.
    pub fn load(&self, db: &mut Connection) -> Result<Graph> {
        let sql = "SELECT parcel FROM graphs WHERE project = $1 AND checkout = $2 AND branch = $3";
        let graph = db.first(
            sql,
            &[&self.project.id, &self.checkout, &self.branch],
            |row| {
                parcel::unpack_graph(
                    &row.get::<Vec<u8>>("parcel")?,
                    parcel::MAX_UNPACKED_MEBIBYTES,
                )
            },
        )?;
        let mut graph = graph.unwrap_or_default();
        let cases = self.contents.cases.iter();
        graph.cases.extend(cases.map(ManualCase::in_graph));
        if let Some(mark) = &self.contents.mark {
            covlens_graph::mark_as_of(&mut graph, mark);
        }
        Ok(graph)
    }
}

/// Those of the branch that stands for the project stay. The project has to be locked.
pub fn remove_older(db: &mut Connection, project: &Project, limit: i64) -> Result<()> {
    let kept = choose(db, project, "")?.into_iter().next();
    let kept = kept.map(|it| it.branch).unwrap_or_default();
    let sql = "DELETE FROM graphs WHERE project = $1 AND uploaded_at <= $2 AND branch <> $3";
    db.execute(sql, &[&project.id, &limit, &kept])
}
