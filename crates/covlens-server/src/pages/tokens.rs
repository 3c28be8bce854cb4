//! The tokens of a project or of the server, as a section of its page.

use anyhow::Result;
use askama::Template;
use axum::response::Response;

use super::{link, post, proof, show};
use crate::accounts::tokens::{self, Token};
use crate::http::call::Call;
use crate::http::replies::see_other;
use crate::http::routes::{Access, Route};

#[derive(Template)]
#[template(path = "tokens.html")]
pub struct Section {
    proof: String,
    page: String,
    tokens: Vec<Token>,
}

#[derive(Template)]
#[template(path = "new_token.html")]
struct Revelation {
    token: String,
}

pub fn routes() -> Vec<Route> {
    let of_project = "/projects/{project}/settings/tokens/{token}/revoke";
    vec![
        post("/admin/tokens", Access::ServerAdmin, create),
        post("/admin/tokens/{token}/revoke", Access::ServerAdmin, revoke),
        post("/projects/{project}/settings/tokens", Access::Admin, create),
        post(of_project, Access::Admin, revoke),
    ]
}

pub fn section(call: &mut Call) -> Result<Section> {
    let project = call.project_id();
    Ok(Section {
        proof: proof(call),
        page: page(call),
        tokens: tokens::list(&mut call.db, project)?,
    })
}

fn page(call: &Call) -> String {
    let project = call.pass.project.as_ref();
    project.map_or("/admin".to_owned(), |it| it.page() + "/settings")
}

fn create(call: &mut Call) -> Result<Response> {
    let (project, asked) = (call.project_id(), call.form()?);
    let token = tokens::create(&mut call.db, project, &asked)?.token;
    let trail = [link("Back to the tokens", page(call) + "#tokens")];
    show(call, "New token", &trail, &Revelation { token })
}

fn revoke(call: &mut Call) -> Result<Response> {
    let (project, id) = (call.project_id(), call.id("token")?);
    tokens::revoke(&mut call.db, project, id)?;
    see_other(&(page(call) + "#tokens"))
}
