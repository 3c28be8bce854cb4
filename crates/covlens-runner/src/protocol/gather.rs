//! Joins the logs and the shared memory of all processes of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use covlens_model::{Frame, Hits, Outcome, ProjectPath, Skipped, Test};

use super::Observed;
use super::attribution::Attribution;
use super::message::Message;
use crate::Job;

/// The bytes before this in a `.hits` file are no slots. Byte 0 says that the log lacks something.
pub const FIRST_SLOT: usize = 8;
const MAX_SLOTS: usize = 1 << 26;

const LOST_DATA: &str = "a process could not write down all that it saw; is the disk full?";

pub fn gather(job: &Job) -> Result<Observed> {
    let mut run = Run {
        job,
        observed: Observed::default(),
        attribution: Attribution::default(),
        resolved: BTreeMap::new(),
        hints: BTreeSet::new(),
    };
    let mut stems = BTreeSet::new();
    for entry in fs::read_dir(job.run_folder).context("the command removed .covlens/")? {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|it| it == "log" || it == "hits")
        {
            stems.insert(path.with_extension("log"));
        }
    }
    for log in stems {
        if run.read_process(&log).is_err() {
            run.observed.gaps.insert(LOST_DATA.to_owned());
        }
    }
    Ok(run.finish())
}

struct Run<'a> {
    job: &'a Job<'a>,
    observed: Observed,
    attribution: Attribution,
    resolved: BTreeMap<PathBuf, Option<String>>,
    hints: BTreeSet<String>,
}

#[derive(Default)]
struct Process {
    runtime: String,
    context: String,
    /// The process's own group, and the one that it is in now.
    own_group: usize,
    group: usize,
    open_sessions: u32,
    /// Whether it keeps hits in its own memory at times, in place of shared memory.
    is_buffered: bool,
    is_holding: bool,
    /// For each slot of this process, the record's.
    slots: Vec<Option<u32>>,
    /// The slots that it has loaded a file for, whether or not the record has that file.
    announced: Hits,
}

impl Run<'_> {
    fn read_process(&mut self, log: &Path) -> io::Result<()> {
        let mut process = Process::default();
        let mut reader = BufReader::new(File::open(log)?);
        let mut line = Vec::new();
        let mut understood_all = true;
        while reader.read_until(b'\n', &mut line)? > 0 {
            // A last line without its end is from a process that was killed while writing it.
            if let Some(whole) = line.strip_suffix(b"\n") {
                let text = String::from_utf8_lossy(whole);
                let taken = Message::parse(&text).and_then(|it| self.take(&mut process, it));
                understood_all &= taken.is_some();
            }
            line.clear();
        }
        if process.open_sessions > 0 {
            let gap = "the test runner ended before its tests did";
            self.observed.gaps.insert(gap.to_owned());
        }
        if process.is_holding {
            let gap = "a process was killed before it handed over its hits or counts";
            self.observed.gaps.insert(gap.to_owned());
        }
        if !process.slots.is_empty() && !process.is_buffered {
            self.read_shared_memory(&process, log)?;
        }
        understood_all
            .then_some(())
            .ok_or(io::ErrorKind::InvalidData.into())
    }

    /// `None` if the message names something that does not exist.
    fn take(&mut self, process: &mut Process, message: Message) -> Option<()> {
        match message {
            Message::Hello { runtime } => {
                process.runtime = runtime.to_owned();
                process.own_group = self.attribution.add_group(runtime);
                process.group = process.own_group;
                self.observed.runtimes.insert(runtime.to_owned());
            }
            Message::Load {
                path,
                code,
                probe_count,
                first_slot,
            } => self.load(process, &path, code, probe_count, first_slot)?,
            Message::Enter { context } => context.clone_into(&mut process.context),
            Message::Hits { context, slots } => {
                let mut hits = Vec::new();
                for slot in slots.split(' ') {
                    hits.extend(*process.slots.get(slot.parse::<usize>().ok()?)?);
                }
                // A bitmap grows much faster at its end.
                hits.sort_unstable();
                self.credit(process, context, &Hits::from_iter(hits));
            }
            Message::Counts { pairs } => {
                for pair in pairs.split(' ') {
                    let (slot, count) = pair.split_once(':')?;
                    let slot = *process.slots.get(slot.parse::<usize>().ok()?)?;
                    self.count(slot, count.parse().ok()?);
                }
            }
            Message::Hold => process.is_holding = true,
            Message::End => {
                process.is_buffered = true;
                process.is_holding = false;
            }
            Message::Test { context, time, id } => {
                let test = Test::begun(process.runtime.clone(), id);
                self.attribution.begin(context, process.group, time, test)?;
            }
            Message::Result {
                context,
                outcome,
                micros,
                message,
            } => {
                let test = self.attribution.test(context)?;
                test.outcome = outcome;
                test.frames.clear();
                test.duration_micros = micros;
                test.message = Some(message).filter(|message| !message.is_empty());
            }
            Message::Frame {
                context,
                path,
                line,
            } => {
                let path = ProjectPath::below(self.job.root, Path::new(&path));
                let frames = &mut self.attribution.test(context)?.frames;
                frames.extend(path.map(|path| Frame { path, line }));
            }
            Message::Home { context, path } => {
                let home = ProjectPath::below(self.job.root, Path::new(&path));
                self.attribution.test(context)?.home = home;
            }
            Message::Read { context, path } => {
                if let Some(path) = self.within_project(Path::new(&path)) {
                    self.attribution.note(process.group, context, |trace| {
                        trace.uses.read.insert(path.clone());
                    });
                }
            }
            Message::ReadUnseen { context } => {
                (self.attribution).note(process.group, context, |it| it.uses.read_unseen = true);
            }
            Message::Lasting { context } => self.attribution.note_lasting(context),
            Message::Worker => self.attribution.isolate(process.own_group)?,
            Message::Realm => {
                process.group = self.attribution.add_group(&process.runtime);
                self.attribution.isolate(process.group)?;
            }
            Message::RealmEnd => process.group = process.own_group,
            Message::Session => process.open_sessions += 1,
            Message::SessionEnd { cut_short } => {
                process.open_sessions = process.open_sessions.saturating_sub(1);
                if !cut_short.is_empty() {
                    self.observed.gaps.insert(cut_short);
                }
            }
            Message::Unobserved { path, line, reason } => {
                let path = ProjectPath::try_from(path).ok()?;
                self.observed
                    .unobserved
                    .insert(Skipped { path, line, reason });
            }
            Message::Note(text) => {
                self.observed.notes.insert(text);
            }
            Message::Hint(text) => {
                self.hints.insert(text);
            }
        }
        Some(())
    }

    /// Gives a file its slots in the process. They lead nowhere if it is another version.
    fn load(
        &mut self,
        process: &mut Process,
        path: &str,
        code: &str,
        probe_count: u32,
        first_slot: Option<u32>,
    ) -> Option<()> {
        let next_slot = process.slots.len().max(FIRST_SLOT);
        let first_slot = first_slot.map_or(next_slot, |slot| slot as usize);
        let end = Some(first_slot + probe_count as usize).filter(|&end| end <= MAX_SLOTS)?;
        process.slots.resize(end.max(next_slot), None);
        process
            .announced
            .insert_range(end as u32 - probe_count..end as u32);
        let files = self.job.files;
        if let Ok(index) = files.binary_search_by(|file| file.path.as_str().cmp(path)) {
            let file = &files[index];
            if file.code == code {
                let places = process.slots[first_slot..end].iter_mut();
                for (place, slot) in places.zip(file.slots.clone()) {
                    *place = Some(slot);
                }
                self.attribution
                    .note(process.group, &process.context, |it| {
                        it.uses.loaded.insert(index as u32);
                    });
            } else {
                self.observed.unobserved.insert(Skipped {
                    path: file.path.clone(),
                    line: 1,
                    reason: "a build of another version of it ran; build again".to_owned(),
                });
            }
        }
        Some(())
    }

    fn credit(&mut self, process: &Process, contexts: &str, hits: &Hits) {
        (self.attribution).note(process.group, contexts, |trace| trace.hits |= hits);
    }

    /// An absolute path as one from the root, through any links and `..` in it.
    fn within_project(&mut self, path: &Path) -> Option<String> {
        let root = self.job.root;
        let resolve = || {
            let (real, missing) = path.ancestors().find_map(|above| {
                Some((above.canonicalize().ok()?, path.strip_prefix(above).ok()?))
            })?;
            let real: PathBuf = real.components().chain(missing.components()).collect();
            Some(real.strip_prefix(root).ok()?.to_str()?.to_owned())
        };
        let known = self.resolved.entry(path.to_owned());
        known.or_insert_with(resolve).clone()
    }

    fn count(&mut self, slot: Option<u32>, count: u64) {
        if let (Some(slot), 1..) = (slot, count) {
            let sum = self.observed.counts.entry(slot).or_default();
            *sum = sum.saturating_add(count);
        }
    }

    /// What is left in shared memory belongs to the context that the process ended in.
    fn read_shared_memory(&mut self, process: &Process, log: &Path) -> io::Result<()> {
        let bytes = fs::read(log.with_extension("hits"))?;
        let mut set =
            (bytes.iter().enumerate()).filter_map(|(slot, &byte)| (byte != 0).then_some(slot));
        let left = set.clone().filter_map(|slot| *process.slots.get(slot)?);
        self.credit(process, &process.context, &left.collect());
        let is_announced =
            |slot: usize| slot < FIRST_SLOT || process.announced.contains(slot as u32);
        if !set.all(is_announced) {
            let gap =
                "a program ended while it was being initialised, and some of its hits are lost";
            self.observed.gaps.insert(gap.to_owned());
        }
        if self.job.counts {
            let counts = fs::read(log.with_extension("counts"))?;
            for (&count, slot) in counts.as_chunks().0.iter().zip(&process.slots) {
                self.count(*slot, u64::from_ne_bytes(count));
            }
        }
        match bytes.first() {
            Some(0) if bytes.len() >= process.slots.len() => Ok(()),
            _ => Err(io::ErrorKind::WriteZero.into()),
        }
    }

    fn finish(mut self) -> Observed {
        let observed = &mut self.observed;
        (observed.tests, observed.groups) = self.attribution.finish();
        if observed.tests.is_empty() && self.job.live.is_none() {
            observed.notes.append(&mut self.hints);
        }
        for test in &observed.tests {
            if test.outcome == Outcome::Interrupted {
                observed.gaps.insert(format!("{} did not finish", test.id));
            }
        }
        self.observed
    }
}
