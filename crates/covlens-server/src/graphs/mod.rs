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
    pub graph: Graph,
    pub branch: String,
    pub uploaded_at: i64,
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
    (branch, is_default): (&str, bool),
    graph: &Graph,
) -> Result<()> {
    if !branch.is_empty() {
        names::checked("a branch", branch)?;
    }
    let has_apis = !graph.entry_points.is_empty() || !graph.requests.is_empty();
    let parcel = parcel::pack_graph(graph)?;
    projects::locked(db, project, |db, _, revision| {
        db.execute(
            "DELETE FROM graphs WHERE project = $1 AND branch = $2",
            &[&project, &branch],
        )?;
        db.execute(
            "INSERT INTO graphs (project, branch, is_default, has_apis, revision, uploaded_at, parcel)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
            &[&project, &branch, &is_default, &has_apis, &revision, &now(), &parcel],
        )
    })
}

/// That of the branch, or else that of the default branch, or else the newest.
pub fn nearest(db: &mut Connection, project: i64, branch: &str) -> Result<Option<Stored>> {
    let chosen = choose(db, project, branch)?;
    chosen.map_or(Ok(None), |(branch, _)| load(db, project, branch))
}

/// Its branch, and whether it has anything to do with APIs.
fn choose(db: &mut Connection, project: i64, branch: &str) -> Result<Option<(String, bool)>> {
    let sql = "SELECT branch, has_apis FROM graphs WHERE project = $1
               ORDER BY (branch = $2 AND branch <> '') DESC, is_default DESC, revision DESC LIMIT 1";
    db.first(sql, &[&project, &branch], |row| {
        Ok((row.get("branch")?, row.get("has_apis")?))
    })
}

fn load(db: &mut Connection, project: i64, branch: String) -> Result<Option<Stored>> {
    let sql = "SELECT parcel, uploaded_at FROM graphs WHERE project = $1 AND branch = $2";
    db.first(sql, &[&project, &branch], |row| {
        Ok(Stored {
            graph: parcel::unpack_graph(
                &row.get::<Vec<u8>>("parcel")?,
                parcel::MAX_UNPACKED_MEBIBYTES,
            )?,
            branch: branch.clone(),
            uploaded_at: row.get("uploaded_at")?,
        })
    })
}

/// The other projects that the caller may read, with their graphs and manual cases.
pub fn of_others(
    db: &mut Connection,
    caller: &Caller,
    own: i64,
    branch: &str,
) -> Result<Vec<(Project, Stored)>> {
    let mut others = Vec::new();
    for project in projects::open_to(db, caller, Role::Read)? {
        let chosen = choose(db, project.id, branch)?.filter(|it| it.1 && project.id != own);
        if let Some(mut stored) = chosen.map_or(Ok(None), |it| load(db, project.id, it.0))? {
            stored.graph.cases.extend(cases::in_graph(db, project.id)?);
            covlens_graph::mark_as_of(&mut stored.graph, &project.name);
            others.push((project, stored));
        }
    }
    Ok(others)
}

/// Leaves those from which calls lead to `own`, and those to which calls lead from it.
pub fn keep_connected(own: &Graph, others: &mut Vec<(Project, Stored)>) {
    let mut whole = own.clone();
    others
        .iter()
        .for_each(|it| covlens_graph::append(&mut whole, it.1.graph.clone()));
    let project_of = |function: u32| whole.file_of(function).project.as_deref();
    let links = Links::of(&whole).links.into_iter();
    let pairs: HashSet<_> = links
        .map(|it| [it.from, whole.entry_points[it.entry as usize].function].map(project_of))
        .collect();
    let mut connected = HashSet::new();
    for (near, far) in [(0, 1), (1, 0)] {
        let mut reached = HashSet::from([None]);
        while let Some(pair) = pairs
            .iter()
            .find(|it| reached.contains(&it[near]) && !reached.contains(&it[far]))
        {
            reached.insert(pair[far]);
        }
        connected.extend(reached);
    }
    others.retain(|it| connected.contains(&Some(&*it.0.name)));
}

/// The one that stands for the project stays. The project has to be locked.
pub fn remove_older(db: &mut Connection, project: i64, limit: i64) -> Result<()> {
    let kept = choose(db, project, "")?.map(|it| it.0).unwrap_or_default();
    let sql = "DELETE FROM graphs WHERE project = $1 AND uploaded_at <= $2 AND branch <> $3";
    db.execute(sql, &[&project, &limit, &kept])
}
