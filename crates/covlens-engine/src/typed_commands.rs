//! Remembers commands as they were typed, with this machine's paths, which a record may not hold.

use std::fs;

use anyhow::{Context, Result};
use covlens_model::Suite;

use crate::Project;

const FILE_NAME: &str = "commands.json";
const MAX_REMEMBERED: usize = 100;

/// Each as a record has it and as it was typed, newest first.
fn remembered(project: &Project) -> Result<Vec<(Suite, Suite)>> {
    let text = fs::read(project.data_path(FILE_NAME)?).unwrap_or_default();
    Ok(serde_json::from_slice(&text).unwrap_or_default())
}

fn is_same(a: &Suite, b: &Suite) -> bool {
    (&a.dir, &a.command, &a.env) == (&b.dir, &b.command, &b.env)
}

pub fn remember(project: &Project, recorded: &Suite, typed: &Suite) -> Result<()> {
    if !typed.is_typed {
        return Ok(());
    }
    let mut pairs = remembered(project)?;
    pairs.retain(|(known, _)| !is_same(known, recorded));
    pairs.insert(0, (recorded.clone(), typed.clone()));
    pairs.truncate(MAX_REMEMBERED);
    let path = project.data_path(FILE_NAME)?;
    fs::write(&path, serde_json::to_vec_pretty(&pairs)?)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A record from another machine has only its own form of the command.
pub fn as_typed(project: &Project, recorded: &Suite) -> Result<Suite> {
    let mut pairs = remembered(project)?.into_iter();
    let typed = pairs.find(|(known, _)| is_same(known, recorded));
    Ok(Suite {
        name: recorded.name.clone(),
        ..typed.map_or(recorded.clone(), |(_, typed)| typed)
    })
}
