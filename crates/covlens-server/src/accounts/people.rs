//! People, their passwords, and their roles in projects.

use anyhow::Result;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Caller, Identity, Role};
use crate::database::Connection;
use crate::names;
use crate::refusal::{absent, invalid};

const SHORTEST_PASSWORD: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Person {
    pub name: String,
    /// Of the server, and so of all projects.
    pub is_admin: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct PersonRequest {
    /// A new person needs one. Setting it signs the person out everywhere.
    pub password: Option<String>,
    #[serde(default)]
    pub is_admin: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Member {
    pub name: String,
    pub role: Role,
}

pub fn list(db: &mut Connection) -> Result<Vec<Person>> {
    db.all("SELECT * FROM people ORDER BY name_key", &[], |row| {
        Ok(Person {
            name: row.get("name")?,
            is_admin: row.get("is_admin")?,
        })
    })
}

/// Adds or changes one.
pub fn save(db: &mut Connection, name: &str, asked: &PersonRequest) -> Result<()> {
    let (name, key) = (names::checked("a person", name)?, names::key(name));
    let hash = asked.password.as_deref().map(hashed).transpose()?;
    db.transaction(|db| {
        let update = "UPDATE people SET is_admin = $2 WHERE name_key = $1 RETURNING id";
        match (db.id(update, &[&key, &asked.is_admin])?, &hash) {
            (Some(id), Some(hash)) => store_password(db, id, hash),
            (Some(_), None) => Ok(()),
            (None, Some(hash)) => db.execute(
                "INSERT INTO people (name, name_key, password_hash, is_admin) VALUES ($1, $2, $3, $4)",
                &[&name, &key, hash, &asked.is_admin],
            ),
            (None, None) => Err(invalid("a new person needs a password")),
        }
    })
}

pub fn set_password(db: &mut Connection, id: i64, password: &str) -> Result<()> {
    let hash = hashed(password)?;
    db.transaction(|db| store_password(db, id, &hash))
}

fn store_password(db: &mut Connection, id: i64, hash: &str) -> Result<()> {
    let update = "UPDATE people SET password_hash = $2 WHERE id = $1";
    db.execute(update, &[&id, &hash])?;
    db.execute("DELETE FROM sessions WHERE person = $1", &[&id])
}

fn hashed(password: &str) -> Result<String> {
    if password.chars().count() < SHORTEST_PASSWORD {
        let rule = format!("a password needs at least {SHORTEST_PASSWORD} characters");
        return Err(invalid(rule));
    }
    let hash = Argon2::default().hash_password(password.as_bytes())?;
    Ok(hash.to_string())
}

pub fn remove(db: &mut Connection, name: &str) -> Result<()> {
    let sql = "DELETE FROM people WHERE name_key = $1 RETURNING id";
    let removed = db.id(sql, &[&names::key(name)])?;
    removed.map(drop).ok_or_else(|| absent("person"))
}

pub fn with_password(db: &mut Connection, name: &str, password: &str) -> Result<Option<Identity>> {
    let sql = "SELECT * FROM people WHERE name_key = $1";
    let person = db.first(sql, &[&names::key(name)], |row| {
        Ok((row.get("id")?, row.get::<String>("password_hash")?))
    })?;
    let Some((id, hash)) = person else {
        // A quick answer would tell that nobody has this name.
        Argon2::default().hash_password(password.as_bytes())?;
        return Ok(None);
    };
    let verdict =
        Argon2::default().verify_password(password.as_bytes(), &PasswordHash::new(&hash)?);
    Ok(verdict.is_ok().then_some(Identity::Person(id)))
}

pub fn caller(db: &mut Connection, id: i64) -> Result<Option<Caller>> {
    let roles = db.all("SELECT * FROM members WHERE person = $1", &[&id], |row| {
        Ok((row.get("project")?, Role::stored_as(row.get("role")?)?))
    })?;
    db.first("SELECT * FROM people WHERE id = $1", &[&id], |row| {
        Ok(Caller {
            identity: Identity::Person(id),
            name: row.get("name")?,
            role_everywhere: row.get::<bool>("is_admin")?.then_some(Role::Admin),
            roles_by_project: roles.iter().copied().collect(),
        })
    })
}

pub fn members(db: &mut Connection, project: i64) -> Result<Vec<Member>> {
    let sql = "SELECT name, role FROM members JOIN people ON people.id = person
               WHERE project = $1 ORDER BY name_key";
    db.all(sql, &[&project], |row| {
        Ok(Member {
            name: row.get("name")?,
            role: Role::stored_as(row.get("role")?)?,
        })
    })
}

/// Without a `role`, the person is no longer a member.
pub fn set_role(db: &mut Connection, project: i64, name: &str, role: Option<Role>) -> Result<()> {
    let sql = "SELECT id FROM people WHERE name_key = $1";
    let person = db.id(sql, &[&names::key(name)])?;
    let person = person.ok_or_else(|| absent("person"))?;
    match role {
        Some(role) => db.execute(
            "INSERT INTO members VALUES ($1, $2, $3)
             ON CONFLICT (person, project) DO UPDATE SET role = excluded.role",
            &[&person, &project, &role.name()],
        ),
        None => db.execute(
            "DELETE FROM members WHERE person = $1 AND project = $2",
            &[&person, &project],
        ),
    }
}
