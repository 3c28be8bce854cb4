//! Hands a running command's hits to the server, on a thread that nothing waits for.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Error, Result};
use covlens_client::agent::{Agent, Revoked};
use covlens_model::{Slice, unix_milliseconds};
use covlens_runner::Audience;

use super::backlog::Backlog;
use super::{Deployment, LiveOptions};
use crate::Project;
use crate::draft::Draft;

const BETWEEN_REPORTS: Duration = Duration::from_millis(400);
const AFTER_FAILURE: Duration = Duration::from_secs(2);
/// An idle service reports too, so that the server sees it, and their clocks stay compared.
const ROUNDS_BETWEEN_HEARTBEATS: u32 = 12;
const WAIT_AT_END: Duration = Duration::from_secs(15);

pub struct Reporter {
    backlog: Arc<Mutex<Backlog>>,
    /// Dropping it asks for the last report.
    ending: Sender<()>,
    last_outcome: Mutex<Receiver<Result<()>>>,
    tell: fn(&str),
}

struct Courier {
    project: Project,
    options: Arc<LiveOptions>,
    deployment: Deployment,
    backlog: Arc<Mutex<Backlog>>,
    tell: fn(&str),
    agent: Option<Agent>,
    idle_rounds: u32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reporter {
    /// `tell` gets what the user should know while the command runs.
    pub fn start(
        project: &Project,
        draft: &Draft,
        options: &Arc<LiveOptions>,
        tell: fn(&str),
    ) -> Result<Self> {
        let backlog = Arc::default();
        let mut courier = Courier {
            deployment: Deployment::of(project, draft, options)?,
            project: Project::at(&project.root)?,
            options: Arc::clone(options),
            backlog: Arc::clone(&backlog),
            tell,
            agent: None,
            idle_rounds: 0,
        };
        // A service may run for weeks before the end, when warnings are usually told.
        for warning in project.take_warnings() {
            tell(&warning);
        }
        let (ending, has_ended) = mpsc::channel();
        let (outcome, last_outcome) = mpsc::channel();
        thread::spawn(move || outcome.send(courier.work_until(&has_ended)));
        Ok(Self {
            backlog,
            ending,
            last_outcome: Mutex::new(last_outcome),
            tell,
        })
    }

    /// Returns a warning if some hits have not arrived.
    pub fn finish(self) -> Option<String> {
        drop(self.ending);
        let cause = match lock(&self.last_outcome).recv_timeout(WAIT_AT_END) {
            Ok(outcome) => format!("{:#}", outcome.err()?),
            Err(_) => "it does not answer".to_owned(),
        };
        Some(format!(
            "the server lacks the last hits, which only the local record has: {cause}"
        ))
    }
}

impl Audience for Reporter {
    fn hear(&self, slice: Slice) {
        lock(&self.backlog).add([slice]);
    }

    fn warn(&self, text: &str) {
        (self.tell)(text);
    }
}

impl Courier {
    fn work_until(&mut self, has_ended: &Receiver<()>) -> Result<()> {
        let mut was_failing = false;
        loop {
            let outcome = self.report_until(unix_milliseconds());
            match (&outcome, was_failing) {
                (Err(error), false) => {
                    (self.tell)(&format!("cannot report, and will try again: {error:#}"))
                }
                (Ok(()), true) => (self.tell)("the server takes hits again"),
                _ => {}
            }
            was_failing = outcome.is_err();
            let pause = if was_failing {
                AFTER_FAILURE
            } else {
                BETWEEN_REPORTS
            };
            if has_ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                return self.report_until(i64::MAX);
            }
        }
    }

    fn report_until(&mut self, time: i64) -> Result<()> {
        let agent = match &mut self.agent {
            Some(agent) => agent,
            none => {
                let deployed = self.deployment.register(&self.project, &self.options)?;
                let address = self.options.server.address();
                (self.tell)(&format!("reporting live to {address}{}", deployed.page));
                none.insert(Agent::greeting(address, &deployed.token)?)
            }
        };
        let slices = lock(&self.backlog).take_until(time);
        self.idle_rounds += 1;
        if slices.is_empty() && self.idle_rounds < ROUNDS_BETWEEN_HEARTBEATS {
            return Ok(());
        }
        let outcome = agent.report(&slices);
        match &outcome {
            Ok(()) => self.idle_rounds = 0,
            Err(_) => lock(&self.backlog).add(slices),
        }
        // The lane was deleted, or the server has another database.
        if outcome.as_ref().is_err_and(Error::is::<Revoked>) {
            self.agent = None;
        }
        outcome
    }
}
