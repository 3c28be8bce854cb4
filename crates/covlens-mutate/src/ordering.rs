//! Puts the likeliest and quickest killer first, going by the trials so far.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::time::Duration;

use covlens_model::{ContentHash, Mutant};

use crate::Candidate;
use crate::roster::{Roster, Seat};

/// What it costs to start any test.
pub const COST_PER_TEST: Duration = Duration::from_millis(2);
/// A test that has killed elsewhere counts for this much of a kill here. It needs no more checking.
const WEIGHT_OF_KILL_ELSEWHERE: f64 = 0.3;

#[derive(Default)]
pub struct Experience(Mutex<Tallies>);

#[derive(Default)]
struct Tallies {
    by_function: HashMap<(ContentHash, Seat), Tally>,
    killers: BTreeSet<Seat>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    kills: u32,
    misses: u32,
}

impl Experience {
    /// `passed` ran before the killer. That all tests miss a survivor says nothing about any one.
    pub fn note_kill(&self, mutant: &Mutant, passed: &[Seat], killer: Seat) {
        let mut tallies = self.0.lock().expect("no panic under this lock");
        tallies.killers.insert(killer);
        let by_function = &mut tallies.by_function;
        for &seat in passed {
            let key = (mutant.surroundings, seat);
            by_function.entry(key).or_default().misses += 1;
        }
        let key = (mutant.surroundings, killer);
        by_function.entry(key).or_default().kills += 1;
    }

    /// In the suite's order.
    pub fn killers(&self) -> Vec<Seat> {
        let tallies = self.0.lock().expect("no panic under this lock");
        tallies.killers.iter().copied().collect()
    }

    pub fn has_killed(&self, seat: Seat) -> bool {
        let tallies = self.0.lock().expect("no panic under this lock");
        tallies.killers.contains(&seat)
    }

    pub fn has_killed_near(&self, mutant: &Mutant, seat: Seat) -> bool {
        let tallies = self.0.lock().expect("no panic under this lock");
        let tally = tallies.by_function.get(&(mutant.surroundings, seat));
        tally.is_some_and(|it| it.kills > 0)
    }

    /// By the chance of a kill for each second spent.
    pub fn sort(&self, candidate: &Candidate, roster: &Roster, seats: &mut [Seat]) {
        let tallies = self.0.lock().expect("no panic under this lock");
        let promise = |seat: Seat| {
            let member = &roster.members[seat];
            if candidate.last_killer == Some(&member.name) {
                return f64::MAX;
            }
            let tally = tallies
                .by_function
                .get(&(candidate.mutant.surroundings, seat));
            let Tally { kills, misses } = tally.copied().unwrap_or_default();
            // A test that reaches little else is likely to be about this code.
            let mut prior = 1.0 / (member.breadth as f64 + 10.0).sqrt();
            if tallies.killers.contains(&seat) {
                prior += WEIGHT_OF_KILL_ELSEWHERE;
            }
            let chance = (f64::from(kills) + prior) / f64::from(kills + misses + 1);
            chance / (member.duration() + COST_PER_TEST).as_secs_f64()
        };
        // The bits of positive numbers have the order of the numbers.
        seats.sort_by_cached_key(|&seat| std::cmp::Reverse(promise(seat).to_bits()));
    }
}
