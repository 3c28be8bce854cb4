//! Finds what a program offers to other services, and what it asks of them.

mod grpc;
mod paths;
mod plugins;
mod requests;
mod routers;
mod routes;
mod texts;

use covlens_model::graph::{Address, Request, Unresolved};
use rustc_hash::FxHashSet;

pub use grpc::is_same_method;
pub use paths::{of_route, segments};

use crate::flow::{Flow, Site, SiteId};
use crate::program::FunctionId;
use texts::Texts;

#[derive(Default)]
pub struct Apis {
    pub entries: Vec<Entry>,
    pub requests: Vec<Request>,
    pub unresolved: Vec<Unresolved>,
    /// The functions that these are given are called from outside, and not by who registers them.
    pub registrations: FxHashSet<SiteId>,
}

/// An entry point whose service is yet to be named.
pub struct Entry {
    pub address: Address,
    pub function: FunctionId,
    pub guards: Vec<FunctionId>,
    pub places: Vec<(u32, [u32; 2])>,
    /// The file that makes its server. `None` if its router is mounted on none.
    pub server: Option<u32>,
}

pub fn find(flow: &Flow) -> Apis {
    let (mut apis, texts) = (Apis::default(), Texts::new(flow));
    routes::find(flow, &texts, &mut apis);
    requests::find(flow, &texts, &mut apis);
    grpc::find(flow, &texts, &mut apis);
    apis.requests.sort();
    apis.requests.dedup();
    apis
}

impl Apis {
    fn leave_unresolved(&mut self, flow: &Flow, site: &Site, reason: &str) {
        self.unresolved.push(Unresolved {
            from: site.caller,
            line: site.call.lines[0],
            call: flow.name(site.name).to_owned(),
            reason: reason.to_owned(),
        });
    }
}

const VERBS: [&str; 9] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT",
];

pub fn verb(name: &str) -> Option<&'static str> {
    VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(name))
}
