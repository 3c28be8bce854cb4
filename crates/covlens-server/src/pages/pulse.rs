//! A page about lanes asks for itself again and again, and says which state it shows.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_site::frame::Frame;
use covlens_site::links::Link;

use crate::http::call::Call;
use crate::http::replies::{self, HTML, Routine};
use crate::live::lanes;

/// `None` if no lane can change the page. It has to be taken before the page's data is read.
pub struct Pulse(pub Option<String>);

impl Pulse {
    pub fn of(call: &mut Call, projects: impl IntoIterator<Item = i64>) -> Result<Self> {
        let mut pulses = Vec::new();
        for project in projects {
            pulses.extend(lanes::pulse(&mut call.db, project)?);
        }
        // As a hash, it tells nothing of a project that the caller may not see.
        let hash = blake3::hash(pulses.join(" ").as_bytes());
        Ok(Self(
            (!pulses.is_empty()).then(|| format!("{:.16}", hash.to_hex().as_str())),
        ))
    }

    pub fn is_shown_by(&self, call: &Call) -> bool {
        self.0.is_some() && call.head.header("covlens-pulse") == self.0.as_deref()
    }

    pub fn show(
        &self,
        call: &Call,
        title: &str,
        trail: &[Link],
        content: &impl Template,
    ) -> Result<Response> {
        let frame = Frame {
            pulse: self.0.as_deref(),
            ..super::frame(call.pass.caller.as_ref(), title, trail)
        };
        Ok(replies::of(HTML, frame.around(content)?))
    }
}

pub fn no_news() -> Result<Response> {
    Ok(replies::marked(Routine, replies::no_content()?))
}
