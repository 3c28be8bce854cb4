//! The tests as trials see them, and what has been learnt about each.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use covlens_model::{Outcome, ProjectPath, TestName};
use covlens_runner::trials::Surveyed;

use crate::{Setting, Writing};

/// An index in the roster, which has the order of the record.
pub type Seat = usize;

/// All tests of one command that have the same id.
pub struct Member<'a> {
    pub name: TestName,
    pub local_id: &'a str,
    pub home: Option<&'a ProjectPath>,
    /// The index of its command.
    pub command: usize,
    /// How many probes it reaches.
    pub breadth: u64,
    pub writing: Writing,
    /// The worst in the record.
    pub recorded: Outcome,
    /// Set if a warm stage can run it.
    pub surveyed: OnceLock<Surveyed>,
    /// Held while the test is being checked, so that this happens once.
    pub checking: Mutex<()>,
    recorded_duration: Duration,
    standing: Mutex<Standing>,
    is_solitary: AtomicBool,
}

/// What a test's failure in a trial is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Unchecked,
    /// It failed or newly skipped in the survey, and has to be checked before it runs again.
    Doubtful,
    /// It passes by itself, time and again.
    Sound,
    /// It passes only among the rest of its suite.
    NeedsSuite,
    /// It was seen to fail or not to run with no mutant on, although it passed in the record.
    Flaky,
    /// It was sound, and now fails for something that a trial has left behind.
    Spoilt,
    Excused,
}

impl Standing {
    pub fn kills_nothing(self) -> bool {
        matches!(self, Self::Flaky | Self::Spoilt | Self::Excused)
    }
}

impl Member<'_> {
    pub fn has_passed(&self) -> bool {
        matches!(self.recorded, Outcome::Passed | Outcome::ExpectedFailure)
    }

    /// A mutant that makes a failing test skip has mended nothing, and a control has to show a pass.
    pub fn may_skip(&self, is_control: bool) -> bool {
        !(self.recorded.is_bad() || (is_control && self.has_passed()))
    }

    pub fn standing(&self) -> Standing {
        *self.standing.lock().expect("no panic under this lock")
    }

    pub fn set_standing(&self, standing: Standing) {
        *self.standing.lock().expect("no panic under this lock") = standing;
    }

    /// Whether no other trial may run at the same time, since they would share a file or a port.
    pub fn is_solitary(&self) -> bool {
        self.is_solitary.load(Ordering::Relaxed)
    }

    /// Returns whether that is news.
    pub fn make_solitary(&self) -> bool {
        !self.is_solitary.swap(true, Ordering::Relaxed)
    }

    pub fn duration(&self) -> Duration {
        let surveyed = self.surveyed.get().map(|it| it.duration);
        self.recorded_duration.max(surveyed.unwrap_or_default())
    }
}

pub struct Roster<'a> {
    pub members: Vec<Member<'a>>,
    seat_of_test: Vec<Seat>,
    seat_by_id: HashMap<(usize, &'a str), Seat>,
}

impl<'a> Roster<'a> {
    pub fn new(setting: &Setting<'a>, command_of_group: &[usize]) -> Self {
        let mut members: Vec<Member> = Vec::new();
        let mut seat_by_id = HashMap::new();
        let mut seat_of_test = Vec::new();
        for (index, test) in setting.record.tests.iter().enumerate() {
            let command = command_of_group[test.group as usize];
            let local_id = &*setting.local_ids[index];
            let seat = *seat_by_id.entry((command, local_id)).or_insert_with(|| {
                members.push(Member {
                    name: test.name(),
                    local_id,
                    home: test.home.as_ref(),
                    command,
                    breadth: test.hits.len(),
                    writing: Writing::Unseen,
                    recorded: test.outcome,
                    surveyed: OnceLock::new(),
                    checking: Mutex::new(()),
                    recorded_duration: Duration::ZERO,
                    standing: Mutex::new(Standing::Unchecked),
                    is_solitary: AtomicBool::new(false),
                });
                members.len() - 1
            });
            let member = &mut members[seat];
            member.recorded_duration += Duration::from_micros(test.duration_micros);
            member.recorded = member.recorded.max(test.outcome);
            if setting.excused[index] {
                member.set_standing(Standing::Excused);
            }
            member.writing = member.writing.max(setting.writing[index]);
            if member.writing == Writing::Seen {
                member.make_solitary();
            }
            seat_of_test.push(seat);
        }
        Self {
            members,
            seat_of_test,
            seat_by_id,
        }
    }

    /// From indexes of the record's tests, leaving out those that kill nothing.
    pub fn seats(&self, tests: impl IntoIterator<Item = u32>) -> BTreeSet<Seat> {
        let seats = tests.into_iter().map(|it| self.seat_of_test[it as usize]);
        let counts = |seat: &Seat| !self.members[*seat].standing().kills_nothing();
        seats.filter(counts).collect()
    }

    pub fn possible_killers(&self, command: usize) -> Vec<Seat> {
        let may_kill = |it: &Member| it.command == command && !it.standing().kills_nothing();
        let seats = 0..self.members.len();
        seats.filter(|&it| may_kill(&self.members[it])).collect()
    }

    pub fn find(&self, command: usize, local_id: &str) -> Option<Seat> {
        self.seat_by_id.get(&(command, local_id)).copied()
    }

    pub fn of_command(&self, command: usize) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().filter(move |it| it.command == command)
    }

    pub fn duration(&self, seats: &[Seat]) -> Duration {
        seats.iter().map(|&it| self.members[it].duration()).sum()
    }
}
