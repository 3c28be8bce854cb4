//! A project's texts, each stored once.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, ensure};
use covlens_model::ContentHash;
use covlens_store::Sources;

use crate::database::{Connection, Row};

const COMPRESSION_LEVEL: i32 = 3;

fn keys(hashes: &BTreeSet<ContentHash>) -> Vec<&[u8]> {
    hashes.iter().map(|it| &it.0[..]).collect()
}

fn hash_in(row: &Row) -> Result<ContentHash> {
    let bytes = row.get::<Vec<u8>>("hash")?.try_into();
    Ok(ContentHash(bytes.ok().context("a hash is damaged")?))
}

/// As the column `texts` has them.
pub fn end_to_end(hashes: impl Iterator<Item = ContentHash>) -> Vec<u8> {
    BTreeSet::from_iter(hashes)
        .into_iter()
        .flat_map(|it| it.0)
        .collect()
}

pub fn missing(
    db: &mut Connection,
    project: i64,
    mut hashes: BTreeSet<ContentHash>,
) -> Result<BTreeSet<ContentHash>> {
    let sql = "SELECT hash FROM sources WHERE project = $1 AND hash IN ({list})";
    for stored in db.all_among(sql, (&project, &keys(&hashes)), |row| hash_in(&row))? {
        hashes.remove(&stored);
    }
    Ok(hashes)
}

pub fn add(db: &mut Connection, project: i64, hash: ContentHash, text: &[u8]) -> Result<()> {
    let content = zstd::bulk::compress(text, COMPRESSION_LEVEL)?;
    let sql = "INSERT INTO sources VALUES ($1, $2, $3)";
    db.execute(sql, &[&project, &&hash.0[..], &content])
}

pub fn load(
    db: &mut Connection,
    project: i64,
    hashes: impl IntoIterator<Item = ContentHash>,
) -> Result<Sources> {
    let hashes = BTreeSet::from_iter(hashes);
    let sql = "SELECT hash, content FROM sources WHERE project = $1 AND hash IN ({list})";
    let texts = db.all_among(sql, (&project, &keys(&hashes)), |row| {
        let content: Vec<u8> = row.get("content")?;
        Ok((hash_in(&row)?, zstd::decode_all(&content[..])?))
    })?;
    ensure!(texts.len() == hashes.len(), "a build's text is missing");
    Ok(texts.into_iter().collect())
}

/// The project has to be locked.
pub fn remove_unused(db: &mut Connection, project: i64) -> Result<()> {
    let stored = "SELECT hash FROM sources WHERE project = $1";
    let stored = db.all(stored, &[&project], |row| hash_in(&row))?;
    let mut unused: HashSet<ContentHash> = stored.into_iter().collect();
    let builds = "SELECT id FROM builds WHERE project = $1";
    let builds: Vec<i64> = db.all(builds, &[&project], |row| row.get("id"))?;
    let needed = "SELECT texts FROM build_contents JOIN builds ON id = build
                  WHERE project = $1 AND id IN ({list})
                  UNION ALL SELECT texts FROM deployment_contents JOIN deployments ON id = deployment
                  WHERE lane IN ({list})";
    db.all_among(needed, (&project, &builds), |row| {
        for hash in row.get::<Vec<u8>>("texts")?.as_chunks().0 {
            unused.remove(&ContentHash(*hash));
        }
        Ok(())
    })?;
    let unused = BTreeSet::from_iter(unused);
    let removal = "DELETE FROM sources WHERE project = $1 AND hash IN ({list})";
    db.all_among(removal, (&project, &keys(&unused)), |_| Ok(()))?;
    Ok(())
}
