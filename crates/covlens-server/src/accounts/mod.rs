//! Who calls, and what they may do.

pub mod people;
pub mod sessions;
pub mod tokens;

use std::collections::HashMap;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each may do all that those before it may.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Read,
    Write,
    Admin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Identity {
    Person(i64),
    Token(i64),
}

pub struct Caller {
    pub identity: Identity,
    pub name: String,
    pub role_everywhere: Option<Role>,
    pub roles_by_project: HashMap<i64, Role>,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Read, Self::Write, Self::Admin];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Admin => "admin",
        }
    }

    fn stored_as(name: String) -> Result<Self> {
        let mut roles = Self::ALL.into_iter();
        (roles.find(|it| it.name() == name)).context("an unknown role is stored")
    }
}

impl Caller {
    pub fn is_admin(&self) -> bool {
        self.role_everywhere == Some(Role::Admin)
    }

    pub fn may(&self, role: Role, project: i64) -> bool {
        let own = self.roles_by_project.get(&project).copied();
        own.max(self.role_everywhere) >= Some(role)
    }
}

pub fn new_secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(blake3::Hash::from_bytes(bytes).to_string())
}

/// Secrets are random, so they need no salt and no slow hash.
fn hash_of(secret: &str) -> Vec<u8> {
    blake3::hash(secret.as_bytes()).as_bytes().to_vec()
}
