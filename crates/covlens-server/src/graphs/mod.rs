//! The call graphs of projects, and how they join.

pub mod cases;

use std::collections::HashSet;

use anyhow::Result;
use covlens_graph::Links;
use covlens_model::graph::Graph;
use covlens_store::parcel;

use crate::accounts::{Caller, Role};
use crate::database::Connection;
use crate::projects::{self, Project};
use crate::{names, now};

/// In the address of a page, it stands for the default branch. Git has no branch of this name.
pub const ANY_BRANCH: &str = "HEAD";

pub struct Stored {
    pub project: Project,
    pub graph: Graph,
    pub branch: String,
    pub uploaded_at: i64,
    /// Whether its project has no other checkout.
    pub is_alone: bool,
    /// That of its project, and then that of its checkout unless it is alone.
    name: String,
}

/// The graph that stands for a checkout.
struct Choice {
    checkout: String,
    branch: String,
    has_apis: bool,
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
fn choose(db: &mut Connection, project: i64, branch: &str) -> Result<Vec<Choice>> {
    let sql = "SELECT checkout, branch, has_apis FROM graphs WHERE project = $1
               ORDER BY (branch = $2 AND branch <> '') DESC, is_default DESC, revision DESC";
    let mut choices = db.all(sql, &[&project, &branch], |row| {
        Ok(Choice {
            checkout: row.get("checkout")?,
            branch: row.get("branch")?,
            has_apis: row.get("has_apis")?,
        })
    })?;
    let mut seen = HashSet::new();
    choices.retain(|it| seen.insert(it.checkout.clone()));
    Ok(choices)
}

fn load(
    db: &mut Connection,
    project: &Project,
    branch: &str,
    is_wanted: impl Fn(&Choice) -> bool,
) -> Result<Vec<Stored>> {
    let sql = "SELECT parcel, uploaded_at FROM graphs
               WHERE project = $1 AND checkout = $2 AND branch = $3";
    let choices = choose(db, project.id, branch)?;
    let is_alone = choices.len() == 1;
    let mut all = Vec::new();
    for it in choices.into_iter().filter(is_wanted) {
        let name = match is_alone {
            true => project.name.clone(),
            false => format!("{}/{}", project.name, it.checkout),
        };
        let stored = db.first(sql, &[&project.id, &it.checkout, &it.branch], |row| {
            let parcel = row.get::<Vec<u8>>("parcel")?;
            Ok(Stored {
                project: project.clone(),
                graph: parcel::unpack_graph(&parcel, parcel::MAX_UNPACKED_MEBIBYTES)?,
                branch: it.branch.clone(),
                uploaded_at: row.get("uploaded_at")?,
                is_alone,
                name: name.clone(),
            })
        })?;
        all.extend(stored);
    }
    Ok(all)
}

/// Those of all its checkouts. The first is not marked as another's.
pub fn of_project(db: &mut Connection, project: &Project, branch: &str) -> Result<Vec<Stored>> {
    let mut all = load(db, project, branch, |_| true)?;
    all.iter_mut().skip(1).for_each(Stored::mark);
    Ok(all)
}

pub fn of_other_checkouts(
    db: &mut Connection,
    project: &Project,
    (checkout, branch): (&str, &str),
) -> Result<Vec<Stored>> {
    let mut others = load(db, project, branch, |it| {
        it.has_apis && it.checkout != checkout
    })?;
    others.iter_mut().for_each(Stored::mark);
    Ok(others)
}

/// Those of the other projects that the caller may read, with their manual cases.
pub fn of_other_projects(
    db: &mut Connection,
    caller: &Caller,
    own: i64,
    branch: &str,
) -> Result<Vec<Stored>> {
    let mut others = Vec::new();
    for project in projects::open_to(db, caller, Role::Read)? {
        let mut graphs = load(db, &project, branch, |it| it.has_apis && project.id != own)?;
        if let Some(first) = graphs.first_mut() {
            first.graph.cases.extend(cases::in_graph(db, project.id)?);
        }
        others.append(&mut graphs);
    }
    others.iter_mut().for_each(Stored::mark);
    Ok(others)
}

impl Stored {
    fn mark(&mut self) {
        covlens_graph::mark_as_of(&mut self.graph, &self.name);
    }
}

/// Leaves those from which calls lead to `own`, and those to which calls lead from it.
pub fn keep_connected(own: &[Stored], others: &mut Vec<Stored>) {
    if others.is_empty() {
        return;
    }
    let mut whole = Graph::default();
    for stored in own.iter().chain(&*others) {
        covlens_graph::append(&mut whole, stored.graph.clone());
    }
    let project_of = |function: u32| whole.file_of(function).project.as_deref();
    let links = Links::of(&whole).links.into_iter();
    let pairs: HashSet<_> = links
        .map(|it| [it.from, whole.entry_points[it.entry as usize].function].map(project_of))
        .collect();
    let mut connected = HashSet::new();
    for (near, far) in [(0, 1), (1, 0)] {
        let mut reached = HashSet::from([None]);
        reached.extend(own.iter().map(|it| Some(&*it.name)));
        while let Some(pair) = pairs
            .iter()
            .find(|it| reached.contains(&it[near]) && !reached.contains(&it[far]))
        {
            reached.insert(pair[far]);
        }
        connected.extend(reached);
    }
    others.retain(|it| connected.contains(&Some(&*it.name)));
}

/// Those of the branch that stands for the project stay. The project has to be locked.
pub fn remove_older(db: &mut Connection, project: i64, limit: i64) -> Result<()> {
    let kept = choose(db, project, "")?.into_iter().next();
    let kept = kept.map(|it| it.branch).unwrap_or_default();
    let sql = "DELETE FROM graphs WHERE project = $1 AND uploaded_at <= $2 AND branch <> $3";
    db.execute(sql, &[&project, &limit, &kept])
}
