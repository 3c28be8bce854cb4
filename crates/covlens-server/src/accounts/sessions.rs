//! Browsers that are signed in. Any replica knows them all.

use anyhow::Result;

use super::{Caller, Identity, hash_of, new_secret, people, tokens};
use crate::database::Connection;
use crate::now;

pub const COOKIE: &str = "covlens_session";
pub const LIFETIME_SECONDS: i64 = 14 * 24 * 3600;

/// Returns the secret for its cookie.
pub fn begin(db: &mut Connection, identity: Identity) -> Result<String> {
    let (person, token) = match identity {
        Identity::Person(id) => (Some(id), None),
        Identity::Token(id) => (None, Some(id)),
    };
    let secret = new_secret()?;
    let expiry = now() + LIFETIME_SECONDS;
    db.execute(
        "INSERT INTO sessions VALUES ($1, $2, $3, $4)",
        &[&hash_of(&secret), &person, &token, &expiry],
    )?;
    Ok(secret)
}

pub fn end(db: &mut Connection, secret: &str) -> Result<()> {
    db.execute("DELETE FROM sessions WHERE hash = $1", &[&hash_of(secret)])
}

pub fn forget_expired(db: &mut Connection) -> Result<()> {
    db.execute("DELETE FROM sessions WHERE expires_at <= $1", &[&now()])
}

pub fn caller_with(db: &mut Connection, secret: &str) -> Result<Option<Caller>> {
    let sql = "SELECT * FROM sessions WHERE hash = $1 AND expires_at > $2";
    let owner = db.first(sql, &[&hash_of(secret), &now()], |row| {
        Ok((row.get("person")?, row.get("token")?))
    })?;
    match owner {
        Some((Some(person), _)) => people::caller(db, person),
        Some((_, Some(token))) => tokens::caller(db, token),
        _ => Ok(None),
    }
}

/// What a form has to carry. Another site cannot work it out, nor the secret from it.
pub fn form_proof(secret: &str) -> blake3::Hash {
    blake3::derive_key("covlens form proof", secret.as_bytes()).into()
}
