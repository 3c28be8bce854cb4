//! Rust's warm stage. The test programs are built once, with switches, and started for each trial.

mod findings;
mod programs;
mod trial;

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::ProjectPath;
use tempfile::TempDir;

pub use findings::Findings;
pub use programs::Program;

use super::code::Code;
use super::{NAME, cargo};
use crate::launch::Launch;
use crate::trials::confined::{Confined, State};
use crate::trials::{Ending, PlannedTest, Survey, Trial, Venue, WarmStage};
use crate::{ProbedFile, Purpose};
use trial::{Share, Task};

/// About a fifth of a second. A loop that a mutant has only made longer should still get to its end.
const SPARE_STEPS: u64 = 20_000_000;

pub struct Stage<'a> {
    venue: Venue<'a>,
    files: &'a [ProbedFile],
    mutants: Vec<(&'a ProjectPath, u32)>,
    build: Mutex<Option<Arc<Build>>>,
}

struct Build {
    programs: Vec<Program>,
    findings: Findings,
    /// They hold the programs.
    _folder: TempDir,
    _lane: Vec<File>,
}

impl<'a> Stage<'a> {
    /// `None` if there is nothing to switch, or if the command may do more than run Cargo's tests.
    pub fn new(venue: Venue<'a>, files: &'a [ProbedFile]) -> Result<Option<Self>> {
        let mut mutants = Vec::new();
        for file in files.iter().filter(|it| it.is_probed_in(NAME)) {
            let text = Code::read(file, venue.cache_folder)?.text(&BTreeSet::new());
            mutants.extend(text.switches.iter().map(|it| (&file.path, it.mutant)));
        }
        let is_of_use = !mutants.is_empty() && cargo::only_runs_tests(venue.command);
        Ok(is_of_use.then(|| Self {
            venue,
            files,
            mutants,
            build: Mutex::default(),
        }))
    }

    fn build(&self, time_limit: Duration) -> Result<Arc<Build>> {
        let mut known = self.build.lock().expect("no panic under this lock");
        if let Some(build) = &*known {
            return Ok(build.clone());
        }
        let folder = TempDir::new_in(self.venue.scratch_folder)?;
        let job = self.venue.job(folder.path(), self.files, Purpose::Switched);
        let launch = Launch::prepare(&job)?;
        let mut command =
            Confined::start(&launch.process(), folder.path(), self.venue.is_stopping)?;
        let descriptions = match command.wait(Instant::now() + time_limit)? {
            State::Exited(_) => Program::descriptions_in(folder.path())?,
            _ => Vec::new(),
        };
        let build = Build {
            programs: descriptions
                .iter()
                .map(|it| Program::read(it))
                .collect::<Result<_, _>>()?,
            findings: Findings::read(folder.path())?,
            _lane: launch.into_locks(),
            _folder: folder,
        };
        Ok(known.insert(Arc::new(build)).clone())
    }
}

impl Build {
    /// In the order of their first tests.
    fn shares<'s>(&'s self, tests: &'s [PlannedTest]) -> Vec<Share<'s>> {
        let shares = self.programs.iter().filter_map(|program| {
            let is_its_own = |test: &PlannedTest| program.tests.contains(&test.id);
            let first = tests.iter().position(is_its_own)?;
            let tests = tests.iter().filter(|it| is_its_own(it)).collect();
            Some((first, Share { program, tests }))
        });
        let mut shares: Vec<_> = shares.collect();
        shares.sort_by_key(|(first, _)| *first);
        shares.into_iter().map(|(_, share)| share).collect()
    }
}

impl WarmStage for Stage<'_> {
    fn survey(&self, tests: &[PlannedTest], set_up_limit: Duration) -> Result<Survey> {
        let build = self.build(set_up_limit)?;
        let findings = &build.findings;
        let fixed = self.mutants.iter().filter(|(path, mutant)| {
            !findings.built.contains(mutant)
                || findings.fixed.contains(mutant)
                || findings.unswitched.contains(path)
        });
        let mut survey = Survey {
            fixed: fixed.map(|(_, mutant)| *mutant).collect(),
            rejected: findings.rejected.clone().into_iter().collect(),
            spare_steps: Some(SPARE_STEPS),
            ..Survey::default()
        };
        for share in build.shares(tests) {
            let run = share.run(self.venue, Task::Survey, set_up_limit)?;
            for (id, mut surveyed) in share.surveyed(&run) {
                if let Some(namesake) = survey.tests.get(&id) {
                    surveyed.outcome = surveyed.outcome.max(namesake.outcome);
                    surveyed.duration += namesake.duration;
                    surveyed.steps = surveyed.steps.max(namesake.steps);
                    surveyed.is_solitary |= namesake.is_solitary;
                }
                survey.tests.insert(id, surveyed);
            }
        }
        Ok(survey)
    }

    fn run(&self, trial: &Trial) -> Result<Ending> {
        let build = self.build(trial.set_up_limit)?;
        let task = trial.mutant.map_or(Task::Control, Task::Try);
        for share in build.shares(trial.tests) {
            match share.ending(&share.run(self.venue, task, trial.set_up_limit)?) {
                Ending::Passed => {}
                ending => return Ok(ending),
            }
        }
        Ok(Ending::Passed)
    }
}
