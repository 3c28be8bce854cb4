//! `covlens cpan-testers` and its section of the dashboard, against a server on loopback.

mod causes;
mod distribution;
mod fetching;
mod reading;
pub mod scripts;
mod section;
pub mod server;
pub mod testers;

use serde_json::Value;

use crate::support::Project;
use server::Server;

const MAKEFILE: &str = "WriteMakefile(NAME => 'Acme::Cart');\n";

fn cart(server: &Server) -> Project {
    Project::with(&[("Makefile.PL", MAKEFILE)]).fetching_from(server.address)
}

/// The answer about a release with these reports.
#[track_caller]
fn answer_to(runs: &[testers::Run]) -> Value {
    cart(&Server::with(runs)).json("cpan-testers")
}
