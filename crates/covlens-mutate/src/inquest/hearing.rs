//! Finds what one mutant does to its tests.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_analysis::suspects::{Effect, Shift};
use covlens_model::{Outcome, TestName};
use covlens_runner::trials::Ending;

use super::lineups::Lineup;
use crate::Candidate;
use crate::command::{Command, Numbered, Stage};
use crate::roster::Seat;
use crate::staging::Staged;

/// No run of the whole suite starts once those have taken this part of the budget.
const SHARE_FOR_WHOLE_RUNS: u32 = 4;

/// How a failing test ends with no mutant on.
#[derive(Clone)]
enum Usual {
    Fails(String),
    /// Its message holds something random, or the time.
    FailsVariously(String),
    Passes,
    Unknown,
}

type Failures = HashMap<(Stage, Seat), Arc<OnceLock<Usual>>>;

pub struct Hearing<'a> {
    staged: Staged<'a>,
    suite: Option<&'a str>,
    budget: Duration,
    failures: Mutex<Failures>,
    spent_on_whole_runs: Mutex<Duration>,
}

impl<'a> Hearing<'a> {
    pub fn new(staged: Staged<'a>, suite: Option<&'a str>, budget: Duration) -> Self {
        Self {
            staged,
            suite,
            budget,
            failures: Mutex::default(),
            spent_on_whole_runs: Mutex::default(),
        }
    }

    pub fn is_switchable(&self, number: u32) -> bool {
        let mut commands = self.staged.commands.iter();
        commands.any(|it| it.abilities().switchable.contains(&number))
    }

    pub fn is_over(&self) -> bool {
        self.staged.commands.iter().any(Command::is_stopping)
    }

    fn command_of(&self, seat: Seat) -> &Command<'_> {
        &self.staged.commands[self.staged.roster.members[seat].command]
    }

    fn stage_for(&self, number: u32, seat: Seat) -> Stage {
        let command = self.command_of(seat);
        match command.abilities().switchable.contains(&number) {
            true => command.stage_for(seat),
            false => Stage::Cold,
        }
    }

    /// Whether the survey has shown that the mutant changes nothing for this test.
    fn is_immune(&self, (number, candidate): Numbered, seat: Seat) -> bool {
        let sees_all =
            !candidate.exposure.is_shared || self.command_of(seat).abilities().sees_shared_work;
        let surveyed = self.staged.roster.members[seat].surveyed.get();
        let infected_by = surveyed.and_then(|it| it.infected_by.as_ref());
        sees_all
            && self.stage_for(number, seat) == Stage::Warm
            && infected_by.is_some_and(|it| !it.contains(&number))
    }

    /// `None` if no test could tell anything.
    pub fn effect(&self, mutant: Numbered, lineup: &Lineup) -> Result<Option<Effect>> {
        let roster = self.staged.roster;
        let mut commands = self.staged.commands.iter();
        if commands.any(|it| it.abilities().rejected.contains_key(&mutant.0)) {
            return Ok(None);
        }
        let mut shifts = Vec::new();
        for group in &lineup.failing {
            for seat in roster.seats(group.iter().copied()) {
                let shift = self.shift(mutant, seat)?;
                shifts.extend(shift.map(|it| (roster.members[seat].name.clone(), it)));
                // It would wreck the others too.
                if shift == Some(Shift::Replaced) {
                    break;
                }
            }
        }
        let is_promising = shifts.iter().any(|(_, shift)| shift.is_promising());
        let does_harm = is_promising && self.does_harm(mutant, &lineup.passing)?;
        if shifts.is_empty() || self.is_over() {
            return Ok(None);
        }
        let mends_all = shifts.iter().all(|(_, shift)| *shift == Shift::Passed);
        Ok(Some(Effect {
            mutant: mutant.1.mutant.clone(),
            is_fix: lineup.may_fix && mends_all && !does_harm && self.is_fix(mutant.1)?,
            shifts,
            does_harm,
        }))
    }

    fn shift(&self, mutant: Numbered, seat: Seat) -> Result<Option<Shift>> {
        let stage = self.stage_for(mutant.0, seat);
        let (before, is_steady) = match self.usual(stage, seat)? {
            Usual::Fails(message) => (message, true),
            Usual::FailsVariously(message) => (message, false),
            Usual::Passes | Usual::Unknown => return Ok(None),
        };
        if self.is_immune(mutant, seat) {
            return Ok(Some(Shift::Same));
        }
        Ok(
            match self.command_of(seat).run(stage, Some(mutant), &[seat])? {
                Ending::Passed => Some(Shift::Passed),
                Ending::Failed { message, .. } => {
                    match Shift::between(&before, &self.steady(&message)) {
                        Shift::Altered(_) if !is_steady => Some(Shift::Same),
                        shift => Some(shift),
                    }
                }
                Ending::Exceeded { .. } => Some(Shift::Replaced),
                Ending::Incomplete(_)
                | Ending::DidNotCompile(_)
                | Ending::Unfit(_)
                | Ending::Interrupted => None,
            },
        )
    }

    fn usual(&self, stage: Stage, seat: Seat) -> Result<Usual> {
        let mut failures = self.failures.lock().expect("no panic under this lock");
        let known = Arc::clone(failures.entry((stage, seat)).or_default());
        drop(failures);
        let mut trouble = Ok(());
        let usual = known.get_or_init(|| {
            self.control(stage, seat).unwrap_or_else(|error| {
                trouble = Err(error);
                Usual::Unknown
            })
        });
        trouble.map(|()| usual.clone())
    }

    fn control(&self, stage: Stage, seat: Seat) -> Result<Usual> {
        let command = self.command_of(seat);
        let run = || match stage {
            Stage::Warm => command.run(stage, None, &[seat]),
            Stage::Cold => command.timed_control(Some(&[seat])),
        };
        // An error may have come before the test began, in the record too.
        let has_begun = command.roster.members[seat].recorded == Outcome::Failed;
        Ok(match (run()?, run()?) {
            (Ending::Passed, _) | (_, Ending::Passed) => Usual::Passes,
            (Ending::Failed { test: None, .. }, _) if has_begun => Usual::Unknown,
            (
                Ending::Failed { message: first, .. },
                Ending::Failed {
                    message: second, ..
                },
            ) => match self.steady(&first) == self.steady(&second) {
                true => Usual::Fails(self.steady(&first)),
                false => Usual::FailsVariously(self.steady(&first)),
            },
            _ => Usual::Unknown,
        })
    }

    /// Without addresses and temporary paths, which differ from one worker to the next.
    fn steady(&self, message: &str) -> String {
        let folders = [
            env::temp_dir(),
            self.staged.commands[0].venue.scratch_folder.to_owned(),
        ];
        let marks = folders.map(|it| it.to_string_lossy().into_owned());
        let is_steady =
            |word: &&str| !word.contains("0x") && !marks.iter().any(|it| word.contains(it));
        message
            .split_inclusive([' ', '\n'])
            .filter(is_steady)
            .collect()
    }

    fn does_harm(&self, mutant: Numbered, passing: &[u32]) -> Result<bool> {
        let roster = self.staged.roster;
        let mut seats = Vec::from_iter(roster.seats(passing.iter().copied()));
        seats.retain(|&seat| {
            let surveyed = roster.members[seat].surveyed.get();
            !surveyed.is_some_and(|it| it.outcome.is_bad()) && !self.is_immune(mutant, seat)
        });
        let way_of = |seat: Seat| (self.command_of(seat).index, self.stage_for(mutant.0, seat));
        for batch in seats.chunk_by(|&a, &b| way_of(a) == way_of(b)) {
            let stage = self.stage_for(mutant.0, batch[0]);
            let ending = self.command_of(batch[0]).run(stage, Some(mutant), batch)?;
            if matches!(ending, Ending::Failed { .. } | Ending::Exceeded { .. }) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether every command passes on the edited file. False also if there is no time to see.
    fn is_fix(&self, candidate: &Candidate) -> Result<bool> {
        let spent = || {
            self.spent_on_whole_runs
                .lock()
                .expect("no panic under this lock")
        };
        let is_in_question = |command: &&Command| self.suite.is_none_or(|it| it == command.name);
        let commands = Vec::from_iter(self.staged.commands.iter().filter(is_in_question));
        let all_tests: Duration = commands.iter().map(|it| it.duration(None)).sum();
        let mut so_far = spent();
        if *so_far > self.budget / SHARE_FOR_WHOLE_RUNS {
            return Ok(false);
        }
        *so_far += all_tests;
        drop(so_far);

        let start = Instant::now();
        let mut passes = !commands.is_empty();
        for command in commands {
            passes = passes
                && command.run_cold_within(self.budget, Some(candidate), None)? == Ending::Passed;
        }
        *spent() += start.elapsed().saturating_sub(all_tests);
        Ok(passes)
    }

    pub fn unsteady(&self) -> Vec<TestName> {
        self.tests_that(|usual| matches!(usual, Usual::Passes))
    }

    pub fn unrunnable(&self) -> Vec<TestName> {
        self.tests_that(|usual| matches!(usual, Usual::Unknown))
    }

    fn tests_that(&self, is_wanted: impl Fn(&Usual) -> bool) -> Vec<TestName> {
        let failures = self.failures.lock().expect("no panic under this lock");
        let wanted = (failures.iter()).filter(|(_, usual)| usual.get().is_some_and(&is_wanted));
        let seats: BTreeSet<Seat> = wanted.map(|(&(_, seat), _)| seat).collect();
        let members = &self.staged.roster.members;
        seats
            .into_iter()
            .map(|it| members[it].name.clone())
            .collect()
    }
}
