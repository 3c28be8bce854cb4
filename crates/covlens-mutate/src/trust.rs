//! Runs tests with no mutant on, since only a test that would have passed can kill.

use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_runner::trials::Ending;

use crate::command::{Command, Stage};
use crate::roster::{Seat, Standing};

const CONTROLS: u32 = 3;
/// For a test that has given two results for one mutant.
const CONTROLS_OF_SUSPECT: u32 = 8;
/// A test that takes longer than this gets the fewest controls that can show two results.
const SLOW: Duration = Duration::from_millis(250);

impl Command<'_> {
    /// Never `Unchecked` or `Doubtful`, unless the user has told covlens to stop.
    pub fn checked_standing(&self, seat: Seat) -> Result<Standing> {
        let member = &self.roster.members[seat];
        let _only_once = member.checking.lock();
        let before = member.standing();
        if !matches!(before, Standing::Unchecked | Standing::Doubtful) {
            return Ok(before);
        }
        // Where a test runs just as it did in the survey, that was a control already.
        let is_surveyed_alike = before == Standing::Unchecked
            && self.stage_for(seat) == Stage::Warm
            && self.abilities().keeps_order;
        let mut alone = self.controls_alone(seat, if is_surveyed_alike { 1 } else { CONTROLS })?;
        let has_failed = alone != Some(true) || before == Standing::Doubtful;
        if has_failed && self.setting.jobs > 1 && member.make_solitary() {
            alone = self.controls_alone(seat, CONTROLS)?;
        }
        if alone == Some(false) {
            self.check_whole()?;
        }
        if !self.is_stopping() && !member.standing().kills_nothing() {
            member.set_standing(match alone {
                Some(true) => Standing::Sound,
                Some(false) => Standing::NeedsSuite,
                None => Standing::Flaky,
            });
        }
        Ok(member.standing())
    }

    /// Whether these sound tests pass as they did. Those that do not are excused.
    pub fn still_pass(&self, seats: &[Seat]) -> Result<bool> {
        let is_warm = seats.iter().all(|&it| self.stage_for(it) == Stage::Warm);
        let stage = if is_warm { Stage::Warm } else { Stage::Cold };
        if seats.is_empty() || self.run(stage, None, seats)? == Ending::Passed {
            return Ok(true);
        }
        for &seat in seats {
            let standing = match self.controls_alone(seat, CONTROLS)? {
                _ if self.is_stopping() => continue,
                Some(true) if seats.len() > 1 => continue,
                Some(false) => Standing::Spoilt,
                _ => Standing::Flaky,
            };
            self.roster.members[seat].set_standing(standing);
        }
        Ok(false)
    }

    /// For a sound test that failed in a trial, and then passed with the same mutant.
    pub fn suspect(&self, seat: Seat) -> Result<()> {
        let member = &self.roster.members[seat];
        member.make_solitary();
        if self.controls_alone(seat, CONTROLS_OF_SUSPECT)? != Some(true) && !self.is_stopping() {
            member.set_standing(Standing::Flaky);
        }
        Ok(())
    }

    /// Whether the test passes by itself. `None` if it does so only at times.
    fn controls_alone(&self, seat: Seat, count: u32) -> Result<Option<bool>> {
        let passes =
            || anyhow::Ok(self.run(self.stage_for(seat), None, &[seat])? == Ending::Passed);
        let is_slow = self.roster.members[seat].duration() > SLOW;
        let first = passes()?;
        for _ in 1..if is_slow { count.min(2) } else { count } {
            if passes()? != first {
                return Ok(None);
            }
        }
        Ok(Some(first))
    }

    /// Runs the whole command, and excuses the tests that fail or do not run. Returns whether its
    /// status can be trusted, and with it a failure that names no known test.
    pub fn check_whole(&self) -> Result<bool> {
        let _only_once = self.checking.lock();
        loop {
            if let Some(ending) = self.whole_control.get() {
                return Ok(*ending == Ending::Passed);
            }
            let ending = self.timed_control(None)?;
            let seats = match &ending {
                Ending::Interrupted => return Ok(false),
                Ending::Incomplete(ids) => {
                    Vec::from_iter(ids.iter().filter_map(|id| self.roster.find(self.index, id)))
                }
                _ => Vec::from_iter(self.culprit(&ending)),
            };
            let mut unsound = self.members_at(Some(&seats));
            unsound.retain(|it| !it.standing().kills_nothing());
            if unsound.is_empty() {
                self.whole_control.set(ending).ok();
            }
            for member in unsound {
                member.set_standing(Standing::Flaky);
            }
        }
    }

    /// Whether these tests pass together.
    pub fn pass_together(&self, stage: Stage, seats: &[Seat]) -> Result<bool> {
        let known = || self.checking.lock().expect("no panic under this lock");
        let key = (stage, seats.to_vec());
        if known().contains(&key) {
            return Ok(true);
        }
        let ending = match stage {
            Stage::Warm => self.run(stage, None, seats)?,
            Stage::Cold => self.timed_control(Some(seats))?,
        };
        known().extend((ending == Ending::Passed).then_some(key));
        Ok(ending == Ending::Passed)
    }

    pub fn timed_control(&self, seats: Option<&[Seat]>) -> Result<Ending> {
        let start = Instant::now();
        let ending = self.run_cold(None, seats)?;
        let overhead = start.elapsed().saturating_sub(self.duration(seats));
        let mut known = self.cold_overhead.lock().expect("no panic under this lock");
        *known = overhead.max(*known);
        Ok(ending)
    }

    /// The known test that a trial ended in.
    pub fn culprit(&self, ending: &Ending) -> Option<Seat> {
        match ending {
            Ending::Failed { test, .. } | Ending::Exceeded { test, .. } => {
                self.roster.find(self.index, test.as_ref()?)
            }
            _ => None,
        }
    }
}
