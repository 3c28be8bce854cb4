//! Live coverage: lanes, what is deployed in them, and what that reaches.

pub mod cases;
pub mod deploying;
pub mod deployments;
pub mod gathering;
pub mod intake;
pub mod lanes;
pub mod origins;
pub mod pulling;
pub mod reports;
mod viewpoint;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use crate::App;
use crate::telemetry::log;

const BETWEEN_CHORES: Duration = Duration::from_secs(1);
/// A chore rests at least this many times as long as it works.
const REST_PER_WORK: u32 = 4;

/// They have threads of their own, so that neither a large lane nor a dead service holds up requests.
pub fn start_chores(app: &Arc<App>) {
    let mut pullers = pulling::Pullers::default();
    repeat(app, "pulling", move |app| pullers.follow_the_list(app));
    repeat(app, "summarising", |app| {
        lanes::summarise_changed(&mut *app.database.connection()?)
    });
}

fn repeat(
    app: &Arc<App>,
    event: &'static str,
    mut chore: impl FnMut(&Arc<App>) -> Result<()> + Send + 'static,
) {
    let app = Arc::clone(app);
    thread::spawn(move || {
        loop {
            let started = Instant::now();
            if let Err(error) = chore(&app) {
                log("error", event, json!({ "error": format!("{error:#}") }));
            }
            thread::sleep(BETWEEN_CHORES.max(started.elapsed() * REST_PER_WORK));
        }
    });
}
