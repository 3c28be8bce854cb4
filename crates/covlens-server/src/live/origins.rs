//! The sites whose pages may report hits.

use anyhow::Result;
use axum::http::Uri;

use crate::refusal::invalid;

const MOST_ORIGINS: usize = 200;

/// As a browser would write it. `*` may stand for the first label of the host.
fn normalised(typed: &str) -> Option<String> {
    let address: Uri = typed.trim().to_ascii_lowercase().parse().ok()?;
    let (scheme, host) = (address.scheme_str()?, address.host()?);
    let is_bare = address.path_and_query().is_none_or(|it| it == "/");
    let is_sound = !host.strip_prefix("*.").unwrap_or(host).contains('*');
    let port = match (scheme, address.port_u16()) {
        ("http", Some(80)) | ("https", Some(443)) | (_, None) => String::new(),
        (_, Some(port)) => format!(":{port}"),
    };
    (is_bare && is_sound).then(|| format!("{scheme}://{host}{port}"))
}

pub fn check(origins: &[String]) -> Result<()> {
    if origins.len() > MOST_ORIGINS {
        return Err(invalid(format!(
            "a project lists at most {MOST_ORIGINS} origins"
        )));
    }
    match origins.iter().find(|it| normalised(it).is_none()) {
        None => Ok(()),
        Some(wrong) => Err(invalid(format!(
            "`{wrong}` is no origin, such as https://staging.example.com or https://*.example.com"
        ))),
    }
}

pub fn is_listed(origins: &[String], origin: &str) -> bool {
    let with_wildcard = origin
        .split_once("://")
        .and_then(|(scheme, host)| Some(format!("{scheme}://*.{}", host.split_once('.')?.1)));
    let mut listed = origins.iter().filter_map(|it| normalised(it));
    listed.any(|it| it == origin || Some(&it) == with_wildcard.as_ref())
}
