use anyhow::Result;
use axum::http::Method;
use axum::response::Response;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::route;
use crate::accounts::Role;
use crate::accounts::people::{self, Member, Person, PersonRequest};
use crate::accounts::tokens::{self, NewToken, Token, TokenRequest};
use crate::http::call::Call;
use crate::http::replies::{json, no_content};
use crate::http::routes::{Access, Route};

const PERSON: &str = "/api/v1/people/{person}";
const MEMBERS: &str = "/api/v1/projects/{project}/members";
const MEMBER: &str = "/api/v1/projects/{project}/members/{person}";

#[derive(Serialize, JsonSchema)]
struct Tokens {
    tokens: Vec<Token>,
}

#[derive(Serialize, JsonSchema)]
struct People {
    people: Vec<Person>,
}

#[derive(Serialize, JsonSchema)]
struct Members {
    members: Vec<Member>,
}

#[derive(Deserialize, JsonSchema)]
struct Membership {
    role: Role,
}

pub fn routes() -> Vec<Route> {
    let mut routes = vec![
        route(
            Method::GET,
            "/api/v1/people",
            Access::ServerAdmin,
            list_people,
        )
        .does("List the people who can sign in")
        .gives::<People>(),
        route(Method::PUT, PERSON, Access::ServerAdmin, save_person)
            .does("Add or change a person")
            .takes::<PersonRequest>(),
        route(Method::DELETE, PERSON, Access::ServerAdmin, remove_person).does("Remove a person"),
        route(Method::GET, MEMBERS, Access::Admin, list_members)
            .does("List a project's members")
            .gives::<Members>(),
        route(Method::PUT, MEMBER, Access::Admin, set_member)
            .does("Give a person a role in the project")
            .takes::<Membership>(),
        route(Method::DELETE, MEMBER, Access::Admin, remove_member).does("Take that role away"),
    ];
    routes.extend(token_routes(
        ("/api/v1/tokens", "/api/v1/tokens/{token}"),
        Access::ServerAdmin,
    ));
    routes.extend(token_routes(
        (
            "/api/v1/projects/{project}/tokens",
            "/api/v1/projects/{project}/tokens/{token}",
        ),
        Access::Admin,
    ));
    routes
}

fn token_routes((all, one): (&'static str, &'static str), access: Access) -> [Route; 3] {
    [
        route(Method::GET, all, access, list_tokens)
            .does("List the tokens for the path's project, or else those for all projects")
            .gives::<Tokens>(),
        route(Method::POST, all, access, create_token)
            .does("Create a token for the path's project, or else for all projects")
            .takes::<TokenRequest>()
            .gives::<NewToken>(),
        route(Method::DELETE, one, access, revoke_token).does("Revoke a token by its id"),
    ]
}

fn list_tokens(call: &mut Call) -> Result<Response> {
    let project = call.project_id();
    let tokens = tokens::list(&mut call.db, project)?;
    json(&Tokens { tokens })
}

fn create_token(call: &mut Call) -> Result<Response> {
    let (project, asked) = (call.project_id(), call.json()?);
    json(&tokens::create(&mut call.db, project, &asked)?)
}

fn revoke_token(call: &mut Call) -> Result<Response> {
    let (project, id) = (call.project_id(), call.id("token")?);
    tokens::revoke(&mut call.db, project, id)?;
    no_content()
}

fn list_people(call: &mut Call) -> Result<Response> {
    let people = people::list(&mut call.db)?;
    json(&People { people })
}

fn save_person(call: &mut Call) -> Result<Response> {
    let (name, asked) = (call.parameter("person")?, call.json()?);
    people::save(&mut call.db, name, &asked)?;
    no_content()
}

fn remove_person(call: &mut Call) -> Result<Response> {
    let name = call.parameter("person")?;
    people::remove(&mut call.db, name)?;
    no_content()
}

fn list_members(call: &mut Call) -> Result<Response> {
    let project = call.project()?;
    let members = people::members(&mut call.db, project.id)?;
    json(&Members { members })
}

fn set_member(call: &mut Call) -> Result<Response> {
    set_role(call, Some(call.json::<Membership>()?.role))
}

fn remove_member(call: &mut Call) -> Result<Response> {
    set_role(call, None)
}

fn set_role(call: &mut Call, role: Option<Role>) -> Result<Response> {
    let (project, name) = (call.project()?, call.parameter("person")?);
    people::set_role(&mut call.db, project.id, name, role)?;
    no_content()
}
