//! What surrounds every page.

use jiff::Timestamp;

use crate::Material;
use crate::links::{BLUEPRINT_PAGE, FRONT_PAGE, TESTS_PAGE};

const SHORT_COMMIT: usize = 7;

pub struct Frame<'a> {
    pub project: &'a str,
    pub page: &'a str,
    /// The way from the page to the site's root.
    pub root: &'static str,
    pub facts: Vec<String>,
    pub caveats: &'a [String],
}

impl<'a> Frame<'a> {
    pub fn of(material: &'a Material, page: &'a str) -> Self {
        let origin = &material.record.origin;
        let seconds = i64::try_from(origin.unix_time).ok().filter(|&it| it > 0);
        let time = seconds.and_then(|it| Timestamp::from_second(it).ok());
        let facts = [
            origin.label.clone(),
            origin.branch.clone(),
            origin.commit.as_deref().map(short_commit),
            time.map(|it| it.strftime("%Y-%m-%d %H:%M UTC").to_string()),
        ];
        Self {
            project: material.title,
            page,
            root: "",
            facts: facts.into_iter().flatten().collect(),
            caveats: material.caveats,
        }
    }

    pub fn pages(&self) -> [(&'static str, &'static str); 3] {
        [
            ("Overview", FRONT_PAGE),
            ("Tests", TESTS_PAGE),
            ("Blueprint", BLUEPRINT_PAGE),
        ]
    }
}

pub fn short_commit(commit: &str) -> String {
    format!("{commit:.SHORT_COMMIT$}")
}

/// At most `limit` characters, and a mark if there were more.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
