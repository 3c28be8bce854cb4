//! A request as its handler gets it.

use std::collections::HashMap;
use std::net::IpAddr;

use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};
use serde::de::DeserializeOwned;

use crate::App;
use crate::accounts::Caller;
use crate::builds::listing::Listed;
use crate::database::Pooled;
use crate::live::deployments::Reporter;
use crate::live::lanes;
use crate::projects::Project;
use crate::refusal::{absent, invalid};

/// What is known before the body is read.
pub struct Head {
    pub peer: IpAddr,
    /// In milliseconds since 1970.
    pub arrived: i64,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub parameters: HashMap<String, String>,
}

/// What admission has found.
#[derive(Default)]
pub struct Pass {
    pub caller: Option<Caller>,
    /// The secret of the session, if the caller is known by one.
    pub session: Option<String>,
    pub project: Option<Project>,
    pub has_created_project: bool,
    pub reporter: Option<Reporter>,
}

pub struct Call<'a> {
    pub app: &'a App,
    pub db: Pooled,
    pub head: &'a Head,
    pub pass: &'a Pass,
    pub body: Bytes,
}

impl Head {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl<'a> Call<'a> {
    pub fn caller(&self) -> Result<&'a Caller> {
        self.pass.caller.as_ref().context("the route is open")
    }

    pub fn project(&self) -> Result<&'a Project> {
        (self.pass.project.as_ref()).context("the route has no project")
    }

    /// `None` where the route is about the whole server.
    pub fn project_id(&self) -> Option<i64> {
        self.pass.project.as_ref().map(|it| it.id)
    }

    pub fn parameter(&self, name: &str) -> Result<&'a str> {
        let value = self.head.parameters.get(name);
        Ok(value.context("the route lacks a parameter")?)
    }

    /// A parameter that is the id of what it is named after.
    pub fn id(&self, name: &str) -> Result<i64> {
        self.parameter(name)?.parse().map_err(|_| absent(name))
    }

    /// That which the path names.
    pub fn lane(&mut self) -> Result<Listed> {
        let (project, name) = (self.project()?, self.parameter("lane")?);
        lanes::named(&mut self.db, project, name)
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        let query = serde_html_form::from_str(self.head.uri.query().unwrap_or_default());
        query.map_err(|error| invalid(format!("cannot use the query: {error}")))
    }

    pub fn form<T: DeserializeOwned>(&self) -> Result<T> {
        let form = serde_html_form::from_bytes(&self.body);
        form.map_err(|error| invalid(format!("cannot use the form: {error}")))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let text = self.body.strip_prefix("\u{feff}".as_bytes());
        let json = serde_json::from_slice(text.unwrap_or(&self.body));
        json.map_err(|error| invalid(format!("cannot use the body: {error}")))
    }
}
