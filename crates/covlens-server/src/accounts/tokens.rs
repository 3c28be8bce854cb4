//! Tokens, of which only hashes are kept.

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Caller, Identity, Role, hash_of, new_secret};
use crate::database::{Connection, Row};
use crate::refusal::absent;
use crate::{names, now};

/// Lets scanners find one that has leaked.
const PREFIX: &str = "covlens_";

#[derive(Serialize, JsonSchema)]
pub struct Token {
    pub id: i64,
    pub name: String,
    pub role: Role,
    /// In seconds since 1970.
    pub created_at: i64,
}

#[derive(Deserialize, JsonSchema)]
pub struct TokenRequest {
    pub name: String,
    pub role: Role,
}

#[derive(Serialize, JsonSchema)]
pub struct NewToken {
    pub id: i64,
    /// It is shown this once.
    pub token: String,
}

/// `project` is `None` for one that holds for all projects, here and below.
pub fn create(db: &mut Connection, project: Option<i64>, asked: &TokenRequest) -> Result<NewToken> {
    let name = names::checked("a token", &asked.name)?;
    let token = format!("{PREFIX}{}", new_secret()?);
    let id = db.id(
        "INSERT INTO tokens (hash, name, project, role, is_from_environment, is_revoked, created_at)
         VALUES ($1, $2, $3, $4, FALSE, FALSE, $5) RETURNING id",
        &[&hash_of(&token), &name, &project, &asked.role.name(), &now()],
    )?;
    let id = id.context("the token has no id")?;
    Ok(NewToken { id, token })
}

pub fn list(db: &mut Connection, project: Option<i64>) -> Result<Vec<Token>> {
    let sql = "SELECT * FROM tokens WHERE project IS NOT DISTINCT FROM $1 AND NOT is_revoked
               ORDER BY id";
    db.all(sql, &[&project], |row| {
        Ok(Token {
            id: row.get("id")?,
            name: row.get("name")?,
            role: Role::stored_as(row.get("role")?)?,
            created_at: row.get("created_at")?,
        })
    })
}

/// Its row stays, so that a restart with the same `COVLENS_TOKEN` does not bring it back.
pub fn revoke(db: &mut Connection, project: Option<i64>, id: i64) -> Result<()> {
    let sql = "UPDATE tokens SET is_revoked = TRUE
               WHERE id = $1 AND project IS NOT DISTINCT FROM $2 RETURNING id";
    let revoked = db.id(sql, &[&id, &project])?;
    revoked.map(drop).ok_or_else(|| absent("token"))
}

pub fn caller_with(db: &mut Connection, token: &str) -> Result<Option<Caller>> {
    let sql = "SELECT * FROM tokens WHERE hash = $1 AND NOT is_revoked";
    db.first(sql, &[&hash_of(token.trim())], caller_of)
}

pub fn caller(db: &mut Connection, id: i64) -> Result<Option<Caller>> {
    let sql = "SELECT * FROM tokens WHERE id = $1 AND NOT is_revoked";
    db.first(sql, &[&id], caller_of)
}

fn caller_of(row: Row) -> Result<Caller> {
    let role = Role::stored_as(row.get("role")?)?;
    let project: Option<i64> = row.get("project")?;
    Ok(Caller {
        identity: Identity::Token(row.get("id")?),
        name: row.get("name")?,
        role_everywhere: project.is_none().then_some(role),
        roles_by_project: project.map(|it| (it, role)).into_iter().collect(),
    })
}

/// The `given` token takes the place of any that was given before. Returns a new one if the server
/// would otherwise have no admin.
pub fn ensure_admin(db: &mut Connection, given: Option<&str>) -> Result<Option<String>> {
    db.transaction(|db| {
        if let Some(hash) = given.map(|it| hash_of(it.trim())) {
            db.execute(
                "INSERT INTO tokens (hash, name, role, is_from_environment, is_revoked, created_at)
                 VALUES ($1, 'COVLENS_TOKEN', 'admin', TRUE, FALSE, $2) ON CONFLICT DO NOTHING",
                &[&hash, &now()],
            )?;
            let others = "DELETE FROM tokens
                          WHERE is_from_environment AND NOT is_revoked AND hash <> $1";
            db.execute(others, &[&hash])?;
        }
        let admins =
            "SELECT id FROM tokens WHERE project IS NULL AND role = 'admin' AND NOT is_revoked
                      UNION ALL SELECT id FROM people WHERE is_admin";
        if db.id(admins, &[])?.is_some() {
            return Ok(None);
        }
        let first = TokenRequest {
            name: "first admin".to_owned(),
            role: Role::Admin,
        };
        Ok(Some(create(db, None, &first)?.token))
    })
}
