//! Responses, and the headers that all of them have.

use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Serialize;

use super::routes::Route;
use crate::refusal::Refusal;
use crate::{names, pages};

pub const HTML: &str = "text/html; charset=utf-8";
pub const JSON: &str = "application/json";
pub const BYTES: &str = "application/octet-stream";

const GUARDS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; \
         form-action 'self'; frame-ancestors 'none'",
    ),
    // Data travels as scripts, which a page of a sibling host could otherwise load.
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// On a response, it holds that back without keeping a thread.
#[derive(Clone, Copy)]
pub struct Delay(pub Duration);

/// On a response, it keeps that out of the log, since such come many times a second.
#[derive(Clone, Copy)]
pub struct Routine;

pub fn marked(mark: impl Clone + Send + Sync + 'static, mut response: Response) -> Response {
    response.extensions_mut().insert(mark);
    response
}

pub fn of(media_type: &'static str, body: impl Into<Body>) -> Response {
    ([(CONTENT_TYPE, media_type)], body.into()).into_response()
}

pub fn json(value: &impl Serialize) -> Result<Response> {
    Ok(of(JSON, serde_json::to_vec(value)?))
}

pub fn no_content() -> Result<Response> {
    Ok(StatusCode::NO_CONTENT.into_response())
}

pub fn see_other(address: &str) -> Result<Response> {
    Ok(Redirect::to(address).into_response())
}

pub fn with_status(status: StatusCode, response: Response) -> Response {
    (status, response).into_response()
}

pub fn cached_briefly(response: Response) -> Response {
    ([(CACHE_CONTROL, "max-age=300")], response).into_response()
}

/// A handler's own header stands.
pub fn guarded(mut response: Response) -> Response {
    for (name, value) in GUARDS {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}

pub fn failure(route: &Route, uri: &Uri, error: &anyhow::Error) -> Response {
    let (status, message) = match error.downcast_ref::<Refusal>() {
        Some(refusal) => (refusal.status, &*refusal.message),
        None if error.is::<r2d2::Error>() => (
            StatusCode::SERVICE_UNAVAILABLE,
            "the database cannot be reached",
        ),
        None => (
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server has failed; its log says why",
        ),
    };
    if status == StatusCode::UNAUTHORIZED && route.is_page() && route.method == Method::GET {
        let wanted = uri.path_and_query().map_or("/", |it| it.as_str());
        let address = format!("/sign-in?next={}", names::in_address(wanted));
        return Redirect::to(&address).into_response();
    }
    let mut response = match route.is_page() {
        true => of(HTML, pages::failure(status, message)),
        false => of(JSON, serde_json::json!({ "error": message }).to_string()),
    };
    let advice = match status {
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
        StatusCode::TOO_MANY_REQUESTS => Some((RETRY_AFTER, "60")),
        _ => None,
    };
    let advice = advice.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(advice);
    with_status(status, response)
}
