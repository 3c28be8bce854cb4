//! The server's people, its tokens for all projects, the addresses that it pulls from, and new projects.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use serde::Deserialize;

use super::{get, post, proof, show, tokens};
use crate::accounts::people::{self, Person, PersonRequest};
use crate::http::call::Call;
use crate::http::replies::see_other;
use crate::http::routes::{Access, Route};
use crate::live::pulling::{self, Address, AddressRequest};
use crate::projects;

#[derive(Template)]
#[template(path = "admin.html")]
struct Page {
    proof: String,
    people: Vec<Person>,
    tokens: tokens::Section,
    addresses: Vec<Address>,
}

#[derive(Deserialize)]
struct Form {
    name: String,
    #[serde(default)]
    password: String,
    #[serde(default)]
    is_admin: bool,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/admin", Access::ServerAdmin, page),
        post("/admin/people", Access::ServerAdmin, save_person),
        post("/admin/people/remove", Access::ServerAdmin, remove_person),
        post("/admin/projects", Access::ServerAdmin, create_project),
        post("/admin/pull-addresses", Access::ServerAdmin, allow_address),
        post(
            "/admin/pull-addresses/{address}/remove",
            Access::ServerAdmin,
            forbid_address,
        ),
    ]
}

fn page(call: &mut Call) -> Result<Response> {
    let page = Page {
        proof: proof(call),
        people: people::list(&mut call.db)?,
        tokens: tokens::section(call)?,
        addresses: pulling::list(&mut call.db)?,
    };
    show(call, "Admin", &[], &page)
}

fn save_person(call: &mut Call) -> Result<Response> {
    let form: Form = call.form()?;
    let asked = PersonRequest {
        password: Some(form.password).filter(|it| !it.is_empty()),
        is_admin: form.is_admin,
    };
    people::save(&mut call.db, &form.name, &asked)?;
    see_other("/admin")
}

fn remove_person(call: &mut Call) -> Result<Response> {
    let form: Form = call.form()?;
    people::remove(&mut call.db, &form.name)?;
    see_other("/admin")
}

fn create_project(call: &mut Call) -> Result<Response> {
    let form: Form = call.form()?;
    see_other(&(projects::create(&mut call.db, &form.name)?.page() + "/settings"))
}

fn allow_address(call: &mut Call) -> Result<Response> {
    let form: AddressRequest = call.form()?;
    pulling::allow(&mut call.db, &form.address)?;
    see_other("/admin#pull-addresses")
}

fn forbid_address(call: &mut Call) -> Result<Response> {
    let id = call.id("address")?;
    pulling::forbid(&mut call.db, id)?;
    see_other("/admin#pull-addresses")
}
