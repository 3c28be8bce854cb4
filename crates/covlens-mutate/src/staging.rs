//! Prepares each recorded command for trials.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use anyhow::Result;
use covlens_model::Group;
use covlens_runner::ProbedFile;

use crate::command::{Command, store_code, unprobed};
use crate::floor::Floor;
use crate::parallel::in_parallel;
use crate::roster::{Roster, Seat};
use crate::survey::{self, Abilities};
use crate::{Candidate, Setting};

/// Until it has been measured.
const ASSUMED_COLD_OVERHEAD: Duration = Duration::from_millis(500);

pub struct Staged<'a> {
    pub roster: &'a Roster<'a>,
    pub commands: &'a [Command<'a>],
    pub command_of_group: &'a [usize],
}

/// `to_survey` chooses the tests for a warm stage that can switch the candidates with these indexes.
pub fn with_stages<T>(
    setting: &Setting,
    candidates: &[Candidate],
    to_survey: impl Fn(&Roster, &HashSet<u32>) -> BTreeSet<Seat>,
    work: impl FnOnce(Staged) -> Result<T>,
) -> Result<T> {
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
        let seats = to_survey(&roster, &switchable);
        let seats = Vec::from_iter(
            seats
                .into_iter()
                .filter(|&it| roster.members[it].command == index),
        );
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
            whole_control: Default::default(),
            checking: Mutex::default(),
        };
        let chunks = survey::chunks(&command, &seats, setting.jobs);
        surveys.extend(chunks.into_iter().map(|chunk| (index, chunk)));
        commands.push(command);
    }
    in_parallel(setting.jobs, &surveys, |(index, seats)| {
        commands[*index].survey(seats)
    })?;

    work(Staged {
        roster: &roster,
        commands: &commands,
        command_of_group: &command_of_group,
    })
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
