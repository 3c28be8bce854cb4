//! Runs the tests once on the warm stage with no mutant on, to learn what each can notice.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_runner::trials::PlannedTest;

use crate::command::{Command, PATIENCE, raise};
use crate::roster::{Seat, Standing};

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
        let tests: Vec<_> = self.planned(seats).into_iter().map(with_patience).collect();
        let (survey, elapsed) = self.on_floor(Some(seats), || {
            let start = Instant::now();
            (warm.survey(&tests, PATIENCE), start.elapsed())
        });
        let survey = survey?;

        let in_tests = survey.tests.values().map(|it| it.duration).sum();
        raise(&self.warm_overhead, elapsed.saturating_sub(in_tests));
        (self.hides_build_errors).fetch_or(survey.hides_build_errors, Ordering::Relaxed);
        (self.sees_shared_work).fetch_or(survey.sees_shared_work, Ordering::Relaxed);
        if let Some(steps) = survey.spare_steps {
            self.spare_steps.get_or_init(|| steps);
        }
        let mut switchable = self.switchable.write().expect("no panic under this lock");
        switchable.retain(|number| !survey.fixed.contains(number));
        drop(switchable);

        for (id, mut surveyed) in survey.tests {
            let Some(seat) = self.roster.find(self.index, &id) else {
                continue;
            };
            let member = &self.roster.members[seat];
            if surveyed.is_solitary {
                member.make_solitary();
            }
            if surveyed.outcome.is_bad() {
                // It may have stopped short of some mutants.
                surveyed.infected_by = None;
                member.set_standing(Standing::Doubtful);
            }
            member.surveyed.set(surveyed).ok();
        }
        Ok(())
    }
}
