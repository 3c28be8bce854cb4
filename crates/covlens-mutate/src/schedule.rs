//! Keeps all workers busy until every mutant has a verdict.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use anyhow::{Result, bail};
use covlens_model::{TestName, Verdict};

use crate::command::Command;
use crate::judge::Case;
use crate::ordering::Experience;
use crate::parallel::in_parallel;
use crate::roster::{Roster, Seat, Standing};
use crate::staging::with_stages;
use crate::{Candidate, Setting};

type Report<'a> = &'a (dyn Fn(usize, Verdict) -> Result<()> + Sync);

pub struct Summary {
    /// Tests that passed in the record, but failed now with no mutant on.
    pub flaky: Vec<TestName>,
    /// Tests that pass only among the rest of their suite, which makes trials slow.
    pub order_dependent: Vec<TestName>,
}

/// `report` hears each candidate's index and verdict, from any thread. A later verdict for the same
/// one replaces the earlier. Once the user has told covlens to stop, it hears no more.
pub fn try_all(setting: &Setting, candidates: &[Candidate], report: Report) -> Result<Summary> {
    let to_survey = |roster: &Roster, numbers: &HashSet<u32>| exposed(roster, candidates, numbers);
    with_stages(setting, candidates, to_survey, |staged| {
        let court = Court {
            candidates,
            commands: staged.commands,
            command_of_group: staged.command_of_group,
            experience: Experience::default(),
        };
        hear_all(&court, staged.roster, setting.jobs, report)
    })
}

fn hear_all(court: &Court, roster: &Roster, jobs: usize, report: Report) -> Result<Summary> {
    let with_standing = |standing: Standing| {
        let members = roster.members.iter().filter(|it| it.standing() == standing);
        members.map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    let witnesses = Mutex::new(Vec::new());
    let mut waiting: Vec<usize> = (0..court.candidates.len()).collect();
    while !waiting.is_empty() {
        in_parallel(jobs, &waiting, |&index| {
            let verdict = court.verdict(index)?;
            if court.has_spoilt_test() {
                return Ok(());
            }
            let witness = verdict.witness().map(|it| (index, it.clone()));
            (witnesses.lock().expect("no panic under this lock")).extend(witness);
            match verdict {
                Verdict::Pending => Ok(()),
                verdict => report(index, verdict),
            }
        })?;
        // A test may turn out to be flaky or spoilt after it has been given credit.
        court.check_killers()?;
        let spoilt = with_standing(Standing::Spoilt);
        let flaky = [with_standing(Standing::Flaky), spoilt.clone()].concat();
        let mut witnesses = witnesses.lock().expect("no panic under this lock");
        let void = witnesses.extract_if(.., |(_, name)| flaky.contains(name));
        waiting = void.map(|(index, _)| index).collect();
        (waiting.iter()).try_for_each(|&index| report(index, Verdict::Pending))?;
        if let Some(name) = spoilt.first() {
            bail!(
                "{} passed at first, and now fails with no mutant on: a mutant has left something \
                 behind, such as a file or a row in a database. Clean that up, and mark the code \
                 that should have done so with `covlens: no-mutate`",
                name.id
            );
        }
    }
    Ok(Summary {
        flaky: with_standing(Standing::Flaky),
        order_dependent: with_standing(Standing::NeedsSuite),
    })
}

struct Court<'a> {
    candidates: &'a [Candidate<'a>],
    commands: &'a [Command<'a>],
    command_of_group: &'a [usize],
    experience: Experience,
}

impl Court<'_> {
    fn has_spoilt_test(&self) -> bool {
        let mut members = self.commands.iter().flat_map(Command::members);
        members.any(|it| it.standing() == Standing::Spoilt)
    }

    fn check_killers(&self) -> Result<()> {
        for command in self.commands.iter().filter(|it| !it.is_stopping()) {
            let mut killers = self.experience.killers();
            killers.retain(|&seat| {
                let member = &command.roster.members[seat];
                member.command == command.index && member.standing() == Standing::Sound
            });
            command.still_pass(&killers)?;
        }
        Ok(())
    }

    fn verdict(&self, index: usize) -> Result<Verdict> {
        let candidate = &self.candidates[index];
        let programs = candidate.exposure.programs.iter();
        let programs: BTreeSet<usize> = programs.map(|&it| self.command_of_group[it]).collect();
        let mut so_far = Verdict::NotCovered;
        for command in self.commands {
            if command.is_stopping() || self.has_spoilt_test() {
                return Ok(Verdict::Pending);
            }
            let case = Case {
                number: index as u32,
                candidate,
                command,
                experience: &self.experience,
                runs_in_program: programs.contains(&command.index),
            };
            match case.verdict()? {
                _ if command.is_stopping() => return Ok(Verdict::Pending),
                Verdict::NotCovered => {}
                Verdict::Survived if matches!(so_far, Verdict::Skipped { .. }) => {}
                open @ (Verdict::Survived | Verdict::Skipped { .. }) => so_far = open,
                decided => return Ok(decided),
            }
        }
        Ok(so_far)
    }
}

/// The tests that could notice any of these candidates.
fn exposed(roster: &Roster, candidates: &[Candidate], numbers: &HashSet<u32>) -> BTreeSet<Seat> {
    let exposures = numbers.iter().map(|&it| &candidates[it as usize].exposure);
    let tests = exposures.map(|it| &it.reaching | &it.dependent);
    roster.seats(tests.reduce(|all, more| all | more).unwrap_or_default())
}
