//! A warm stage whose runtime stays in the test runner's process, and takes orders through a pipe.
//! docs/protocol.md has the messages.

use std::collections::HashSet;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::Outcome;
use covlens_system::{make_pipe, wait_for_pipes};
use tempfile::TempDir;

use super::confined::{Confined, State};
use super::{Ending, Limit, PlannedTest, Survey, Surveyed, Trial, Venue, WarmStage};
use crate::launch::Launch;
use crate::protocol::{push_line, unescape};
use crate::{ProbedFile, Purpose};

const POLL_MILLISECONDS: u8 = 20;

pub struct ResidentStage<'a> {
    venue: Venue<'a>,
    files: &'a [ProbedFile],
    idle: Mutex<Vec<Worker<'a>>>,
}

impl<'a> ResidentStage<'a> {
    pub fn new(venue: Venue<'a>, files: &'a [ProbedFile]) -> Self {
        let idle = Mutex::default();
        Self { venue, files, idle }
    }

    /// Gives the order to a worker, and hears it out.
    fn carry_out(
        &self,
        order: &[&str],
        tests: &[PlannedTest],
        set_up_limit: Duration,
    ) -> Result<(Ending, Survey)> {
        let idle = self.idle.lock().expect("no panic under this lock").pop();
        let mut worker = idle.map_or_else(|| Worker::start(self.venue, self.files), Ok)?;
        worker.command.has_mutant = order.len() > 1;
        worker.queue(order, tests);
        let mut hearing = Hearing::new(tests, set_up_limit);
        let ending = worker.hear(&mut hearing)?;
        if hearing.is_done && !hearing.retires {
            worker.command.tidy_up()?;
            let mut idle = self.idle.lock().expect("no panic under this lock");
            idle.push(worker);
        }
        Ok((ending, hearing.survey))
    }
}

impl WarmStage for ResidentStage<'_> {
    fn survey(&self, tests: &[PlannedTest], set_up_limit: Duration) -> Result<Survey> {
        Ok(self.carry_out(&["survey"], tests, set_up_limit)?.1)
    }

    fn run(&self, trial: &Trial) -> Result<Ending> {
        let number = trial.mutant.map(|it| it.to_string());
        let order = match &number {
            Some(number) => vec!["try", number],
            None => vec!["control"],
        };
        Ok(self.carry_out(&order, trial.tests, trial.set_up_limit)?.0)
    }
}

/// The fields are dropped in this order: first the processes, then what they use.
struct Worker<'a> {
    command: Confined<'a>,
    orders: File,
    answers: File,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    is_ready: bool,
    _folders: Vec<TempDir>,
}

fn bytes_moved(result: std::io::Result<usize>) -> std::io::Result<usize> {
    match result {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(0),
        other => other,
    }
}

impl<'a> Worker<'a> {
    fn start(venue: Venue<'a>, files: &[ProbedFile]) -> Result<Self> {
        let folder = TempDir::new_in(venue.scratch_folder)?;
        let orders = make_pipe(&folder.path().join("orders"))?;
        let answers = make_pipe(&folder.path().join("answers"))?;
        let job = venue.job(folder.path(), files, Purpose::Switched);
        let launch = Launch::prepare(&job)?;
        let command = Confined::start(&launch.process(), folder.path(), venue.is_stopping)?;
        let mut folders = launch.into_temporary_folders();
        folders.push(folder);
        Ok(Self {
            command,
            orders,
            answers,
            unsent: Vec::new(),
            unread: Vec::new(),
            is_ready: false,
            _folders: folders,
        })
    }

    fn queue(&mut self, order: &[&str], tests: &[PlannedTest]) {
        for test in tests {
            let home = test.home.as_ref().map_or("", |it| it.as_str());
            let fields = ["test", &test.id, home, &test.step_limit.to_string()];
            push_line(&mut self.unsent, &fields.map(str::as_bytes));
        }
        let fields: Vec<&[u8]> = order.iter().map(|it| it.as_bytes()).collect();
        push_line(&mut self.unsent, &fields);
    }

    fn hear(&mut self, hearing: &mut Hearing) -> Result<Ending> {
        loop {
            let state = self.command.state(hearing.deadline)?;
            let text = self.exchange()?;
            for line in text.split_terminator('\n') {
                self.is_ready |= line == "ready";
                hearing.take(line);
            }
            if hearing.is_done {
                return Ok(hearing.conclusion());
            }
            match state {
                State::Interrupted => return Ok(Ending::Interrupted),
                State::Running => {}
                // More may be on its way, and a test's limit counts from when we hear of it.
                State::Exited(_) | State::Exceeded(Limit::Time) if !text.is_empty() => {}
                _ if !self.is_ready => {
                    return Ok(Ending::Unfit("the runner takes no orders".to_owned()));
                }
                State::Exited(status) => {
                    hearing.note_crash(self.command.last_words(status));
                    return Ok(hearing.conclusion());
                }
                State::Exceeded(limit) => {
                    hearing.note_excess(limit);
                    return Ok(hearing.conclusion());
                }
            }
        }
    }

    /// Sends what fits, waits a little for an answer, and returns the whole lines that have come.
    fn exchange(&mut self) -> Result<String> {
        let sent = bytes_moved(self.orders.write(&self.unsent))?;
        self.unsent.drain(..sent);
        let to_write = (!self.unsent.is_empty()).then_some(&self.orders);
        wait_for_pipes(&self.answers, to_write, POLL_MILLISECONDS);
        bytes_moved(self.answers.read_to_end(&mut self.unread))?;
        let last_end = self.unread.iter().rposition(|&byte| byte == b'\n');
        let lines = self.unread.drain(..last_end.map_or(0, |it| it + 1));
        Ok(String::from_utf8_lossy(lines.as_slice()).into_owned())
    }
}

/// What a worker has answered to one order.
struct Hearing<'a> {
    tests: &'a [PlannedTest],
    set_up_limit: Duration,
    deadline: Instant,
    running: Option<&'a PlannedTest>,
    infected_by: Option<HashSet<u32>>,
    is_solitary: bool,
    survey: Survey,
    /// The first thing that went wrong.
    ending: Option<Ending>,
    is_done: bool,
    retires: bool,
}

impl<'a> Hearing<'a> {
    fn new(tests: &'a [PlannedTest], set_up_limit: Duration) -> Self {
        Self {
            tests,
            set_up_limit,
            deadline: Instant::now() + set_up_limit,
            running: None,
            infected_by: None,
            is_solitary: false,
            survey: Survey::default(),
            ending: None,
            is_done: false,
            retires: false,
        }
    }

    fn take(&mut self, line: &str) {
        let fields: Vec<&str> = line.split('\t').collect();
        if self.understand(&fields).is_none() {
            self.end_with(Ending::Unfit(format!("the runtime said {line:?}")));
        }
    }

    fn understand(&mut self, fields: &[&str]) -> Option<()> {
        let numbers = |list: &str| -> Option<HashSet<u32>> {
            let words = list.split_ascii_whitespace();
            words.map(|it| it.parse().ok()).collect()
        };
        match *fields {
            ["ready" | "set-up"] => self.deadline = Instant::now() + self.set_up_limit,
            ["begin", index] => {
                let test = self.tests.get(index.parse::<usize>().ok()?)?;
                self.deadline = Instant::now() + test.time_limit;
                self.running = Some(test);
            }
            ["infected", list] => self.infected_by = Some(numbers(list)?),
            ["solitary"] => self.is_solitary = true,
            ["result", outcome, micros, steps, message] => {
                let surveyed = Surveyed {
                    outcome: Outcome::from_name(outcome)?,
                    duration: Duration::from_micros(micros.parse().ok()?),
                    steps: steps.parse().ok()?,
                    infected_by: self.infected_by.take(),
                    is_solitary: std::mem::take(&mut self.is_solitary),
                };
                self.note_result(surveyed, unescape(message))?;
            }
            ["fixed", list] => self.survey.fixed.extend(numbers(list)?),
            ["hides-build-errors"] => self.survey.hides_build_errors = true,
            ["sees-shared-work"] => self.survey.sees_shared_work = true,
            ["keeps-order"] => self.survey.keeps_order = true,
            ["spare-steps", count] => self.survey.spare_steps = Some(count.parse().ok()?),
            ["endless"] => self.note_excess(Limit::Steps),
            ["crashed", message] => self.note_crash(unescape(message)),
            ["unfit", reason] => self.end_with(Ending::Unfit(unescape(reason))),
            ["retire"] => self.retires = true,
            ["done"] => self.is_done = true,
            _ => return None,
        }
        Some(())
    }

    /// Tests that share an id count as one.
    fn note_result(&mut self, mut surveyed: Surveyed, message: String) -> Option<()> {
        if surveyed.outcome.is_bad()
            || (surveyed.outcome == Outcome::Skipped && !self.running?.may_skip)
        {
            self.note_crash(message);
        }
        let id = &self.running.take()?.id;
        if let Some(namesake) = self.survey.tests.remove(id) {
            surveyed.outcome = surveyed.outcome.max(namesake.outcome);
            surveyed.duration += namesake.duration;
            surveyed.is_solitary |= namesake.is_solitary;
            surveyed.steps += namesake.steps;
            let both = surveyed.infected_by.zip(namesake.infected_by);
            surveyed.infected_by = both.map(|(own, other)| &own | &other);
        }
        self.survey.tests.insert(id.clone(), surveyed);
        self.deadline = Instant::now() + self.set_up_limit;
        Some(())
    }

    fn note_crash(&mut self, message: String) {
        let test = self.running.map(|it| it.id.clone());
        self.end_with(Ending::Failed { test, message });
    }

    fn note_excess(&mut self, limit: Limit) {
        let test = self.running.map(|it| it.id.clone());
        self.end_with(Ending::Exceeded { test, limit });
    }

    fn end_with(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
    }

    fn conclusion(&mut self) -> Ending {
        let mut tests = self.tests.iter();
        let unrun = tests.find(|it| !self.survey.tests.contains_key(&it.id));
        let unfit = unrun.map(|it| Ending::Unfit(format!("{} did not run", it.id)));
        self.ending.take().or(unfit).unwrap_or(Ending::Passed)
    }
}
