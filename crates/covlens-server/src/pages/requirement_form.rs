//! Creating, editing and deleting a requirement.

use std::collections::BTreeSet;

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use serde::Deserialize;

use super::{get, post, proof, requirement, show};
use crate::accounts::Role;
use crate::builds::listing;
use crate::http::call::Call;
use crate::http::replies::{see_other, with_status};
use crate::http::routes::{Access, Route};
use crate::projects::{self, Project};
use crate::refusal::Refusal;
use crate::requirements::{self, Draft, DraftLink, Requirement};

const EMPTY_ROWS: usize = 3;
const BRANCHES_OFFERED_PER_PROJECT: usize = 50;

#[derive(Template)]
#[template(path = "requirement_form.html")]
struct Page<'a> {
    proof: String,
    /// The page of the one that is edited.
    edited: Option<String>,
    draft: Draft,
    projects: Vec<Project>,
    branches: BTreeSet<String>,
    problem: Option<&'a str>,
}

/// The lists have an entry for each row.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    name: String,
    description: String,
    project: Vec<String>,
    branch: Vec<String>,
    measured_on: Vec<String>,
    wants_rows: bool,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/new-requirement", Access::Known, ask),
        post("/new-requirement", Access::Known, save),
        get("/requirements/{requirement}/edit", Access::Known, ask),
        post("/requirements/{requirement}/edit", Access::Known, save),
        post("/requirements/{requirement}/delete", Access::Known, delete),
    ]
}

fn edited(call: &mut Call) -> Result<Option<Requirement>> {
    let (caller, name) = (call.caller()?, call.head.parameters.get("requirement"));
    (name.map(|it| requirements::to_change(&mut call.db, caller, it))).transpose()
}

fn ask(call: &mut Call) -> Result<Response> {
    let (caller, edited) = (call.caller()?, edited(call)?);
    let draft = edited.as_ref().map(|it| it.draft_for(caller));
    form(call, edited.as_ref(), draft.unwrap_or_default(), None)
}

fn save(call: &mut Call) -> Result<Response> {
    let (caller, edited, sent) = (call.caller()?, edited(call)?, call.form::<Form>()?);
    let rows = (sent.project.into_iter().zip(sent.branch)).zip(sent.measured_on);
    let links = rows.map(|((project, branch), measured_on)| DraftLink {
        project,
        branch,
        measured_on: Some(measured_on).filter(|it| !it.trim().is_empty()),
    });
    let draft = Draft {
        name: sent.name,
        description: sent.description,
        links: links.filter(|it| !it.branch.trim().is_empty()).collect(),
    };
    if sent.wants_rows {
        return form(call, edited.as_ref(), draft, None);
    }
    let Err(error) = requirements::save(&mut call.db, caller, edited.as_ref(), &draft) else {
        return see_other(&requirements::page_of(&draft.name));
    };
    let refusal: Refusal = error.downcast()?;
    let page = form(call, edited.as_ref(), draft, Some(&refusal.message))?;
    Ok(with_status(refusal.status, page))
}

fn delete(call: &mut Call) -> Result<Response> {
    if let Some(requirement) = edited(call)? {
        requirements::remove(&mut call.db, &requirement)?;
    }
    see_other("/requirements")
}

fn form(
    call: &mut Call,
    edited: Option<&Requirement>,
    mut draft: Draft,
    problem: Option<&str>,
) -> Result<Response> {
    let caller = call.caller()?;
    let projects = projects::open_to(&mut call.db, caller, Role::Write)?;
    let mut branches = BTreeSet::new();
    for project in &projects {
        let heads = listing::heads(&mut call.db, project)?.into_iter();
        branches.extend(
            heads
                .take(BRANCHES_OFFERED_PER_PROJECT)
                .filter_map(|it| it.branch),
        );
    }
    (draft.links).resize_with(draft.links.len() + EMPTY_ROWS, DraftLink::default);
    let page = Page {
        proof: proof(call),
        edited: edited.map(Requirement::page),
        draft,
        projects,
        branches,
        problem,
    };
    show(call, "Requirement", &requirement::trail(), &page)
}
