//! The dashboard's style sheet and script, with the styles of forms and the updating of live pages.

use anyhow::Result;
use axum::response::Response;

use super::get;
use crate::http::call::Call;
use crate::http::replies;
use crate::http::routes::{Access, Route};
use crate::refusal::absent;

pub const SCRIPT: &str = "text/javascript; charset=utf-8";
pub const SVG: &str = "image/svg+xml";

pub fn routes() -> Vec<Route> {
    vec![get("/assets/{name}", Access::Open, show)]
}

fn show(call: &mut Call) -> Result<Response> {
    at(&format!("assets/{}", call.parameter("name")?))
}

pub fn at(address: &str) -> Result<Response> {
    let content = covlens_site::asset(address).ok_or_else(|| absent("file"))?;
    Ok(replies::cached_briefly(match address.rsplit('.').next() {
        Some("css") => {
            let own = include_str!("../../assets/server.css");
            replies::of("text/css; charset=utf-8", content + own)
        }
        Some("js") => replies::of(SCRIPT, content + include_str!("../../assets/live.js")),
        _ => replies::of(SVG, content),
    }))
}
