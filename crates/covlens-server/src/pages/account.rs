//! Signing out, and one's own password.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use serde::Deserialize;

use super::{get, post, proof, show, signing_in};
use crate::accounts::{Identity, people};
use crate::http::call::Call;
use crate::http::routes::{Access, Route};
use crate::refusal::forbidden;

#[derive(Template)]
#[template(path = "account.html")]
struct Page<'a> {
    proof: String,
    name: &'a str,
    is_person: bool,
    has_changed: bool,
}

#[derive(Deserialize)]
struct Passwords {
    current: String,
    password: String,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/account", Access::Known, page),
        post("/account", Access::Known, change_password),
    ]
}

fn page(call: &mut Call) -> Result<Response> {
    let caller = call.caller()?;
    let page = Page {
        proof: proof(call),
        name: &caller.name,
        is_person: matches!(caller.identity, Identity::Person(_)),
        has_changed: call.head.uri.query() == Some("changed"),
    };
    show(call, "Account", &[], &page)
}

fn change_password(call: &mut Call) -> Result<Response> {
    let caller = call.caller()?;
    let Identity::Person(id) = caller.identity else {
        return Err(forbidden("a token has no password"));
    };
    let form: Passwords = call.form()?;
    call.app.limits.count_guess(&caller.name, call.head.peer)?;
    if people::with_password(&mut call.db, &caller.name, &form.current)?.is_none() {
        return Err(forbidden("the current password is wrong"));
    }
    people::set_password(&mut call.db, id, &form.password)?;
    signing_in::enter(call, caller.identity, "/account?changed")
}
