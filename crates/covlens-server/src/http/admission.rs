//! Decides whether a request may take its route.

use anyhow::Result;
use axum::http::{Method, StatusCode};
use cookie::Cookie;
use serde::Deserialize;

use super::call::{Call, Head, Pass};
use super::routes::{Access, Route};
use crate::App;
use crate::accounts::{Caller, Role, sessions, tokens};
use crate::database::Connection;
use crate::live::{deployments, origins};
use crate::projects::{self, Project};
use crate::refusal::{absent, forbidden, refuse};

const HEALTH_ROUTE: &str = "/healthz";

/// Fills `pass` as far as it gets, since a refusal is logged with its caller.
pub fn admit(app: &App, route: &Route, head: &Head, pass: &mut Pass) -> Result<()> {
    if route.path == HEALTH_ROUTE {
        return Ok(());
    }
    let db = &mut *app.database.connection()?;
    if route.access == Access::Agent {
        return admit_agent(app, db, head, pass);
    }
    identify(db, route, head, pass)?;
    app.limits.count_request(match &pass.caller {
        Some(caller) => format!("{:?}", caller.identity),
        None => head.peer.to_string(),
    })?;
    if route.is_page() && route.method != Method::GET && is_from_other_site(head) {
        return Err(forbidden("the form was sent from another site"));
    }
    if route.access == Access::Open {
        return Ok(());
    }
    let Some(caller) = &pass.caller else {
        let message = match head.headers.contains_key("authorization") {
            true => "the token is wrong or revoked",
            false if route.is_page() => "you are not signed in",
            false => "send a token as `Authorization: Bearer TOKEN`",
        };
        return Err(refuse(StatusCode::UNAUTHORIZED, message));
    };
    if route.access == Access::ServerAdmin && !caller.is_admin() {
        return Err(forbidden("this is for admins of the server"));
    }
    if let Some(role) = route.access.role() {
        let name = &head.parameters["project"];
        let mut project = projects::named(db, name)?;
        if project.is_none() && route.access == Access::Push && caller.is_admin() {
            project = Some(projects::create(db, name)?);
            pass.has_created_project = true;
        }
        pass.project = Some(permitted(project, caller, role)?);
    }
    Ok(())
}

/// A page that is closing cannot wait for a preflight, so its token is in the query and no header.
fn admit_agent(app: &App, db: &mut Connection, head: &Head, pass: &mut Pass) -> Result<()> {
    #[derive(Default, Deserialize)]
    struct Query {
        token: String,
    }
    let query: Query =
        serde_html_form::from_str(head.uri.query().unwrap_or_default()).unwrap_or_default();
    let Some(reporter) = deployments::with_token(db, bearer_token(head).unwrap_or(&query.token))?
    else {
        app.limits.count_request(head.peer.to_string())?;
        let message = "the token is not that of a deployment here; instrument the sources again";
        return Err(refuse(StatusCode::UNAUTHORIZED, message));
    };
    app.limits.count_report(reporter.deployment)?;
    if let Some(origin) = head.headers.get("origin") {
        let origin = origin.to_str().unwrap_or_default();
        if !origins::is_listed(&reporter.settings.origins, origin) {
            return Err(forbidden(format!(
                "the project's settings do not list the origin {origin}"
            )));
        }
    }
    pass.reporter = Some(reporter);
    Ok(())
}

fn bearer_token(head: &Head) -> Option<&str> {
    let (scheme, token) = head.header("authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// The API takes no cookie, so no other site can call it in a browser's name.
fn identify(db: &mut Connection, route: &Route, head: &Head, pass: &mut Pass) -> Result<()> {
    if let Some(token) = bearer_token(head) {
        pass.caller = tokens::caller_with(db, token)?;
    } else if route.is_page() {
        let cookies = Cookie::split_parse(head.header("cookie").unwrap_or_default());
        if let Some(cookie) = cookies.flatten().find(|it| it.name() == sessions::COOKIE) {
            pass.caller = sessions::caller_with(db, cookie.value())?;
            pass.session = pass.caller.as_ref().map(|_| cookie.value().to_owned());
        }
    }
    Ok(())
}

fn permitted(project: Option<Project>, caller: &Caller, role: Role) -> Result<Project> {
    match project {
        Some(project) if caller.may(role, project.id) => Ok(project),
        Some(project) if caller.may(Role::Read, project.id) => {
            Err(forbidden(format!("this needs {} access", role.name())))
        }
        _ => Err(absent("project")),
    }
}

/// This also guards the form that signs in, which has no session to prove.
fn is_from_other_site(head: &Head) -> bool {
    if let Some(site) = head.header("sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    let origin = head.header("origin");
    origin.is_some_and(|it| it.split_once("://").map(|(_, host)| host) != head.header("host"))
}

/// A form that a session sends has to be one that we gave to that session.
pub fn check_proof(route: &Route, call: &Call) -> Result<()> {
    #[derive(Deserialize)]
    struct Proven {
        #[serde(default)]
        proof: String,
    }
    let needs_proof = route.method != Method::GET && route.access != Access::Open;
    let Some(secret) = call.pass.session.as_ref().filter(|_| needs_proof) else {
        return Ok(());
    };
    let proof = blake3::Hash::from_hex(call.form::<Proven>()?.proof);
    match proof.is_ok_and(|it| it == sessions::form_proof(secret)) {
        true => Ok(()),
        false => Err(forbidden("the form has expired; load its page again")),
    }
}
