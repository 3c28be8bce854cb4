//! The routes for programs.

mod accounts;
mod builds;
mod graphs;
mod live;
pub mod openapi;
mod operations;
mod projects;
mod requirements;
pub mod shapes;

use axum::http::Method;

use crate::http::routes::{Access, Handler, Route};
use crate::refusal::absent;
use openapi::Description;

pub fn routes() -> Vec<Route> {
    let groups = [
        operations::routes(),
        projects::routes(),
        builds::routes(),
        graphs::routes(),
        live::routes(),
        requirements::routes(),
        accounts::routes(),
    ];
    groups.into_iter().flatten().collect()
}

pub fn unknown_route() -> Route {
    route(Method::GET, "unknown", Access::Known, |_| {
        Err(absent("route"))
    })
}

/// Its description is added to by the methods in `openapi`.
fn route(method: Method, path: &'static str, access: Access, handler: Handler) -> Route {
    Route {
        method,
        path,
        access,
        handler,
        description: Some(Description::default()),
    }
}
