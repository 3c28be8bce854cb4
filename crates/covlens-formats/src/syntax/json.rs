//! A first look at JSON, which tells its format.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::value::RawValue;

/// The top level of a value.
pub enum Shape<'a> {
    Object(BTreeMap<String, &'a RawValue>),
    List(Vec<&'a RawValue>),
}

/// A log's lines may start with a bracket too.
pub fn may_start(text: &str) -> bool {
    let in_list = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{') || in_list.is_some_and(|it| it.starts_with(['{', '[', ']']))
}

impl<'a> Shape<'a> {
    pub fn of(text: &'a str) -> Result<Self> {
        let shape = match text.trim_start().starts_with('[') {
            true => serde_json::from_str(text).map(Self::List),
            false => serde_json::from_str(text).map(Self::Object),
        };
        shape.context("it is not well-formed JSON")
    }

    pub fn has(&self, key: &str) -> bool {
        matches!(self, Self::Object(members) if members.contains_key(key))
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Object(members) => members.is_empty(),
            Self::List(items) => items.is_empty(),
        }
    }

    /// `None` unless there is an object or a list under this key.
    pub fn member(&self, key: &str) -> Option<Self> {
        match self {
            Self::Object(members) => Self::of(members.get(key)?.get()).ok(),
            Self::List(_) => None,
        }
    }

    /// The first item, or the member whose key sorts first, if that is an object or a list.
    pub fn first(&self) -> Option<Self> {
        let first = match self {
            Self::Object(members) => members.values().next(),
            Self::List(items) => items.first(),
        };
        Self::of(first?.get()).ok()
    }
}
