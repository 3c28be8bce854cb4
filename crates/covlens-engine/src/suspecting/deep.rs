//! Tries mutants of the top suspects, for as long as the budget lasts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use covlens_analysis::suspects::{Effect, Inquiry, Level, Locator, Question, Scene};
use covlens_model::{Record, Test, TestName, Verdict};
use covlens_mutate::Brief;
use covlens_store::Sources;

use crate::differences::load_texts;
use crate::mutating::excuses::Excused;
use crate::mutating::inventory::Inventory;
use crate::mutating::lock;
use crate::mutating::workshop::Workshop;
use crate::{Progress, Project};

/// For each second of the budget, so many lines are mutated at most.
const LINES_PER_SECOND: f64 = 5.0;
const FEWEST_LINES: usize = 20;
/// A mutant that makes a test slow is of little interest here.
const SLACK: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Depth {
    pub budget: Duration,
    pub jobs: usize,
}

pub struct Deep {
    pub effects: Vec<Effect>,
    /// How many mutants the top suspects have.
    pub planned: usize,
    pub was_cut_short: bool,
    pub was_interrupted: bool,
}

pub struct Search<'a> {
    pub project: &'a Project,
    pub scene: &'a Scene<'a>,
    pub inquiry: &'a Inquiry<'a>,
    pub excused: &'a Excused,
    pub suite: Option<&'a str>,
    pub depth: Depth,
    pub progress: &'a dyn Progress,
}

impl Search<'_> {
    pub fn run(&self, locators: &[Locator], warnings: &mut BTreeSet<String>) -> Result<Deep> {
        let (project, record) = (self.project, self.scene.case.record);
        let _only_run = lock(project, self.progress)?;
        let deadline = Instant::now() + self.depth.budget;
        let is_stopping = covlens_system::stop_flag()?;
        let mut texts = Sources::new();
        load_texts(project, record.texts(), &mut texts)?;
        let workshop = Workshop {
            project,
            record,
            texts: &texts,
            is_stopping: &is_stopping,
            jobs: self.depth.jobs,
            slack: SLACK,
        };
        require_unchanged(&workshop)?;

        let ranks = self.ranks_of_lines(locators);
        let files = ranks.keys().map(|&it| self.scene.places.lines[it].file);
        let inventory = Inventory::of(
            record,
            &texts,
            files.map(|it| &record.files[it].path).collect(),
        )?;
        let (chosen, order) = self.choose(&inventory, &ranks);
        let candidates = inventory.candidates(record, &texts, &chosen)?;
        let groups = self.inquiry.groups.iter().map(|it| indexes_of(record, it));
        let brief = Brief {
            groups: &Vec::from_iter(groups),
            passing: &indexes_of(record, &self.scene.case.passing),
            suite: self.suite,
            order: &order,
            budget: self.depth.budget,
        };

        let (inquest, was_cut_short) = until(deadline, &is_stopping, || {
            workshop.with_setting(self.excused, warnings, |setting| {
                self.progress.begin("Trying mutants", candidates.len());
                let inquest =
                    covlens_mutate::inquire(setting, &candidates, &brief, &|| self.progress.step());
                self.progress.end();
                inquest
            })
        });
        let inquest = inquest?;
        require_unchanged(&workshop)?;
        warnings.extend(inquest.unsteady.iter().map(|TestName { id, .. }| {
            format!("{id} passes by itself, so it is flaky or upset by another test")
        }));
        if !is_stopping.load(Ordering::Relaxed) {
            warnings.extend(inquest.unrunnable.iter().map(|TestName { id, .. }| {
                format!("{id} could not be run again, so no mutant was tried on it")
            }));
        }
        Ok(Deep {
            effects: inquest.effects,
            planned: candidates.len(),
            was_cut_short,
            was_interrupted: !was_cut_short && is_stopping.load(Ordering::Relaxed),
        })
    }

    /// By their indexes in the scene.
    fn ranks_of_lines(&self, locators: &[Locator]) -> HashMap<usize, usize> {
        let top = (self.depth.budget.as_secs_f64() * LINES_PER_SECOND) as usize;
        let question = Question {
            locators,
            level: Level::Line,
            top: top.max(FEWEST_LINES),
        };
        let suspects = self
            .inquiry
            .rank(&question, &[])
            .overall
            .suspects
            .into_iter();
        let lines =
            suspects.filter_map(|it| self.scene.places.line_at(it.place.file, it.place.line));
        lines.zip(0..).collect()
    }

    /// Indexes of the inventory's entries, and the order in which to try those. A line with many
    /// mutants must not keep the next lines waiting.
    fn choose(
        &self,
        inventory: &Inventory,
        ranks: &HashMap<usize, usize>,
    ) -> (Vec<usize>, Vec<usize>) {
        let (mut chosen, mut places_in_queue) = (Vec::new(), Vec::new());
        let mut counts: HashMap<usize, usize> = HashMap::new();
        for (index, entry) in inventory.entries.iter().enumerate() {
            let mutant = &entry.mutant;
            let line = self.scene.line_at(&mutant.path, mutant.span.start.line);
            if let Some(&rank) = line.and_then(|it| ranks.get(&it))
                && mutant.verdict == Verdict::Pending
            {
                let count = counts.entry(rank).or_default();
                *count += 1;
                chosen.push(index);
                places_in_queue.push((rank + 2) * (*count + 2));
            }
        }
        let mut order = Vec::from_iter(0..chosen.len());
        order.sort_by_key(|&it| places_in_queue[it]);
        (chosen, order)
    }
}

fn require_unchanged(workshop: &Workshop) -> Result<()> {
    if let Some(path) = workshop.edited_file()? {
        bail!(
            "--deep runs the tests, and {path} has changed since the record; catch up with \
             `covlens affected --run`"
        );
    }
    Ok(())
}

fn indexes_of(record: &Record, tests: &[&Test]) -> Vec<u32> {
    let keys = HashSet::<_>::from_iter(tests.iter().map(|it| (&it.suite, &it.id, it.occurrence)));
    let numbered = (0..).zip(&record.tests);
    let wanted = numbered.filter(|(_, it)| keys.contains(&(&it.suite, &it.id, it.occurrence)));
    wanted.map(|(index, _)| index).collect()
}

/// Sets `is_stopping` if `work` outlasts the deadline, and says whether it did.
fn until<T>(deadline: Instant, is_stopping: &AtomicBool, work: impl FnOnce() -> T) -> (T, bool) {
    let (working, end_of_work) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let clock = scope.spawn(move || {
            let waited =
                end_of_work.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            waited == Err(RecvTimeoutError::Timeout) && !is_stopping.swap(true, Ordering::Relaxed)
        });
        let result = work();
        drop(working);
        (result, clock.join().is_ok_and(|was_late| was_late))
    })
}
