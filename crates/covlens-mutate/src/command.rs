//! One recorded command, and the ways to run its tests: warm, cold, or all of them.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, OnceLock, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use covlens_lang::Mode;
use covlens_model::ContentHash;
use covlens_runner::trials::{ColdTrial, Ending, PlannedTest, Trial, Venue, WarmStage, run_cold};
use covlens_runner::{ProbedFile, Skipping};

use crate::floor::Floor;
use crate::roster::{Member, Roster, Seat};
use crate::survey::Abilities;
use crate::{CODE_PREFIX, Candidate, Setting};

/// A test may take so many times its usual duration, and the slack.
const TIME_FACTOR: u32 = 4;
const STEP_FACTOR: u64 = 100;
const SPARE_STEPS: u64 = 200_000;
/// Any runtime can count this far.
const NO_STEP_LIMIT: u64 = 1 << 48;
/// For a run with no mutant on, whose duration is not known yet.
pub const PATIENCE: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Warm,
    Cold,
}

/// A candidate with the number that switches it on.
pub type Numbered<'a> = (u32, &'a Candidate<'a>);

pub struct Command<'a> {
    pub index: usize,
    pub name: &'a str,
    pub runtime: &'a str,
    pub venue: Venue<'a>,
    pub setting: &'a Setting<'a>,
    pub roster: &'a Roster<'a>,
    pub floor: &'a Floor<'a>,
    pub warm: Option<Box<dyn WarmStage + 'a>>,
    pub abilities: RwLock<Abilities>,
    /// The most time that a run with no mutant has spent outside of tests.
    pub cold_overhead: Mutex<Duration>,
    /// How the whole command has ended with no mutant on, once that is known.
    pub whole_control: OnceLock<Ending>,
    /// The lists of tests that have passed together. Held while the whole command is checked.
    pub checking: Mutex<HashSet<(Stage, Vec<Seat>)>>,
}

impl Command<'_> {
    pub fn abilities(&self) -> RwLockReadGuard<'_, Abilities> {
        self.abilities.read().expect("no panic under this lock")
    }

    pub fn stage_for(&self, seat: Seat) -> Stage {
        match self.roster.members[seat].surveyed.get() {
            Some(_) => Stage::Warm,
            None => Stage::Cold,
        }
    }

    /// Until a run with no mutant on shows otherwise.
    pub fn has_sound_status(&self) -> bool {
        self.whole_control
            .get()
            .is_none_or(|it| *it == Ending::Passed)
    }

    fn limit_for(&self, usual: Duration) -> Duration {
        usual * TIME_FACTOR + self.setting.slack
    }

    pub fn cold_overhead(&self) -> Duration {
        *self.cold_overhead.lock().expect("no panic under this lock")
    }

    /// `None` stands for all tests.
    pub fn cold_limit(&self, seats: Option<&[Seat]>) -> Duration {
        self.limit_for(self.duration(seats) + self.cold_overhead())
    }

    pub fn duration(&self, seats: Option<&[Seat]>) -> Duration {
        let all = || self.members().map(Member::duration).sum();
        seats.map_or_else(all, |seats| self.roster.duration(seats))
    }

    pub fn members(&self) -> impl Iterator<Item = &Member<'_>> {
        self.roster.of_command(self.index)
    }

    pub fn planned(&self, seats: &[Seat], is_control: bool) -> Vec<PlannedTest> {
        let members = seats.iter().map(|&seat| &self.roster.members[seat]);
        let spare_steps = self.abilities().spare_steps.unwrap_or(SPARE_STEPS);
        let planned = members.map(|member| PlannedTest {
            id: member.local_id.to_owned(),
            home: member.home.cloned(),
            time_limit: self.limit_for(member.duration()),
            step_limit: member.surveyed.get().map_or(NO_STEP_LIMIT, |it| {
                it.steps.saturating_mul(STEP_FACTOR) + spare_steps
            }),
            may_skip: member.may_skip(is_control),
        });
        planned.collect()
    }

    /// `None` stands for all tests.
    pub fn members_at(&self, seats: Option<&[Seat]>) -> Vec<&Member<'_>> {
        match seats {
            Some(seats) => seats.iter().map(|&it| &self.roster.members[it]).collect(),
            None => self.members().collect(),
        }
    }

    pub fn on_floor<T>(&self, seats: Option<&[Seat]>, trial: impl Fn() -> Result<T>) -> Result<T> {
        self.floor.hold(&self.members_at(seats), trial)
    }

    /// Without a mutant, it is a control.
    pub fn run(&self, stage: Stage, mutant: Option<Numbered>, seats: &[Seat]) -> Result<Ending> {
        match self.warm.as_ref().filter(|_| stage == Stage::Warm) {
            Some(warm) => self.on_floor(Some(seats), || {
                let overhead = self.abilities().overhead;
                let start = Instant::now();
                let ending = warm.run(&Trial {
                    mutant: mutant.map(|(number, _)| number),
                    tests: &self.planned(seats, mutant.is_none()),
                    set_up_limit: self.limit_for(overhead),
                })?;
                if ending == Ending::Passed {
                    let mut abilities = self.abilities.write().expect("no panic under this lock");
                    abilities.note_trial(start.elapsed());
                }
                Ok(ending)
            }),
            None => self.run_cold(mutant.map(|(_, candidate)| candidate), Some(seats)),
        }
    }

    /// `None` runs all tests.
    pub fn run_cold(&self, mutant: Option<&Candidate>, seats: Option<&[Seat]>) -> Result<Ending> {
        let time_limit = mutant.map_or(PATIENCE, |_| self.cold_limit(seats));
        self.run_cold_within(time_limit, mutant, seats)
    }

    pub fn run_cold_within(
        &self,
        time_limit: Duration,
        mutant: Option<&Candidate>,
        seats: Option<&[Seat]>,
    ) -> Result<Ending> {
        self.on_floor(seats, || self.launch_cold(time_limit, mutant, seats))
    }

    /// Runs one test while no other trial runs.
    pub fn run_cold_alone(&self, mutant: &Candidate, seat: Seat) -> Result<Ending> {
        let seats = Some(&[seat][..]);
        let time_limit = self.cold_limit(seats);
        (self.floor).hold_alone(|| self.launch_cold(time_limit, Some(mutant), seats))
    }

    fn launch_cold(
        &self,
        time_limit: Duration,
        mutant: Option<&Candidate>,
        seats: Option<&[Seat]>,
    ) -> Result<Ending> {
        let mut files = unprobed(self.setting.files);
        let edited = mutant.map(|it| it.source.language.edited(it.source.text, it.edit));
        if let Some((candidate, text)) = mutant.zip(edited.as_ref()) {
            let file = &mut files[candidate.source.index];
            let language = candidate.source.language;
            let instrumented = match language.instrument(file.path.extension(), text, Mode::Plain) {
                Ok(instrumented) => instrumented,
                Err(unreadable) => return Ok(Ending::DidNotCompile(unreadable.reason)),
            };
            // Another worker may be writing the code of another edit that gives the same text.
            file.code += &candidate.mutant.id.to_string();
            store_code(self.setting, file, text, &instrumented.code)?;
            file.slots = 0..instrumented.outline.probe_count.max(1);
        }
        let skipping = seats.map(|seats| self.skipping_all_but(seats));
        let path = mutant.map(|it| &it.mutant.path);
        let trial = ColdTrial {
            files: &files,
            edit: path.zip(edited.as_deref()),
            skipping: skipping.as_ref(),
            excused: &self.excused_ids(seats.is_none()),
            unskippable: &self.ids_of(seats, |it| !it.may_skip(false)).collect(),
            expected: &Vec::from_iter(self.ids_of(seats, Member::has_passed)),
            is_recorded: &|id| self.roster.find(self.index, id).is_some(),
            excuses_status: !self.has_sound_status(),
            time_limit,
        };
        run_cold(self.venue, &trial)
    }

    fn with_parents<'m>(&self, id: &'m str) -> impl Iterator<Item = &'m str> + use<'m> {
        covlens_runner::parent_ids(self.runtime, id).chain([id])
    }

    /// Where such a test is not left out, it may take its parents down with it.
    fn excused_ids(&self, with_parents: bool) -> HashSet<String> {
        let excused = self.members().filter(|it| it.standing().kills_nothing());
        let ids = excused.map(|member| member.local_id);
        match with_parents {
            true => (ids.flat_map(|id| self.with_parents(id)).map(str::to_owned)).collect(),
            false => ids.map(str::to_owned).collect(),
        }
    }

    /// Of the tests that can kill and are `wanted`. `None` stands for all tests.
    fn ids_of<'c>(
        &'c self,
        seats: Option<&[Seat]>,
        wanted: impl Fn(&Member<'c>) -> bool,
    ) -> impl Iterator<Item = String> {
        let tests = self.members_at(seats).into_iter();
        let tests = tests.filter(move |it| wanted(it) && !it.standing().kills_nothing());
        tests.map(|it| it.local_id.to_owned())
    }

    fn skipping_all_but(&self, seats: &[Seat]) -> Skipping {
        let wanted = || seats.iter().map(|&seat| &self.roster.members[seat]);
        let ids = wanted().flat_map(|member| self.with_parents(member.local_id));
        let ids: HashSet<&str> = ids.collect();
        let homes: BTreeSet<_> = wanted().filter_map(|member| member.home).collect();
        let others = || self.members().filter(|it| !ids.contains(it.local_id));
        let other_homes = others().filter_map(|member| member.home);
        Skipping {
            tests: others().map(|it| it.local_id.to_owned()).collect(),
            files: (other_homes.filter(|it| !homes.contains(it)).cloned()).collect(),
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.venue.is_stopping.load(Ordering::Relaxed)
    }
}

/// The same files, each to run as it is.
pub fn unprobed(files: &[ProbedFile]) -> Vec<ProbedFile> {
    let mut files = files.to_vec();
    for file in &mut files {
        file.slots = 0..0;
    }
    files
}

/// Gives the file this code, which goes with this text. Runtimes cache by its name what they make
/// of the two.
pub fn store_code(
    setting: &Setting,
    file: &mut ProbedFile,
    text: &[u8],
    code: &[u8],
) -> Result<()> {
    let hash = ContentHash::of_parts([file.code.as_bytes(), text, code]);
    file.code = format!("{CODE_PREFIX}{hash}.code");
    Ok(fs::write(setting.code_folder.join(&file.code), code)?)
}
