//! Runs the tests once on the warm stage with no mutant on, to learn what each can notice.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_model::Outcome;
use covlens_runner::trials::{PlannedTest, Survey};

use crate::command::{Command, PATIENCE};
use crate::roster::{Seat, Standing};

/// What the surveys have shown of a warm stage. Most fields are as in `Survey`.
#[derive(Default)]
pub struct Abilities {
    /// The numbers of the mutants that it can switch.
    pub switchable: HashSet<u32>,
    pub rejected: HashMap<u32, String>,
    pub hides_build_errors: bool,
    pub sees_shared_work: bool,
    pub keeps_order: bool,
    pub spare_steps: Option<u64>,
    /// The most time that a survey has spent outside of tests.
    pub overhead: Duration,
    /// The least time that a trial has taken.
    pub quickest_trial: Option<Duration>,
}

impl Abilities {
    pub fn note_trial(&mut self, elapsed: Duration) {
        self.quickest_trial = Some(self.quickest_trial.map_or(elapsed, |it| it.min(elapsed)));
    }

    fn learn_from(&mut self, survey: &Survey, elapsed: Duration) {
        self.switchable.retain(|it| !survey.fixed.contains(it));
        self.rejected.extend(survey.rejected.clone());
        self.hides_build_errors |= survey.hides_build_errors;
        self.sees_shared_work |= survey.sees_shared_work;
        self.keeps_order |= survey.keeps_order;
        self.spare_steps = self.spare_steps.max(survey.spare_steps);
        let in_tests = survey.tests.values().map(|it| it.duration).sum();
        self.overhead = self.overhead.max(elapsed.saturating_sub(in_tests));
    }
}

/// Tests of a chunk run in their own order, and those of one file stay together.
pub fn chunks(command: &Command, seats: &[Seat], count: usize) -> Vec<Vec<Seat>> {
    let roster = command.roster;
    let home_of = |seat: &Seat| roster.members[*seat].home;
    let share = roster.duration(seats) / count as u32;
    let mut chunks = vec![Vec::new()];
    let mut filled = Duration::ZERO;
    for file in seats.chunk_by(|a, b| home_of(a) == home_of(b)) {
        let duration = roster.duration(file);
        if !filled.is_zero() && filled + duration / 2 > share && chunks.len() < count {
            chunks.push(Vec::new());
            filled = Duration::ZERO;
        }
        filled += duration;
        chunks.last_mut().into_iter().for_each(|it| it.extend(file));
    }
    chunks.retain(|chunk| !chunk.is_empty());
    chunks
}

impl Command<'_> {
    pub fn survey(&self, seats: &[Seat]) -> Result<()> {
        let Some(warm) = &self.warm else {
            return Ok(());
        };
        let with_patience = |test: PlannedTest| PlannedTest {
            time_limit: test.time_limit * 10,
            ..test
        };
        let tests: Vec<_> = self
            .planned(seats, false)
            .into_iter()
            .map(with_patience)
            .collect();
        let (survey, elapsed) = self.on_floor(Some(seats), || {
            let start = Instant::now();
            Ok((warm.survey(&tests, PATIENCE)?, start.elapsed()))
        })?;

        let mut abilities = self.abilities.write().expect("no panic under this lock");
        abilities.learn_from(&survey, elapsed);
        drop(abilities);

        for (id, mut surveyed) in survey.tests {
            let Some(seat) = self.roster.find(self.index, &id) else {
                continue;
            };
            let member = &self.roster.members[seat];
            if surveyed.is_solitary {
                member.make_solitary();
            }
            let is_newly_skipped = surveyed.outcome == Outcome::Skipped && member.has_passed();
            if surveyed.outcome.is_bad() || is_newly_skipped {
                // It may have stopped short of some mutants.
                surveyed.infected_by = None;
                member.set_standing(Standing::Doubtful);
            }
            member.surveyed.set(surveyed).ok();
        }
        Ok(())
    }
}
