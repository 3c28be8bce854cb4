//! A deployment is one version of a service's sources in a lane. All its instances share it.

use anyhow::{Context, Result};
use covlens_model::{Build, Hits};
use covlens_store::parcel;
use schemars::JsonSchema;
use serde::Serialize;

use crate::database::{Connection, Row};
use crate::projects::Settings;

#[derive(Serialize, JsonSchema)]
pub struct Deployment {
    #[serde(skip)]
    pub id: i64,
    pub service: String,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// In seconds since 1970, as is `heard_at`.
    pub deployed_at: i64,
    /// When an instance last reported, to within a few seconds.
    pub heard_at: Option<i64>,
}

/// What taking a report needs to know.
pub struct Reporter {
    pub deployment: i64,
    pub lane: i64,
    pub token: String,
    pub slot_count: i64,
    pub heard_at: Option<i64>,
    pub settings: Settings,
}

/// Those that nothing has replaced, the newest first.
pub fn present(db: &mut Connection, lane: i64) -> Result<Vec<Deployment>> {
    let sql = "SELECT * FROM deployments WHERE lane = $1 AND heir IS NULL ORDER BY revision DESC";
    db.all(sql, &[&lane], |row| {
        let known = |text: String| (!text.is_empty()).then_some(text);
        Ok(Deployment {
            id: row.get("id")?,
            service: row.get("service")?,
            branch: known(row.get("branch")?),
            commit: known(row.get("git_commit")?),
            deployed_at: row.get("deployed_at")?,
            heard_at: row.get("heard_at")?,
        })
    })
}

pub fn with_token(db: &mut Connection, token: &str) -> Result<Option<Reporter>> {
    with_token_hash(db, &hash_of(token))
}

pub fn with_token_hash(db: &mut Connection, hash: &str) -> Result<Option<Reporter>> {
    let sql = "SELECT deployments.id, lane, token, slot_count, heard_at, settings FROM deployments
               JOIN lanes ON lanes.id = lane JOIN projects ON projects.id = project
               WHERE token_hash = $1";
    db.first(sql, &[&hash], |row| {
        Ok(Reporter {
            deployment: row.get("id")?,
            lane: row.get("lane")?,
            token: row.get("token")?,
            slot_count: row.get("slot_count")?,
            heard_at: row.get("heard_at")?,
            settings: serde_json::from_str(&row.get::<String>("settings")?)?,
        })
    })
}

pub fn hash_of(token: &str) -> String {
    covlens_model::ContentHash::of(token.trim().as_bytes()).to_string()
}

/// As it was registered, and with what it has inherited, if anything.
pub fn builds(db: &mut Connection, deployment: i64) -> Result<(Build, Option<Build>)> {
    let sql = "SELECT parcel, inheritance FROM deployment_contents WHERE deployment = $1";
    let builds = db.first(sql, &[&deployment], |row| {
        let inheritance: Option<Vec<u8>> = row.get("inheritance")?;
        let inheritance = inheritance
            .map(|it| parcel::unpack_stored(&it))
            .transpose()?;
        Ok((
            parcel::unpack_stored(&row.get::<Vec<u8>>("parcel")?)?,
            inheritance,
        ))
    })?;
    builds.context("the deployment is gone")
}

pub fn slots_in(row: &Row) -> Result<Hits> {
    Ok(Hits::deserialize_from(&row.get::<Vec<u8>>("slots")?[..])?)
}
