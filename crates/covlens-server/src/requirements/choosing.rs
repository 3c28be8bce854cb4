//! Chooses the build that measures a branch. Another branch's must not hide any of it.

use std::collections::HashSet;
use std::slice;

use anyhow::Result;

use super::Link;
use crate::builds::figures::Figures;
use crate::builds::listing::{self, Holders, Listed};
use crate::database::Connection;
use crate::projects::Project;

/// The inner error says why there is none.
pub fn build_for(db: &mut Connection, link: &Link) -> Result<Result<Listed, String>> {
    let Some(project) = &link.project else {
        return Ok(Err("its project was deleted".to_owned()));
    };
    let own = listing::head(db, project, &link.branch)?;
    let holders = match link.measured_on.as_deref() {
        Some(named) if named == link.branch => vec![],
        Some(named) => vec![Holders::Named(named)],
        None if own.is_some() => vec![Holders::Integrations],
        None => vec![Holders::Integrations, Holders::Others],
    };
    for holders in &holders {
        for (build, commits) in listing::heads_holding(db, project, &link.branch, holders)? {
            let stands_for = |own| has_all_of(db, project, (own, &link.branch), (&build, &commits));
            if own.as_ref().map_or(Ok(true), stands_for)? {
                return Ok(Ok(build));
            }
        }
    }
    Ok(
        match link.measured_on.as_ref().filter(|it| **it != link.branch) {
            None => own.ok_or_else(|| "no build has the branch".to_owned()),
            Some(wanted) => Err(format!(
                "the newest build of `{wanted}` does not have all of the branch"
            )),
        },
    )
}

/// `traced` are the commits that `other` has traced to the branch.
fn has_all_of(
    db: &mut Connection,
    project: &Project,
    (own, branch): (&Listed, &String),
    (other, traced): (&Listed, &str),
) -> Result<bool> {
    let sql = "SELECT latest_commits FROM build_contents WHERE build = $1";
    let latest: Option<String> = db.first(sql, &[&own.id], |row| row.get("latest_commits"))?;
    let latest = latest.filter(|it| !it.is_empty()).or(own.commit.clone());
    let traced: HashSet<&str> = traced.split(' ').collect();
    if !latest.is_some_and(|it| it.split(' ').all(|commit| traced.contains(commit))) {
        return Ok(false);
    }
    // A revert leaves the commits, and none of their lines.
    let lines = Figures::load(db, project, other.id)?.changed(Some(slice::from_ref(branch)), false);
    Ok(lines.total > 0 || own.summary.changed.is_none_or(|it| it.total == 0))
}
