//! What surrounds every page.

use std::fmt::Display;

use anyhow::Result;
use askama::Template;
use covlens_analysis::words::text::short_commit;
use covlens_model::Origin;
use jiff::Timestamp;

use crate::links::{APIS_PAGE, BLUEPRINT_PAGE, CALLS_PAGE, FRONT_PAGE, Link, TESTS_PAGE};
use crate::{Host, Material};

const STATIC_PAGES: [(&str, &str); 3] = [
    ("Blueprint", BLUEPRINT_PAGE),
    ("APIs", APIS_PAGE),
    ("Calls", CALLS_PAGE),
];

pub struct Frame<'a> {
    pub project: &'a str,
    pub page: &'a str,
    /// The way from the page to the site's root.
    pub root: &'static str,
    /// Each title with its address from the root. The first is the site's home.
    pub pages: Vec<(&'static str, &'static str)>,
    pub trail: &'a [Link],
    pub facts: Vec<String>,
    pub caveats: &'a [String],
    /// For a page that keeps itself up to date: the state that it shows.
    pub pulse: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "framed.html")]
struct Framed<'a> {
    frame: &'a Frame<'a>,
    markup: &'a dyn Display,
}

impl<'a> Frame<'a> {
    pub fn of(material: &'a Material, page: &'a str) -> Self {
        let origin = &material.record.origin;
        Self {
            caveats: material.caveats,
            ..Self::of_record(material.title, origin, material.host, page)
        }
    }

    pub fn of_record(
        project: &'a str,
        origin: &Origin,
        host: Option<&'a Host>,
        page: &'a str,
    ) -> Self {
        let facts = [
            origin.label.clone(),
            origin.branch.clone(),
            origin.commit.as_deref().map(short_commit),
            i64::try_from(origin.unix_time).ok().and_then(minute),
        ];
        let more_pages = host.map_or(&STATIC_PAGES[..], |it| it.more_pages);
        Self {
            project,
            page,
            root: "",
            pages: [
                &[("Overview", FRONT_PAGE), ("Tests", TESTS_PAGE)],
                more_pages,
            ]
            .concat(),
            trail: host.map_or(&[], |it| &it.trail),
            facts: facts.into_iter().flatten().collect(),
            caveats: &[],
            pulse: host.and_then(|it| it.pulse.as_deref()),
        }
    }

    /// It takes a template, since that has escaped its texts.
    pub fn around(&self, content: &impl Template) -> Result<String> {
        let framed = Framed {
            frame: self,
            markup: content,
        };
        Ok(framed.render()?)
    }
}

pub fn minute(unix_time: i64) -> Option<String> {
    let time = Timestamp::from_second(unix_time).ok();
    let time = time.filter(|_| unix_time > 0)?;
    Some(time.strftime("%Y-%m-%d %H:%M UTC").to_string())
}
