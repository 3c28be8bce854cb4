//! Registers a deployment, which inherits the hits of the one that it replaces.

use anyhow::{Context, Result};
use covlens_engine::live::{Renames, cases_reaching_changes};
use covlens_model::{Build, ProjectPath, Record};
use covlens_store::{Sources, parcel};
use schemars::JsonSchema;
use serde::Serialize;

use super::deployments::{self, hash_of};
use super::{cases, gathering, lanes};
use crate::accounts::new_secret;
use crate::builds::writing::{self, Contents};
use crate::builds::{sources, uploading};
use crate::database::Connection;
use crate::projects::{self, Project};
use crate::refusal::invalid;
use crate::{names, now};

const TOKEN_PREFIX: &str = "covlens_hits_";
const MOST_SERVICES: usize = 100;
/// Of a lane's replaced deployments, so many stay in any case, and so many while they report.
const KEPT_ALWAYS: usize = 20;
const KEPT_WHILE_HEARD: usize = 200;
const HEARD_WITHIN_SECONDS: i64 = 24 * 3600;

#[derive(Serialize, JsonSchema)]
pub struct Deployed {
    /// It can add hits to this deployment, and do nothing else.
    pub token: String,
    /// The lane's, from the server's root.
    pub page: String,
}

pub struct Place<'a> {
    pub lane: &'a str,
    /// By default, the name of the checkout.
    pub service: Option<&'a str>,
}

pub fn register(
    db: &mut Connection,
    project: i64,
    place: &Place,
    (build, texts): (&Build, &Sources),
) -> Result<Deployed> {
    let lane_name = names::checked("a lane", place.lane)?;
    let service = folder_name(place.service.unwrap_or(&build.provenance.checkout))?;
    check(build)?;
    projects::locked(db, project, |db, project, revision| {
        uploading::store_texts(db, &project, build, texts)?;
        let lane = find_or_create_lane(db, &project, lane_name)?;
        lanes::lock(db, lane)?;
        let (id, token) = find_or_create(db, lane, service.as_str(), build)?;
        let present = deployments::present(db, lane)?;
        if present.iter().all(|it| it.id != id) {
            let of_service = present.iter().filter(|it| it.service == service.as_str());
            let rivals = Vec::from_iter(of_service.map(|it| it.id));
            let replaced = inherit(db, project.id, (id, build), &rivals)?;
            if present.len() - replaced >= MOST_SERVICES {
                return Err(invalid(format!(
                    "a lane has at most {MOST_SERVICES} services"
                )));
            }
            let sql =
                "UPDATE deployments SET heir = NULL, revision = $2, deployed_at = $3 WHERE id = $1";
            db.execute(sql, &[&id, &revision, &now()])?;
            let whole = gathering::lane(db, project.id, lane)?;
            writing::replace(db, &project, (lane, revision), Contents::Lane(&whole))?;
            prune(db, project.id, lane)?;
        }
        let page = project.lane_page(lane_name);
        Ok(Deployed { token, page })
    })
}

fn folder_name(name: &str) -> Result<ProjectPath> {
    let name = names::checked("a service", name)?.to_owned();
    ProjectPath::try_from(name).map_err(|_| invalid("a service is named like a folder"))
}

fn check(build: &Build) -> Result<()> {
    uploading::check_names(build)?;
    folder_name(&build.provenance.checkout)?;
    let record = &build.record;
    let is_ours = record
        .files
        .iter()
        .all(|it| it.source.is_some() && !it.outline.is_sketch());
    let bare = Record {
        origin: record.origin.clone(),
        scopes: record.scopes.clone(),
        files: record.files.clone(),
        inputs: record.inputs.clone(),
        ..Record::default()
    };
    match is_ours && *record == bare {
        true => Ok(()),
        false => Err(invalid(
            "a deployment has instrumented sources, and nothing that has run",
        )),
    }
}

fn find_or_create_lane(db: &mut Connection, project: &Project, name: &str) -> Result<i64> {
    if let Some(id) = lanes::id_of(db, project, name)? {
        return Ok(id);
    }
    let id = writing::add_row(db, project, name)?;
    let sql = "INSERT INTO lanes VALUES ($1, $2, $3, 0, 0)";
    db.execute(sql, &[&id, &project.id, &names::key(name)])?;
    Ok(id)
}

/// Returns its id and token. A new one is not yet present.
fn find_or_create(
    db: &mut Connection,
    lane: i64,
    service: &str,
    build: &Build,
) -> Result<(i64, String)> {
    let fingerprint = parcel::fingerprint(build)?.0.to_vec();
    let sql =
        "SELECT id, token FROM deployments WHERE lane = $1 AND service = $2 AND fingerprint = $3";
    let known = db.first(sql, &[&lane, &service, &fingerprint], |row| {
        Ok((row.get("id")?, row.get("token")?))
    })?;
    if let Some(known) = known {
        return Ok(known);
    }
    let (origin, token) = (
        &build.record.origin,
        format!("{TOKEN_PREFIX}{:.40}", new_secret()?),
    );
    let id = db.id(
        "INSERT INTO deployments (lane, service, fingerprint, token, token_hash, slot_count, branch,
                                  git_commit, heir, revision, deployed_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, 0, 0) RETURNING id",
        &[
            &lane,
            &service,
            &fingerprint,
            &token,
            &hash_of(&token),
            &i64::from(build.record.slot_count()),
            &origin.branch.as_deref().unwrap_or_default(),
            &origin.commit.as_deref().unwrap_or_default(),
        ],
    )?;
    let id = id.context("the deployment has no id")?;
    let (texts, parcel) = (sources::end_to_end(build.texts()), parcel::pack(build, [])?);
    let sql = "INSERT INTO deployment_contents VALUES ($1, $2, $3, NULL)";
    db.execute(sql, &[&id, &texts, &parcel])?;
    Ok((id, token))
}

/// Takes the place of those among `rivals` that measure nothing else, and returns how many they are.
fn inherit(
    db: &mut Connection,
    project: i64,
    (id, build): (i64, &Build),
    rivals: &[i64],
) -> Result<usize> {
    // One that is rolled back to has what it had before.
    let mut inheritance = deployments::builds(db, id)?
        .1
        .unwrap_or_else(|| build.clone());
    let mut replaced = 0;
    for &rival in rivals {
        let earlier = gathering::deployment(db, project, rival)?.record;
        let later = &build.record;
        let is_covered = later.scopes.iter().any(Vec::is_empty)
            || earlier
                .files
                .iter()
                .all(|it| later.input(&it.path).is_none());
        let renames = match earlier.scopes == later.scopes {
            true => Renames::Followed,
            false if is_covered => Renames::Ignored,
            false => continue,
        };
        let load = |hashes| sources::load(db, project, hashes);
        for (case, reason) in cases_reaching_changes(earlier.clone(), later, load)? {
            cases::mark_as_due(db, case.parse()?, &reason)?;
        }
        gathering::lay_over(db, project, &mut inheritance.record, earlier, renames)?;

        let lineage = "SELECT id FROM deployments WHERE id = $1 OR heir = $1";
        let sql =
            format!("UPDATE live_hits SET is_inherited = TRUE WHERE deployment IN ({lineage})");
        db.execute(&sql, &[&rival])?;
        db.execute(
            &format!("UPDATE deployments SET heir = $2 WHERE id IN ({lineage})"),
            &[&rival, &id],
        )?;
        replaced += 1;
    }
    if !inheritance.record.reached.is_empty() {
        let sql = "UPDATE deployment_contents SET inheritance = $2 WHERE deployment = $1";
        db.execute(sql, &[&id, &parcel::pack(&inheritance, [])?])?;
    }
    Ok(replaced)
}

/// Their tokens end with them. None goes whose hits nothing has inherited yet.
fn prune(db: &mut Connection, project: i64, lane: i64) -> Result<()> {
    let sql = "SELECT id, heard_at FROM deployments WHERE lane = $1 AND heir IS NOT NULL
               AND id NOT IN (SELECT deployment FROM live_hits WHERE NOT is_inherited)
               ORDER BY revision DESC";
    let replaced: Vec<(i64, Option<i64>)> = db.all(sql, &[&lane], |row| {
        Ok((row.get("id")?, row.get("heard_at")?))
    })?;
    let silent_since = Some(now() - HEARD_WITHIN_SECONDS);
    let mut old = Vec::new();
    for (rank, (id, heard_at)) in replaced.into_iter().enumerate().skip(KEPT_ALWAYS) {
        if rank >= KEPT_WHILE_HEARD || heard_at < silent_since {
            old.push(id);
        }
    }
    if old.is_empty() {
        return Ok(());
    }
    let sql = "DELETE FROM deployments WHERE lane = $1 AND id IN ({list})";
    db.all_among(sql, (&lane, &old), |_| Ok(()))?;
    sources::remove_unused(db, project)
}
