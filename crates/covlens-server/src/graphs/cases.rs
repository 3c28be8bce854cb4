//! Manual test cases, each tied to the APIs that it tries.

use anyhow::Result;
use covlens_model::graph::Case;
use schemars::JsonSchema;
use serde::Serialize;

use crate::database::Connection;
use crate::refusal::{absent, invalid};
use crate::{names, projects};

const MOST_CASES: i64 = 10_000;
const MOST_APIS: usize = 100;

#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct ManualCase {
    pub name: String,
    pub apis: Vec<String>,
}

impl ManualCase {
    pub fn in_graph(&self) -> Case {
        Case {
            name: self.name.clone(),
            apis: self.apis.clone(),
            project: None,
        }
    }
}

pub fn all(db: &mut Connection, project: i64) -> Result<Vec<ManualCase>> {
    let sql = "SELECT name, apis FROM manual_cases WHERE project = $1 ORDER BY name_key";
    db.all(sql, &[&project], |row| {
        Ok(ManualCase {
            name: row.get("name")?,
            apis: row
                .get::<String>("apis")?
                .lines()
                .map(str::to_owned)
                .collect(),
        })
    })
}

/// It takes the place of any case with that name. Empty `apis` are passed over.
pub fn put<'a>(
    db: &mut Connection,
    project: i64,
    name: &str,
    apis: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let (name, key) = (names::checked("a test case", name)?, names::key(name));
    let apis = apis
        .filter(|it| !it.trim().is_empty())
        .map(|it| names::checked("an API", it));
    let apis = apis.collect::<Result<Vec<_>>>()?;
    if !(1..=MOST_APIS).contains(&apis.len()) {
        return Err(invalid(format!("a case is tied to 1 to {MOST_APIS} APIs")));
    }
    projects::locked(db, project, |db, _, _| {
        db.execute(
            "DELETE FROM manual_cases WHERE project = $1 AND name_key = $2",
            &[&project, &key],
        )?;
        let count = db.id(
            "SELECT COUNT(*) AS id FROM manual_cases WHERE project = $1",
            &[&project],
        )?;
        if count >= Some(MOST_CASES) {
            return Err(invalid(format!(
                "a project has at most {MOST_CASES} manual cases"
            )));
        }
        let sql =
            "INSERT INTO manual_cases (project, name, name_key, apis) VALUES ($1, $2, $3, $4)";
        db.execute(sql, &[&project, &name, &key, &apis.join("\n")])
    })
}

pub fn remove(db: &mut Connection, project: i64, name: &str) -> Result<()> {
    let sql =
        "DELETE FROM manual_cases WHERE project = $1 AND name_key = $2 RETURNING project AS id";
    db.id(sql, &[&project, &names::key(name)])?
        .map(drop)
        .ok_or_else(|| absent("test case"))
}
