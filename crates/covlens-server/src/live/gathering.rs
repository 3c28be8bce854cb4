//! Puts a lane together from its deployments and their hits.

use std::collections::HashMap;

use anyhow::Result;
use covlens_analysis::live::{Preference, credit_own_branch, united_sources};
use covlens_engine::live::{self, Renames};
use covlens_model::{Build, Group, Hits, Record, Test};

use super::cases;
use super::deployments::{self, slots_in};
use super::viewpoint::Viewpoint;
use crate::builds::sources;
use crate::database::Connection;
use crate::refusal::absent;

/// With several services, the files of each are in a folder of its name.
pub fn lane(db: &mut Connection, project: i64, lane: i64) -> Result<Build> {
    merged(db, project, &[lane])
}

/// What the lane has of a checkout's sources, under the paths that they have there.
pub fn lane_for(db: &mut Connection, project: i64, lane: i64, checkout: &str) -> Result<Build> {
    let viewpoint = Viewpoint(checkout.to_owned());
    let parts = services(db, project, lane)?.into_iter();
    whole(
        db,
        project,
        lane,
        parts.map(|(_, it)| viewpoint.sees_checkout(it)).collect(),
    )
}

/// Each file is shown as the first lane that has changed it has it.
pub fn merged(db: &mut Connection, project: i64, lanes: &[i64]) -> Result<Build> {
    let all: Result<Vec<_>> = lanes.iter().map(|&it| services(db, project, it)).collect();
    let all = all?;
    let viewpoint = Viewpoint::above(all.iter().flatten().map(|(service, _)| service));
    let mut builds = Vec::new();
    for (&lane, parts) in lanes.iter().zip(all) {
        let parts = parts
            .into_iter()
            .map(|(service, it)| viewpoint.sees(&service, it));
        builds.push(whole(db, project, lane, parts.collect())?);
    }
    united(db, project, builds, 0, Preference::FirstThatChangedIt)
}

pub enum Layer {
    Pushed(Box<Build>),
    Lane(i64),
}

/// The first, with what the others have reached. Their files that it lacks come along, since it may
/// be of only a part of a branch.
pub fn layered(db: &mut Connection, project: i64, layers: Vec<Layer>) -> Result<Build> {
    let mut parts = Vec::new();
    for layer in layers {
        match layer {
            Layer::Pushed(mut build) => {
                credit_own_branch(&mut build);
                parts.push(*build);
            }
            Layer::Lane(lane) => {
                let mut builds =
                    Vec::from_iter(services(db, project, lane)?.into_iter().map(|it| it.1));
                let name = name_of(db, lane)?;
                let leader = leader_among(&builds, &name);
                builds[..=leader].rotate_right(1);
                for build in &mut builds {
                    name_cases(db, (lane, &name), &mut build.record)?;
                }
                parts.extend(builds);
            }
        }
    }
    let viewpoint = Viewpoint::above(parts.iter().map(|it| &it.provenance.checkout));
    let mut parts = Vec::from_iter(parts.into_iter().map(|it| viewpoint.sees_checkout(it)));
    let mut build = united_sources(&Vec::from_iter(&parts), 0, Preference::First);
    // Then the first keeps all else that it has, such as its mutants.
    if build.record.files == parts[0].record.files {
        build.record = parts.remove(0).record;
    }
    with_hits_of(db, project, build, parts)
}

fn with_hits_of(
    db: &mut Connection,
    project: i64,
    mut build: Build,
    parts: Vec<Build>,
) -> Result<Build> {
    for part in parts {
        lay_over(
            db,
            project,
            &mut build.record,
            part.record,
            Renames::Ignored,
        )?;
    }
    Ok(build)
}

pub fn lay_over(
    db: &mut Connection,
    project: i64,
    base: &mut Record,
    upper: Record,
    renames: Renames,
) -> Result<()> {
    let texts = sources::load(db, project, live::texts_to_lay_over(base, &upper, renames))?;
    live::lay_over(base, upper, renames, &texts)
}

/// With all that it and those before it have reached. Its tests are named by their cases' ids.
pub fn deployment(db: &mut Connection, project: i64, id: i64) -> Result<Build> {
    let (mut build, inheritance) = deployments::builds(db, id)?;
    credit_own_branch(&mut build);
    add_hits(db, id, &mut build.record)?;
    if let Some(inheritance) = inheritance {
        let own = std::mem::replace(&mut build.record, inheritance.record);
        lay_over(db, project, &mut build.record, own, Renames::Ignored)?;
    }
    // Instances of a replaced deployment may go on running, as in a page that stays open.
    let sql = "SELECT DISTINCT id FROM deployments JOIN live_hits ON deployment = id
               WHERE heir = $1 AND NOT is_inherited";
    for straggler in db.all(sql, &[&id], |row| row.get("id"))? {
        let mut late = deployments::builds(db, straggler)?.0.record;
        add_hits(db, straggler, &mut late)?;
        let renames = match late.scopes == build.record.scopes {
            true => Renames::Followed,
            false => Renames::Ignored,
        };
        lay_over(db, project, &mut build.record, late, renames)?;
    }
    Ok(build)
}

fn add_hits(db: &mut Connection, deployment: i64, record: &mut Record) -> Result<()> {
    let sql = "SELECT test_case, slots FROM live_hits WHERE deployment = $1";
    let rows: Vec<(i64, Hits)> = db.all(sql, &[&deployment], |row| {
        Ok((row.get("test_case")?, slots_in(&row)?))
    })?;
    let mut group = Group::of_lane("");
    for (case, hits) in rows {
        match case {
            cases::NONE => group.hits = hits,
            _ => record.tests.push(Test {
                hits,
                ..Test::begun(group.suite.name.clone(), case.to_string())
            }),
        }
    }
    record.groups = vec![group];
    record.gather_reached();
    Ok(())
}

/// The newest first.
fn services(db: &mut Connection, project: i64, lane: i64) -> Result<Vec<(String, Build)>> {
    let present = deployments::present(db, lane)?;
    if present.is_empty() {
        return Err(absent("lane"));
    }
    let gathered = present
        .into_iter()
        .map(|it| Ok((it.service, deployment(db, project, it.id)?)));
    gathered.collect()
}

fn whole(db: &mut Connection, project: i64, lane: i64, parts: Vec<Build>) -> Result<Build> {
    let name = name_of(db, lane)?;
    let leader = leader_among(&parts, &name);
    let mut build = united(db, project, parts, leader, Preference::First)?;
    name_cases(db, (lane, &name), &mut build.record)?;
    Ok(build)
}

fn name_of(db: &mut Connection, lane: i64) -> Result<String> {
    let sql = "SELECT lane FROM builds WHERE id = $1";
    db.first(sql, &[&lane], |row| row.get("lane"))?
        .ok_or_else(|| absent("lane"))
}

/// Beside a feature's services, a lane may run others from the main branch.
fn leader_among(parts: &[Build], lane: &str) -> usize {
    let leader = parts.iter().enumerate().min_by_key(|(_, part)| {
        let branch = &part.record.origin.branch;
        (
            branch.as_deref() != Some(lane),
            *branch == part.provenance.default_branch,
        )
    });
    leader.map_or(0, |it| it.0)
}

fn united(
    db: &mut Connection,
    project: i64,
    mut parts: Vec<Build>,
    leader: usize,
    preference: Preference,
) -> Result<Build> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let mut build = united_sources(&Vec::from_iter(&parts), leader, preference);
    build.provenance.has_edits = parts.iter().any(|it| it.provenance.has_edits);
    with_hits_of(db, project, build, parts)
}

fn name_cases(db: &mut Connection, (lane, name): (i64, &str), record: &mut Record) -> Result<()> {
    let tests = std::mem::take(&mut record.tests).into_iter();
    let mut hits_by_id: HashMap<String, Hits> = tests.map(|it| (it.id, it.hits)).collect();
    let mut group = Group::of_lane(name);
    for case in cases::all(db, lane)? {
        record.tests.push(Test {
            hits: hits_by_id.remove(&case.id.to_string()).unwrap_or_default(),
            outcome: case.outcome.in_record(),
            duration_micros: case
                .ended_at
                .map_or(0, |it| (it - case.began_at).max(0) as u64 * 1000),
            ..Test::begun(group.suite.name.clone(), case.name)
        });
    }
    let of_deleted_cases = hits_by_id.into_values();
    group.hits = of_deleted_cases.fold(record.outside.clone(), |all, more| all | more);
    record.suites = vec![group.suite.clone()];
    record.groups = vec![group];
    record.gather_reached();
    Ok(())
}
