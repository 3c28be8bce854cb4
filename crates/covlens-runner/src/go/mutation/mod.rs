//! Go's warm stage. The test programs are built once, with switches, and started for each trial.

pub mod checks;
mod orders;
pub mod programs;
mod survey;
pub mod switches;
mod watching;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;

use anyhow::Result;

use super::{flags, sources};
use crate::ProbedFile;
use crate::trials::{Ending, PlannedTest, Survey, Trial, Venue, WarmStage};
use orders::Order;
use programs::{Build, Program};
use survey::{Knowledge, lineage};
use switches::Switches;
use watching::{Run, Stop};

const NO_PANIC: &str = "no panic under this lock";
const PORT_IS_TAKEN: &str = "address already in use";

pub struct Stage<'a> {
    venue: Venue<'a>,
    files: &'a [ProbedFile],
    mutants: BTreeSet<u32>,
    built: Mutex<Option<Arc<Built>>>,
    /// Each run holds it, and one that found its port taken holds it alone.
    floor: RwLock<()>,
}

struct Built {
    build: Build,
    /// One for each of the build's programs.
    knowledge: Vec<RwLock<Knowledge>>,
}

/// A program, and its share of some tests.
struct Share<'a> {
    program: &'a Program,
    knowledge: &'a RwLock<Knowledge>,
    tests: Vec<&'a PlannedTest>,
}

impl<'a> Stage<'a> {
    /// `None` if there is nothing to switch, or if the command has its own way to start programs.
    pub fn new(venue: Venue<'a>, files: &'a [ProbedFile]) -> Result<Option<Self>> {
        let mut mutants = BTreeSet::new();
        for source in sources::lay_out(files, venue.cache_folder).0 {
            mutants.extend(Switches::read(&source.code)?.mutants());
        }
        let has_own_exec =
            (venue.command.iter()).any(|it| flags::is_named(&it.to_string_lossy(), "exec"));
        Ok((!mutants.is_empty() && !has_own_exec).then(|| Self {
            venue,
            files,
            mutants,
            built: Mutex::default(),
            floor: RwLock::default(),
        }))
    }

    fn built(&self, time_limit: Duration) -> Result<Arc<Built>> {
        let mut built = self.built.lock().expect(NO_PANIC);
        if let Some(built) = &*built {
            return Ok(built.clone());
        }
        let build = Build::run(self.venue, self.files, time_limit)?;
        let knowledge = build.programs.iter().map(|_| RwLock::default()).collect();
        Ok(built.insert(Arc::new(Built { build, knowledge })).clone())
    }

    fn start(&self, program: &Program, order: &Order) -> Result<Run> {
        let run = {
            let _among_others = self.floor.read();
            Run::of(self.venue, program, order)?
        };
        let is_in_message = matches!(&run.stop, Stop::Failed(_, it) if it.contains(PORT_IS_TAKEN));
        if !is_in_message && !run.output.contains(PORT_IS_TAKEN) {
            return Ok(run);
        }
        let _alone = self.floor.write();
        Run::of(self.venue, program, order)
    }

    /// A panic ends a program, so it is started again for the tests that are left.
    fn survey_share(&self, share: &Share, set_up_limit: Duration) -> Result<()> {
        let mutant_count = self.mutants.last().map_or(0, |it| it + 1);
        let mut waiting = share.tests.clone();
        loop {
            let order = Order::survey(&waiting, mutant_count, set_up_limit);
            let run = self.start(share.program, &order)?;
            let observed = run.gather(self.venue, mutant_count)?;
            let is_cut_short = !observed.gaps.is_empty();
            let mut knowledge = share.knowledge.write().expect(NO_PANIC);
            knowledge.learn(observed, &run.progress);
            let count_before = waiting.len();
            waiting.retain(|it| knowledge.known_lineage(&it.id).next().is_none());
            if !is_cut_short || waiting.is_empty() || waiting.len() == count_before {
                return Ok(());
            }
        }
    }

    /// A failure may be due to the rows that were left out. If so, they all run from then on.
    fn try_share(&self, share: &Share, trial: &Trial) -> Result<Ending> {
        let knowledge = || share.knowledge.read().expect(NO_PANIC);
        let order = Order::trial(trial, &share.tests, &knowledge());
        let ending = self.ending_of(share.program, &order)?;
        let culprit = match &ending {
            _ if order.tables.is_empty() => return Ok(ending),
            Ending::Passed | Ending::Interrupted => return Ok(ending),
            Ending::Failed { test, .. } | Ending::Exceeded { test, .. } => test.clone(),
            _ => None,
        };
        if order.has_mutant {
            if culprit
                .as_ref()
                .is_some_and(|it| knowledge().self_reliant.contains(it))
            {
                return Ok(ending);
            }
            let control = Trial {
                mutant: None,
                ..*trial
            };
            let control = Order::trial(&control, &share.tests, &knowledge());
            if control.tables == order.tables
                && self.ending_of(share.program, &control)? == Ending::Passed
            {
                share
                    .knowledge
                    .write()
                    .expect(NO_PANIC)
                    .self_reliant
                    .extend(culprit);
                return Ok(ending);
            }
        }
        let mut knowledge = share.knowledge.write().expect(NO_PANIC);
        for id in &order.tables {
            knowledge
                .tests
                .entry(id.clone())
                .and_modify(|it| it.needs_all_rows = true);
        }
        drop(knowledge);
        self.try_share(share, trial)
    }

    fn ending_of(&self, program: &Program, order: &Order) -> Result<Ending> {
        let Run { stop, progress, .. } = self.start(program, order)?;
        let last_test = progress.last_test();
        let test = last_test.and_then(|id| lineage(id).find_map(|it| order.planned_as(it)));
        let test = test.map(str::to_owned);
        let unrun = order
            .expected_ids()
            .find(|&it| !progress.outcomes.contains_key(it));
        // The status then says no more than that a test failed which does not count.
        let is_explained = last_test.is_none() && progress.outcomes.values().any(|it| it.is_bad());
        Ok(match (stop, unrun) {
            (Stop::Interrupted, _) => Ending::Interrupted,
            (Stop::Exceeded(limit), _) => Ending::Exceeded { test, limit },
            (Stop::Failed(id, message), _) => Ending::Failed {
                test: Some(id),
                message,
            },
            (Stop::Exited(Some(message)), _) if !is_explained => Ending::Failed { test, message },
            (Stop::Exited(_), Some(id)) => Ending::Unfit(format!("{id} did not run")),
            (Stop::Exited(_), None) => Ending::Passed,
        })
    }
}

impl Built {
    /// In the order of the tests. A command may build a package's tests more than once.
    fn shares<'s>(&'s self, root: &Path, tests: &'s [PlannedTest]) -> Vec<Share<'s>> {
        let mut folders = Vec::new();
        let mut by_folder: HashMap<&str, Vec<&PlannedTest>> = HashMap::new();
        for test in tests {
            if let Some(home) = &test.home {
                let of_folder = by_folder.entry(home.folder()).or_default();
                folders.extend(of_folder.is_empty().then_some(home.folder()));
                of_folder.push(test);
            }
        }
        let shares_in = |folder: &'s str| {
            let (path, tests) = (root.join(folder), &by_folder[folder]);
            let programs = self.build.programs.iter().zip(&self.knowledge);
            let programs = programs.filter(move |(it, _)| it.folder == path);
            programs.map(|(program, knowledge)| Share {
                program,
                knowledge,
                tests: tests.clone(),
            })
        };
        folders.into_iter().flat_map(shares_in).collect()
    }
}

impl WarmStage for Stage<'_> {
    fn survey(&self, tests: &[PlannedTest], set_up_limit: Duration) -> Result<Survey> {
        let built = self.built(set_up_limit)?;
        let findings = &built.build.findings;
        let is_fixed = |it: &u32| {
            let is_switched = findings.built.contains(it) && !findings.left_out.contains(it);
            !is_switched && !findings.rejected.contains_key(it)
        };
        let mut survey = Survey {
            fixed: self.mutants.iter().copied().filter(is_fixed).collect(),
            rejected: findings.rejected.clone().into_iter().collect(),
            sees_shared_work: true,
            ..Survey::default()
        };
        for share in built.shares(self.venue.root, tests) {
            self.survey_share(&share, set_up_limit)?;
            let knowledge = share.knowledge.read().expect(NO_PANIC);
            for test in &share.tests {
                let Some(mut surveyed) = knowledge.surveyed(&test.id) else {
                    continue;
                };
                if let Some(namesake) = survey.tests.get(&test.id) {
                    surveyed.outcome = surveyed.outcome.max(namesake.outcome);
                    surveyed.is_solitary |= namesake.is_solitary;
                    surveyed.infected_by = None;
                }
                survey.tests.insert(test.id.clone(), surveyed);
            }
        }
        Ok(survey)
    }

    fn run(&self, trial: &Trial) -> Result<Ending> {
        let built = self.built(trial.set_up_limit)?;
        for mut share in built.shares(self.venue.root, trial.tests) {
            let knowledge = share.knowledge.read().expect(NO_PANIC);
            share
                .tests
                .retain(|it| knowledge.known_lineage(&it.id).next().is_some());
            drop(knowledge);
            if !share.tests.is_empty() {
                match self.try_share(&share, trial)? {
                    Ending::Passed => {}
                    ending => return Ok(ending),
                }
            }
        }
        Ok(Ending::Passed)
    }
}
