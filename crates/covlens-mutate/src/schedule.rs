//! Prepares each command's stages, and keeps all workers busy until every mutant has a verdict.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, RwLock};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Result, bail};
use covlens_model::{Group, TestName, Verdict};
use covlens_runner::ProbedFile;

use crate::command::{Command, store_code, unprobed};
use crate::floor::Floor;
use crate::judge::Case;
use crate::ordering::Experience;
use crate::roster::{Roster, Seat, Standing};
use crate::survey::{self, Abilities};
use crate::{Candidate, Setting};

/// Until it has been measured.
const ASSUMED_COLD_OVERHEAD: Duration = Duration::from_millis(500);

pub struct Summary {
    /// Tests that passed in the record, but failed now with no mutant on.
    pub flaky: Vec<TestName>,
    /// Tests that pass only among the rest of their suite, which makes trials slow.
    pub order_dependent: Vec<TestName>,
}

/// `report` hears each candidate's index and verdict, from any thread. A later verdict for the same
/// one replaces the earlier. Once the user has told covlens to stop, it hears no more.
pub fn try_all(
    setting: &Setting,
    candidates: &[Candidate],
    report: &(dyn Fn(usize, Verdict) -> Result<()> + Sync),
) -> Result<Summary> {
    let (leading_groups, command_of_group) = distinct_commands(&setting.record.groups);
    let roster = Roster::new(setting, &command_of_group);
    let (files, numbers) = switched_files(setting, candidates)?;
    let floor = Floor::new(setting, &roster);
    let mut commands = Vec::new();
    let mut surveys = Vec::new();
    for (index, &leading) in leading_groups.iter().enumerate() {
        let Group { suite, runtime, .. } = &setting.record.groups[leading];
        let venue = setting.venues[leading];
        let is_its_own =
            |number: &u32| candidates[*number as usize].source.language.name() == runtime;
        let switchable: HashSet<u32> = numbers.iter().copied().filter(is_its_own).collect();
        let seats = seats_to_survey(&roster, index, candidates, &switchable);
        let command = Command {
            index,
            name: &suite.name,
            runtime,
            venue,
            setting,
            roster: &roster,
            floor: &floor,
            warm: match seats.is_empty() {
                true => None,
                false => covlens_runner::trials::warm_stage(runtime, venue, &files)?,
            },
            abilities: RwLock::new(Abilities {
                switchable,
                ..Abilities::default()
            }),
            cold_overhead: Mutex::new(ASSUMED_COLD_OVERHEAD),
            passes_whole: Default::default(),
            checking: Mutex::default(),
        };
        let chunks = survey::chunks(&command, &seats, setting.jobs);
        surveys.extend(chunks.into_iter().map(|chunk| (index, chunk)));
        commands.push(command);
    }
    in_parallel(setting.jobs, &surveys, |(index, seats)| {
        commands[*index].survey(seats)
    })?;

    let court = Court {
        candidates,
        commands: &commands,
        command_of_group: &command_of_group,
        experience: Experience::default(),
    };
    let with_standing = |standing: Standing| {
        let members = roster.members.iter().filter(|it| it.standing() == standing);
        members.map(|it| it.name.clone()).collect::<Vec<_>>()
    };
    let witnesses = Mutex::new(Vec::new());
    let mut waiting: Vec<usize> = (0..candidates.len()).collect();
    while !waiting.is_empty() {
        in_parallel(setting.jobs, &waiting, |&index| {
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

/// The first group of each command, and the command of each group. Tests of different runtimes need
/// different stages, so they count as different commands. Programs go with any tests of theirs.
fn distinct_commands(groups: &[Group]) -> (Vec<usize>, Vec<usize>) {
    let mut leading: Vec<usize> = Vec::new();
    let mut command_of_group = vec![0; groups.len()];
    let mut with_tests_first: Vec<usize> = (0..groups.len()).collect();
    with_tests_first.sort_by_key(|&index| groups[index].is_suite_wide);
    for index in with_tests_first {
        let group = &groups[index];
        let known = leading.iter().position(|&it| {
            groups[it].suite.runs_like(&group.suite)
                && (groups[it].runtime == group.runtime || group.is_suite_wide)
        });
        command_of_group[index] = known.unwrap_or(leading.len());
        leading.extend(known.is_none().then_some(index));
    }
    (leading, command_of_group)
}

/// The record's files with switches in the place of probes, and the numbers that those switch.
/// A candidate's number is its index.
fn switched_files(
    setting: &Setting,
    candidates: &[Candidate],
) -> Result<(Vec<ProbedFile>, Vec<u32>)> {
    let numbered: Vec<(u32, &Candidate)> = (0..).zip(candidates).collect();
    let by_file: Vec<_> =
        (numbered.chunk_by(|a, b| a.1.source.index == b.1.source.index)).collect();
    let results = Mutex::new((unprobed(setting.files), Vec::new()));
    in_parallel(setting.jobs, &by_file, |of_file| {
        let source = of_file[0].1.source;
        let plain = &setting.files[source.index];
        let edits: Vec<_> = of_file.iter().map(|(n, it)| (*n, it.edit)).collect();
        let switched = (source.language).switched(plain.path.extension(), source.text, &edits);
        if switched.numbers.is_empty() {
            return Ok(());
        }
        let (files, numbers) = &mut *results.lock().expect("no panic under this lock");
        store_code(
            setting,
            &mut files[source.index],
            source.text,
            &switched.code,
        )?;
        files[source.index].slots = 0..1;
        numbers.extend(switched.numbers);
        Ok(())
    })?;
    Ok(results.into_inner().expect("no panic under this lock"))
}

fn seats_to_survey(
    roster: &Roster,
    command: usize,
    candidates: &[Candidate],
    switchable: &HashSet<u32>,
) -> Vec<Seat> {
    let mut exposures = switchable
        .iter()
        .map(|&it| &candidates[it as usize].exposure);
    let Some(first) = exposures.next() else {
        return Vec::new();
    };
    let mut tests = &first.reaching | &first.dependent;
    for exposure in exposures {
        tests |= &exposure.reaching | &exposure.dependent;
    }
    let seats = roster.seats(tests).into_iter();
    seats
        .filter(|&it| roster.members[it].command == command)
        .collect()
}

/// Takes the items in their order, and no more of them after an error.
fn in_parallel<T: Sync>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let start = |_| {
            let builder = thread::Builder::new().stack_size(covlens_lang::STACK_BYTES);
            builder.spawn_scoped(scope, take_turns)
        };
        let workers: Vec<_> = (0..jobs.min(items.len())).map(start).collect();
        workers.into_iter().try_for_each(|worker| {
            let joined = worker?.join();
            joined.unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    })
}
