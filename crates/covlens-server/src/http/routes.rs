//! A route says who may take it. Dispatch enforces that, so that no handler can forget to.

use anyhow::Result;
use axum::http::Method;
use axum::response::Response;

use super::call::Call;
use crate::accounts::Role;
use crate::api::openapi::Description;
use crate::{api, pages};

pub(crate) type Handler = fn(&mut Call) -> Result<Response>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Open,
    /// Any caller that is known. The handler shows only what is theirs.
    Known,
    /// This and the next two are roles in the project that the path names.
    Read,
    Write,
    Admin,
    /// As `Write`, but an admin of the server creates the project if there is none.
    Push,
    ServerAdmin,
    /// The token of a deployment, which no other route takes.
    Agent,
}

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub(crate) handler: Handler,
    /// `None` for a page, which also takes a session's cookie, and answers errors in HTML.
    pub(crate) description: Option<Description>,
}

impl Access {
    pub(crate) fn role(self) -> Option<Role> {
        match self {
            Self::Read => Some(Role::Read),
            Self::Write | Self::Push => Some(Role::Write),
            Self::Admin => Some(Role::Admin),
            Self::Open | Self::Known | Self::ServerAdmin | Self::Agent => None,
        }
    }
}

impl Route {
    pub fn is_page(&self) -> bool {
        self.description.is_none()
    }

    pub(crate) fn takes_upload(&self) -> bool {
        self.description.as_ref().is_some_and(|it| it.takes_parcel)
    }
}

pub fn routes() -> Vec<Route> {
    api::routes().into_iter().chain(pages::routes()).collect()
}
