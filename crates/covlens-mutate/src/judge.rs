//! Finds the verdict that editing the file and running the whole suite would give, in far less time.
//!
//! A quick trial decides only where nothing but the mutant can explain how it ended. In any doubt,
//! the whole command runs on the edited file.

use std::collections::BTreeSet;

use anyhow::Result;
use covlens_model::Verdict;
use covlens_runner::trials::{Ending, Limit};

use crate::Candidate;
use crate::command::{Command, Stage};
use crate::ordering::Experience;
use crate::roster::{Seat, Standing};

/// What some of a command's tests have shown.
enum Finding {
    Decided(Verdict),
    Unnoticed,
    /// Only the whole suite can tell.
    Unclear,
}

/// One mutant before one command.
pub struct Case<'a> {
    pub number: u32,
    pub candidate: &'a Candidate<'a>,
    pub command: &'a Command<'a>,
    pub experience: &'a Experience,
    /// Whether the command runs the mutant in a process that has no tests.
    pub runs_in_program: bool,
}

impl Case<'_> {
    /// `Pending` if the user has told covlens to stop.
    pub fn verdict(&self) -> Result<Verdict> {
        let roster = self.command.roster;
        let exposure = &self.candidate.exposure;
        let reaching = self.seats_of(&exposure.reaching);
        let dependent = self.seats_of(&exposure.dependent);
        let rejection = self.command.abilities().rejected.get(&self.number).cloned();
        // A build that has broken for another reason runs no test.
        let is_built = |seat: &Seat| !self.is_unwatched(*seat);
        if let Some(message) = rejection
            && (reaching.is_empty() || reaching.iter().any(is_built))
        {
            return Ok(Verdict::DidNotCompile { message });
        }
        if reaching.is_empty() && dependent.is_empty() && !self.runs_in_program {
            return Ok(Verdict::NotCovered);
        }

        let mut seats = self.worth_running(reaching, dependent);
        let standing = |seat: &Seat| roster.members[*seat].standing();
        for seat in seats.iter().filter(|it| standing(it) == Standing::Doubtful) {
            self.command.checked_standing(*seat)?;
        }
        let needs_suite = seats.iter().any(|it| standing(it) == Standing::NeedsSuite);
        let mut is_unclear = self.runs_in_program || needs_suite;
        seats.retain(|it| matches!(standing(it), Standing::Unchecked | Standing::Sound));

        let is_switchable = self.is_switchable();
        let (warm, cold): (Vec<Seat>, Vec<Seat>) = (seats.into_iter())
            .partition(|&it| is_switchable && self.command.stage_for(it) == Stage::Warm);
        let needs_build = cold.is_empty() && self.command.abilities().hides_build_errors;
        let last = match needs_build {
            // Any test that loads the edited file shows whether that builds.
            true => Vec::from_iter(self.exposed().pop_first()),
            false => cold.clone(),
        };
        let rounds = [
            (Stage::Warm, self.vanguard(Stage::Warm, &warm)),
            (Stage::Warm, warm),
            (Stage::Cold, self.vanguard(Stage::Cold, &cold)),
            (Stage::Cold, if is_unclear { Vec::new() } else { last }),
        ];
        for (stage, seats) in rounds {
            match self.try_on(stage, seats)? {
                Finding::Decided(verdict) => return Ok(verdict),
                Finding::Unclear => is_unclear = true,
                Finding::Unnoticed => {}
            }
        }
        match is_unclear {
            true => self.try_on_whole(),
            false => Ok(self.unnoticed()),
        }
    }

    /// Of this command's tests that can still kill.
    fn seats_of(&self, tests: impl IntoIterator<Item = u32>) -> BTreeSet<Seat> {
        let roster = self.command.roster;
        let mut seats = roster.seats(tests);
        seats.retain(|&it| roster.members[it].command == self.command.index);
        seats
    }

    fn exposed(&self) -> BTreeSet<Seat> {
        let exposure = &self.candidate.exposure;
        self.seats_of(&exposure.reaching | &exposure.dependent)
    }

    /// The trials may have shown that none of its tests can kill.
    fn unnoticed(&self) -> Verdict {
        match self.runs_in_program || !self.exposed().is_empty() {
            true => Verdict::Survived,
            false => Verdict::NotCovered,
        }
    }

    pub fn is_switchable(&self) -> bool {
        self.command.abilities().switchable.contains(&self.number)
    }

    fn run(&self, stage: Stage, seats: &[Seat]) -> Result<Ending> {
        match stage {
            Stage::Warm => (self.command).run(stage, Some((self.number, self.candidate)), seats),
            Stage::Cold => self.run_cold(Some(seats)),
        }
    }

    /// The time that a command needs besides its tests is measured only once a trial seems slow.
    pub fn run_cold(&self, seats: Option<&[Seat]>) -> Result<Ending> {
        let command = self.command;
        let limit = command.cold_limit(seats);
        let ending = command.run_cold(Some(self.candidate), seats)?;
        if !matches!(
            ending,
            Ending::Exceeded {
                limit: Limit::Time,
                ..
            }
        ) {
            return Ok(ending);
        }
        match seats {
            Some(seats) => command.pass_together(Stage::Cold, seats)?,
            None => command.check_whole()?,
        };
        match command.cold_limit(seats) > limit.mul_f32(1.5) {
            true => command.run_cold(Some(self.candidate), seats),
            false => Ok(ending),
        }
    }

    fn try_on(&self, mut stage: Stage, mut seats: Vec<Seat>) -> Result<Finding> {
        let command = self.command;
        let mut finding = Finding::Unnoticed;
        seats.retain(|&seat| !command.roster.members[seat].standing().kills_nothing());
        while !seats.is_empty() {
            if stage == Stage::Cold {
                seats.sort_unstable();
            }
            let had_company = self.has_company(Some(&seats));
            let ending = self.run(stage, &seats)?;
            match ending {
                Ending::Passed => break,
                Ending::Unfit(_) if stage == Stage::Warm => {
                    stage = Stage::Cold;
                    continue;
                }
                Ending::Incomplete(_) if command.pass_together(stage, &seats)? => break,
                Ending::Incomplete(_) => return Ok(Finding::Unclear),
                Ending::DidNotCompile(_) if !self.builds_unedited(&seats)? => {
                    return Ok(Finding::Unclear);
                }
                Ending::Failed { .. } | Ending::Exceeded { .. } => {}
                _ => return Ok(Finding::Decided(self.verdict_from(ending))),
            }
            let culprit = command.culprit(&ending);
            let Some(position) = seats.iter().position(|&it| Some(it) == culprit) else {
                let standing = culprit.map(|seat| command.roster.members[seat].standing());
                let is_excused = standing.is_some_and(Standing::kills_nothing);
                return Ok(match !is_excused && command.pass_together(stage, &seats)? {
                    true => Finding::Decided(self.verdict_from(ending)),
                    false => Finding::Unclear,
                });
            };
            let seat = seats[position];
            match command.checked_standing(seat)? {
                Standing::Sound => {
                    let is_confirmed = match had_company && self.is_unwatched(seat) {
                        true => self.fails_undisturbed(seat)?,
                        false => self.is_confirmed(stage, &ending, position, seat)?,
                    };
                    if !is_confirmed {
                        return Ok(Finding::Unclear);
                    }
                    if command.roster.members[seat].is_solitary() && !command.still_pass(&[seat])? {
                        return Ok(Finding::Unclear);
                    }
                    (self.experience).note_kill(self.candidate.mutant, &seats[..position], seat);
                    return Ok(Finding::Decided(self.verdict_from(ending)));
                }
                standing if standing.kills_nothing() => {}
                _ => finding = Finding::Unclear,
            }
            seats.remove(position);
        }
        Ok(finding)
    }

    fn builds_unedited(&self, seats: &[Seat]) -> Result<bool> {
        let has_been_built = !seats.iter().any(|&it| self.is_unwatched(it));
        Ok(has_been_built || self.command.pass_together(Stage::Cold, seats)?)
    }

    /// The tests before it may be what made it fail, since it never follows them so in the suite.
    /// And a test's first kill may be a failure that it has only now and then.
    fn is_confirmed(
        &self,
        stage: Stage,
        ending: &Ending,
        position: usize,
        seat: Seat,
    ) -> Result<bool> {
        let is_failure = matches!(ending, Ending::Failed { .. });
        let is_in_order =
            position == 0 || (stage == Stage::Warm && self.command.abilities().keeps_order);
        if is_in_order && (!is_failure || self.experience.has_killed(seat)) {
            return Ok(true);
        }
        let fails_again = self.command.culprit(&self.run(stage, &[seat])?) == Some(seat);
        if !fails_again && position == 0 {
            self.command.suspect(seat)?;
        }
        Ok(fails_again)
    }

    /// Whether other trials may run beside one with these tests. `None` stands for all tests.
    pub fn has_company(&self, seats: Option<&[Seat]>) -> bool {
        let members = self.command.members_at(seats);
        self.command.setting.jobs > 1 && !members.iter().any(|it| it.is_solitary())
    }

    /// Only a survey shows whether a test needs a file or a port to itself.
    pub fn is_unwatched(&self, seat: Seat) -> bool {
        self.command.stage_for(seat) == Stage::Cold
    }

    /// If not, another trial may have been in its way, so it runs by itself from now on.
    pub fn fails_undisturbed(&self, seat: Seat) -> Result<bool> {
        let command = self.command;
        let member = &command.roster.members[seat];
        let fails = member.standing() == Standing::Sound
            && command.culprit(&command.run_cold_alone(self.candidate, seat)?) == Some(seat);
        if !fails {
            member.make_solitary();
        }
        Ok(fails)
    }

    pub fn verdict_from(&self, ending: Ending) -> Verdict {
        let culprit = self.command.culprit(&ending);
        let name = culprit.map(|seat| self.command.roster.members[seat].name.clone());
        match ending {
            Ending::Passed | Ending::Incomplete(_) => self.unnoticed(),
            Ending::Failed { message, .. } => Verdict::Killed {
                killer: name,
                message,
            },
            Ending::Exceeded { limit, .. } => Verdict::TimedOut {
                test: name,
                limit: limit.name().to_owned(),
            },
            Ending::DidNotCompile(message) => Verdict::DidNotCompile { message },
            Ending::Unfit(reason) => Verdict::untried(format!("it could not be put in: {reason}")),
            Ending::Interrupted => Verdict::Pending,
        }
    }
}
