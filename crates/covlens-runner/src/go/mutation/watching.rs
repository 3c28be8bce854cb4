//! Starts a test program with an order, and follows its logs until there is an ending.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::Outcome;
use tempfile::TempDir;

use super::orders::Order;
use super::programs::Program;
use crate::protocol::{self, Message, RUN_VARIABLE, Tail};
use crate::trials::confined::{BETWEEN_POLLS, Confined, State};
use crate::trials::{Limit, Venue};
use crate::{Observed, ProbedFile, Purpose};

const SET_UP_STEPS_VARIABLE: &str = "COVLENS_SET_UP_STEPS";
/// Go takes steps so quickly that a loop which is merely long gets this much more time.
const GRACE: Duration = Duration::from_millis(40);
const PANIC: &str = "panic: ";
const DEADLOCK: &str = "fatal error: all goroutines are asleep";

pub enum Stop {
    /// With the last words, if its status was not 0.
    Exited(Option<String>),
    /// The id and message of a test whose failure counts.
    Failed(String, String),
    Exceeded(Limit),
    Interrupted,
}

/// What the runtime has said so far.
#[derive(Default)]
pub struct Progress {
    /// The id of the test in each context.
    pub ids: HashMap<String, String>,
    /// The contexts without a result, each with its rank: how many tests had begun before.
    unfinished: HashMap<String, usize>,
    /// The context that is running, if one is.
    current: Option<String>,
    pub outcomes: HashMap<String, Outcome>,
    /// Lines such as `steps CONTEXT OWN OTHER` and `writes CONTEXT`, from a survey.
    pub notes: Vec<String>,
}

pub struct Run {
    pub stop: Stop,
    pub progress: Progress,
    pub output: String,
    folder: TempDir,
}

impl Run {
    pub fn of(venue: Venue, program: &Program, order: &Order) -> Result<Self> {
        let folder = TempDir::new_in(venue.scratch_folder)?;
        protocol::write_manifest(&venue.job(folder.path(), &[], Purpose::Switched))?;
        fs::write(folder.path().join("order"), &order.text)?;
        // A test that is killed leaves its files behind, and trials must not meet in a fixed name.
        let temporary = TempDir::with_prefix("")?;
        let mut command = program.command();
        command.env(RUN_VARIABLE, folder.path());
        command.envs(["TMPDIR", "GOTMPDIR"].map(|name| (name, temporary.path())));
        command.env(SET_UP_STEPS_VARIABLE, order.set_up_steps.to_string());
        let mut command = Confined::start(&command, folder.path(), venue.is_stopping)?;
        command.has_mutant = order.has_mutant;

        let mut watch = Watch {
            order,
            progress: Progress::default(),
            time_limits: BTreeSet::new(),
            deadline: Instant::now() + order.set_up_limit,
            is_past_steps: false,
            logs: Tail::default(),
        };
        let stop = watch.follow(&mut command, folder.path())?;
        let output = match stop {
            Stop::Failed(..) | Stop::Exited(Some(_)) => command.output(),
            _ => String::new(),
        };
        drop(command);
        let is_deadlocked = matches!(stop, Stop::Exited(_)) && output.contains(DEADLOCK);
        Ok(Self {
            stop: if is_deadlocked {
                Stop::Exceeded(Limit::Time)
            } else {
                stop
            },
            progress: watch.progress,
            output,
            folder,
        })
    }

    /// A survey's tests, whose hits are the mutants that would have made a difference.
    pub fn gather(&self, venue: Venue, mutant_count: u32) -> Result<Observed> {
        let mutants = [ProbedFile {
            path: "mutants"
                .to_owned()
                .try_into()
                .map_err(anyhow::Error::msg)?,
            language: String::new(),
            slots: 0..mutant_count,
            size: 0,
            checksum: 0,
            code: String::new(),
        }];
        let job = venue.job(self.folder.path(), &mutants, Purpose::Switched);
        protocol::gather(&job)
    }
}

impl Progress {
    /// The id of the test that was running at the end.
    pub fn last_test(&self) -> Option<&str> {
        let current = self
            .current
            .iter()
            .find(|it| self.unfinished.contains_key(*it));
        let newest = self.unfinished.keys().max_by_key(|&it| self.unfinished[it]);
        Some(&self.ids[current.or(newest)?])
    }
}

struct Watch<'a> {
    order: &'a Order<'a>,
    progress: Progress,
    /// Those of the unfinished tests, each with its rank.
    time_limits: BTreeSet<(Duration, usize)>,
    deadline: Instant,
    is_past_steps: bool,
    logs: Tail,
}

impl Watch<'_> {
    fn follow(&mut self, command: &mut Confined, folder: &Path) -> Result<Stop> {
        loop {
            let state = command.state(self.deadline)?;
            let text = self.logs.read_on(folder)?;
            if let Some(failure) = text.split('\n').find_map(|line| self.take(line)) {
                return Ok(failure);
            }
            return Ok(match state {
                State::Exceeded(Limit::Time) if Instant::now() < self.deadline => continue,
                State::Exceeded(Limit::Time) if self.is_past_steps => Stop::Exceeded(Limit::Steps),
                State::Exceeded(limit) => Stop::Exceeded(limit),
                State::Exited(status) => {
                    Stop::Exited((status != 0).then(|| command.last_words(status)))
                }
                State::Interrupted => Stop::Interrupted,
                State::Running => {
                    thread::sleep(BETWEEN_POLLS);
                    continue;
                }
            });
        }
    }

    /// Returns a failure that counts.
    fn take(&mut self, line: &str) -> Option<Stop> {
        let progress = &mut self.progress;
        match Message::parse(line)? {
            Message::Test { context, id, .. } => {
                let rank = progress.ids.len();
                self.time_limits.insert((self.order.time_limit(&id), rank));
                progress.ids.insert(context.to_owned(), id);
                progress.unfinished.insert(context.to_owned(), rank);
                self.renew_limits();
            }
            Message::Enter { context } if progress.ids.contains_key(context) => {
                progress.current = Some(context.to_owned());
            }
            Message::Result {
                context,
                outcome,
                message,
                ..
            } => {
                let id = progress.ids.get(context)?.clone();
                if let Some(rank) = progress.unfinished.remove(context) {
                    self.time_limits.remove(&(self.order.time_limit(&id), rank));
                }
                let known = progress.outcomes.entry(id.clone()).or_insert(outcome);
                *known = outcome.max(*known);
                self.renew_limits();
                let has_failed = self.order.is_failure(&id, outcome);
                // The planned tests after it will never run.
                let ends_program = self.order.has_mutant && message.starts_with(PANIC);
                let culprit = (self.order.planned_as(&id)).or(ends_program.then_some(&id));
                let culprit = culprit.filter(|_| has_failed);
                return culprit.map(|it| Stop::Failed(it.to_owned(), message));
            }
            Message::Note(note) if note == "endless" => {
                self.is_past_steps = true;
                self.deadline = self.deadline.min(Instant::now() + GRACE);
            }
            Message::Note(note) => progress.notes.push(note),
            _ => {}
        }
        None
    }

    /// Any test that has begun may be the next to run, since parallel ones take turns.
    fn renew_limits(&mut self) {
        let longest = self.time_limits.last().map(|&(limit, _)| limit);
        self.deadline = Instant::now() + longest.unwrap_or(self.order.set_up_limit);
        self.is_past_steps = false;
    }
}
