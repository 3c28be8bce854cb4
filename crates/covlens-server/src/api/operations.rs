//! For those who run the server.

use anyhow::Result;
use axum::http::Method;
use axum::response::Response;
use serde_json::json;

use super::{openapi, route};
use crate::http::call::Call;
use crate::http::replies::{self, JSON};
use crate::http::routes::{Access, Route};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn routes() -> Vec<Route> {
    vec![
        route(Method::GET, "/healthz", Access::Open, health)
            .does("Whether the server and its database answer")
            .gives_media(JSON),
        route(Method::GET, "/metrics", Access::Known, metrics)
            .does("This replica's metrics, for Prometheus")
            .gives_media(OPEN_METRICS),
        route(Method::GET, "/openapi.json", Access::Open, description)
            .does("This description")
            .gives_media(JSON),
    ]
}

/// A handler is called only with a connection that has just been checked.
fn health(_: &mut Call) -> Result<Response> {
    replies::json(&json!({ "status": "ok" }))
}

fn metrics(call: &mut Call) -> Result<Response> {
    Ok(replies::of(OPEN_METRICS, call.app.metrics.text()?))
}

fn description(_: &mut Call) -> Result<Response> {
    replies::json(&openapi::document())
}
