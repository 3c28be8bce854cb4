//! The routes for people. Their frame, tables and a build's own pages are the dashboard's.

mod account;
mod admin;
mod assets;
mod badge;
mod build;
mod graph;
mod lane;
mod projects;
mod pulse;
mod requirement;
mod requirement_form;
mod settings;
mod signing_in;
mod tables;
mod tokens;

use anyhow::Result;
use askama::Template;
use axum::http::{Method, StatusCode};
use axum::response::Response;
use covlens_site::frame::Frame;
use covlens_site::links::Link;

use crate::accounts::{Caller, sessions};
use crate::http::call::Call;
use crate::http::replies::{self, HTML};
use crate::http::routes::{Access, Handler, Route};
use crate::projects::Project;
use crate::refusal::absent;

pub fn routes() -> Vec<Route> {
    let groups = [
        assets::routes(),
        signing_in::routes(),
        account::routes(),
        admin::routes(),
        projects::routes(),
        badge::routes(),
        settings::routes(),
        tokens::routes(),
        build::routes(),
        graph::routes(),
        lane::routes(),
        requirement::routes(),
        requirement_form::routes(),
    ];
    groups.into_iter().flatten().collect()
}

pub fn unknown_route() -> Route {
    get("unknown", Access::Open, |_| Err(absent("page")))
}

fn get(path: &'static str, access: Access, handler: Handler) -> Route {
    Route {
        method: Method::GET,
        path,
        access,
        handler,
        description: None,
    }
}

fn post(path: &'static str, access: Access, handler: Handler) -> Route {
    Route {
        method: Method::POST,
        ..get(path, access, handler)
    }
}

fn frame<'a>(caller: Option<&Caller>, title: &'a str, trail: &'a [Link]) -> Frame<'a> {
    let mut pages = vec![("Projects", "")];
    if let Some(caller) = caller {
        pages.push(("Requirements", "requirements"));
        pages.extend(caller.is_admin().then_some(("Admin", "admin")));
        pages.push(("Account", "account"));
    }
    Frame {
        project: "covlens",
        page: title,
        root: "/",
        pages,
        trail,
        facts: Vec::from_iter(caller.map(|it| it.name.clone())),
        caveats: &[],
        pulse: None,
    }
}

fn show(call: &Call, title: &str, trail: &[Link], content: &impl Template) -> Result<Response> {
    let frame = frame(call.pass.caller.as_ref(), title, trail);
    Ok(replies::of(HTML, frame.around(content)?))
}

/// For the hidden field of each form.
fn proof(call: &Call) -> String {
    let session = call.pass.session.as_deref();
    session.map_or(String::new(), |it| sessions::form_proof(it).to_string())
}

fn link(text: &str, address: String) -> Link {
    Link {
        text: text.to_owned(),
        address: Some(address),
    }
}

fn trail_to(project: &Project) -> Vec<Link> {
    vec![
        link("Projects", "/".to_owned()),
        link(&project.name, project.page()),
    ]
}

#[derive(Template)]
#[template(path = "failure.html")]
struct Failure<'a> {
    title: &'a str,
    message: &'a str,
}

pub fn failure(status: StatusCode, message: &str) -> String {
    let title = status.canonical_reason().unwrap_or("Error");
    let page = frame(None, title, &[]).around(&Failure { title, message });
    page.unwrap_or_else(|_| title.to_owned())
}
