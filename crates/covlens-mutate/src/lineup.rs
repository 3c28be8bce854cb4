//! Chooses the tests that one mutant has to face, and arranges them in rounds.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use crate::command::Stage;
use crate::judge::Case;
use crate::ordering::COST_PER_TEST;
use crate::roster::Seat;

/// A first round, and tests that are run to be safe, may each cost this part of the tests at hand.
const SHARE_FOR_EXTRAS: u32 = 5;
const LEAST_FOR_EXTRAS: Duration = Duration::from_millis(30);
const LEAST_LOADS_SPARED: u32 = 3;

impl Case<'_> {
    /// In the suite's order. None if the survey shows that the mutant makes no difference.
    pub fn worth_running(&self, reaching: BTreeSet<Seat>, dependent: BTreeSet<Seat>) -> Vec<Seat> {
        let is_surveyed = self.is_surveyed();
        let exposed = match self.candidate.exposure.is_shared {
            true => &reaching | &dependent,
            false => reaching,
        };
        let (infected, unharmed): (Vec<Seat>, Vec<Seat>) =
            (exposed.iter()).partition(|&&seat| !is_surveyed || self.infects(seat));
        if infected.is_empty() && !unharmed.is_empty() {
            return infected;
        }
        let mut seats = dependent;
        seats.extend(self.cheap_followers(&infected, unharmed));
        seats.extend(infected);
        seats.into_iter().collect()
    }

    /// Whether the survey can tell which tests the mutant makes a difference to.
    fn is_surveyed(&self) -> bool {
        let is_shared = self.candidate.exposure.is_shared;
        self.is_switchable() && (!is_shared || self.command.abilities().sees_shared_work)
    }

    fn infects(&self, seat: Seat) -> bool {
        let surveyed = self.command.roster.members[seat].surveyed.get();
        let infected_by = surveyed.and_then(|it| it.infected_by.as_ref());
        infected_by.is_none_or(|numbers| numbers.contains(&self.number))
    }

    /// The survey saw these unharmed, but not after a test of their file had gone another way.
    fn cheap_followers(&self, infected: &[Seat], mut unharmed: Vec<Seat>) -> Vec<Seat> {
        let members = &self.command.roster.members;
        let homes: HashSet<_> = infected.iter().map(|&seat| members[seat].home).collect();
        unharmed
            .retain(|seat| Some(seat) > infected.first() && homes.contains(&members[*seat].home));
        unharmed.sort_by_key(|&seat| members[seat].duration());
        let budget = LEAST_FOR_EXTRAS.max(self.cost(infected) / SHARE_FOR_EXTRAS);
        unharmed.truncate(self.count_within(budget, &unharmed));
        unharmed
    }

    /// The likeliest and quickest killers among `seats`, for a round before all of them run in the
    /// suite's order. Only that order can show that a mutant survives.
    pub fn vanguard(&self, stage: Stage, seats: &[Seat]) -> Vec<Seat> {
        if seats.len() < 2 {
            return Vec::new();
        }
        let command = self.command;
        let mut best = seats.to_vec();
        // The others can fail only after one of these has run.
        if self.is_surveyed() && seats.iter().any(|&seat| self.infects(seat)) {
            best.retain(|&seat| self.infects(seat));
        }
        self.experience
            .sort(self.candidate, command.roster, &mut best);
        // Those that only depend on others' work have little chance without those.
        let reaching = command.roster.seats(&self.candidate.exposure.reaching);
        best.sort_by_key(|seat| !reaching.contains(seat));

        let cost = self.cost(seats);
        let keeps_order = command.abilities().keeps_order;
        let count = match stage {
            Stage::Warm if keeps_order => return self.likeliest_file(best, seats),
            Stage::Warm => self.count_within(cost / SHARE_FOR_EXTRAS, &best).max(1),
            // Each round costs a start, so it has to be likely to spare much more.
            Stage::Cold => {
                let has_killed_near = self
                    .experience
                    .has_killed_near(self.candidate.mutant, best[0]);
                usize::from(has_killed_near && cost > command.cold_overhead() * 2)
            }
        };
        best.truncate(count);
        if seats.starts_with(&best) && stage == Stage::Warm {
            best.clear();
        }
        best
    }

    /// For a runner that takes no other order within a file, and loads each file anew. None unless
    /// what would run before the best test costs much more than loading its file once more.
    fn likeliest_file(&self, mut best: Vec<Seat>, seats: &[Seat]) -> Vec<Seat> {
        let command = self.command;
        let home_of = |seat: &Seat| command.roster.members[*seat].home;
        let home = home_of(&best[0]);
        let before = &seats[..seats.partition_point(|&it| it < best[0])];
        let homes = before.iter().map(home_of);
        let other_homes: HashSet<_> = homes.filter(|&it| it != home).collect();

        let quickest_trial = command.abilities().quickest_trial;
        let loading = quickest_trial.unwrap_or(command.cold_overhead());
        let saving = self.cost(before) + loading * other_homes.len() as u32;
        if saving < loading * LEAST_LOADS_SPARED {
            return Vec::new();
        }
        best.retain(|it| home_of(it) == home);
        best.truncate(self.count_within(saving / SHARE_FOR_EXTRAS, &best).max(1));
        best.sort_unstable();
        best
    }

    fn cost(&self, seats: &[Seat]) -> Duration {
        self.command.roster.duration(seats) + COST_PER_TEST * seats.len() as u32
    }

    fn count_within(&self, budget: Duration, seats: &[Seat]) -> usize {
        let mut spent = Duration::ZERO;
        let affordable = seats.iter().take_while(|&&seat| {
            spent += self.cost(&[seat]);
            spent <= budget
        });
        affordable.count()
    }
}
