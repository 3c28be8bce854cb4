//! Picks a mirror's messages out of a trace log, and writes them as the logs of processes.
//!
//! A message is `__covlens__ MIRROR RUN SERIAL KIND FIELDS ;`, anywhere within a line. A text is `x`
//! and then four hexadecimal digits for each UTF-16 unit, which no console quotes or breaks.
//!
//! | Kind | Fields |
//! | --- | --- |
//! | `hold` | None. Hits are in memory until the next message. |
//! | `hits` | Slots, with commas between them |
//! | `begin` | The test's name |
//! | `end` | Its outcome, its milliseconds, and its message |

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use covlens_model::{ContentHash, Outcome};
use encoding_rs_io::DecodeReaderBytes;

use super::NAME;
use crate::ProbedFile;
use crate::protocol::{FIRST_SLOT, VERSION, line};

const MARK: &str = "__covlens__ ";
const MIRROR_DIGITS: usize = 12;
/// A longer line is read in pieces. None of ours is that long.
const LONGEST_LINE: u64 = 1 << 20;
const MOST_RUNS: usize = 10_000;
const LOST_LINES: &str = "the trace log lacks some of the lines that a program wrote";

/// One run of a program.
struct Run {
    number: usize,
    log: String,
    next_serial: u64,
    last_message: String,
    /// Empty outside of tests.
    context: String,
    is_holding: bool,
    lacks_lines: bool,
}

/// It changes with the sources and with their slots.
pub fn name_of_mirror(files: &[ProbedFile]) -> String {
    let own = files.iter().filter(|it| it.language == NAME);
    let rows = own.map(|it| format!("{} {} {}\n", it.path, it.code, it.slots.start));
    let hash = ContentHash::of(String::from_iter(rows).as_bytes());
    format!("{:.MIRROR_DIGITS$}", hash.to_string())
}

/// Calls `visit` with each mirror's name and the rest of its message, until that returns false.
fn for_each_message(log: impl Read, mut visit: impl FnMut(&str, &str) -> bool) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, DecodeReaderBytes::new(log));
    let (finder, mut block) = (memchr::memmem::Finder::new(MARK), Vec::new());
    loop {
        block.clear();
        block.extend(reader.fill_buf()?);
        reader.consume(block.len());
        reader
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut block)?;
        if block.is_empty() {
            return Ok(());
        }
        let mut starts = finder.find_iter(&block).peekable();
        while let Some(start) = starts.next() {
            let rest = &block[start + MARK.len()..*starts.peek().unwrap_or(&block.len())];
            let line = rest.split(|it| matches!(it, b'\n' | b'\r')).next();
            let line = String::from_utf8_lossy(line.unwrap_or_default());
            let is_name =
                |it: &str| it.len() == MIRROR_DIGITS && u64::from_str_radix(it, 16).is_ok();
            let parts = line.split_once(' ').filter(|it| is_name(it.0));
            if parts.is_some_and(|(mirror, message)| !visit(mirror, message)) {
                return Ok(());
            }
        }
    }
}

pub fn is_trace_log(file: impl Read) -> io::Result<bool> {
    let mut has_message = false;
    for_each_message(file, |_, _| {
        has_message = true;
        false
    })?;
    Ok(has_message)
}

/// Returns warnings.
pub fn split(log: impl Read, files: &[ProbedFile], run_folder: &Path) -> Result<Vec<String>> {
    let (own_name, mut foreign_count) = (name_of_mirror(files), 0);
    let slots = 0..files.last().map_or(0, |it| it.slots.end);
    let (mut runs, mut ended) = (BTreeMap::<String, Run>::new(), Vec::new());
    let mut outcome = Ok(());
    for_each_message(log, |mirror, message| {
        let (name, message) = message.split_once(' ').unwrap_or((message, ""));
        if mirror != own_name {
            foreign_count += 1;
            return true;
        }
        // Under a frozen clock, two runs have one name.
        if runs.get(name).is_some_and(|run| run.ends_before(message)) {
            ended.extend(runs.remove(name));
        }
        let number = runs.len() + ended.len();
        let run = runs
            .entry(name.to_owned())
            .or_insert_with(|| Run::new(number, files));
        outcome = run.take(message, &slots);
        outcome.is_ok() && number < MOST_RUNS
    })?;
    outcome?;
    ended.extend(runs.into_values());
    ensure!(
        ended.len() <= MOST_RUNS,
        "it has more than {MOST_RUNS} runs"
    );
    ensure!(
        !ended.is_empty(),
        "it was written by a mirror of other sources than the last; build that one, and run it again"
    );
    for run in ended {
        fs::write(
            run_folder.join(format!("{:05}.log", run.number)),
            run.finish(),
        )?;
    }
    let warning = format!(
        "{foreign_count} lines of the trace log are of an earlier mirror, and are left out"
    );
    Ok(Vec::from_iter((foreign_count > 0).then_some(warning)))
}

/// Up to its closing mark, or empty if it was cut short before that.
fn whole(message: &str) -> &str {
    message.split_once(" ;").map_or("", |it| it.0)
}

fn decoded(field: &str) -> Option<String> {
    let digits = field.strip_prefix('x')?.as_bytes().chunks(4);
    let units = digits.map(|it| u16::from_str_radix(str::from_utf8(it).ok()?, 16).ok());
    Some(String::from_utf16_lossy(
        &units.collect::<Option<Vec<_>>>()?,
    ))
}

impl Run {
    /// Nothing shows which classes are linked, so each test is taken to depend on them all.
    fn new(number: usize, files: &[ProbedFile]) -> Self {
        let mut run = Self {
            number,
            log: String::new(),
            next_serial: 0,
            last_message: String::new(),
            context: String::new(),
            is_holding: false,
            lacks_lines: false,
        };
        run.write(&["covlens", VERSION, NAME]);
        for file in files.iter().filter(|it| it.language == NAME) {
            let [count, first] = [file.slots.len(), FIRST_SLOT + file.slots.start as usize];
            let (count, first) = (count.to_string(), first.to_string());
            run.write(&["load", file.path.as_str(), &file.code, &count, &first]);
        }
        run
    }

    fn write(&mut self, fields: &[&str]) {
        self.log += &line(fields);
    }

    /// Whether this is the first message of another run, and not its own first written twice.
    fn ends_before(&self, message: &str) -> bool {
        message.starts_with("0 ") && whole(message) != self.last_message
    }

    fn take(&mut self, message: &str, slots: &Range<u32>) -> Result<()> {
        whole(message).clone_into(&mut self.last_message);
        let fields = Vec::from_iter(whole(message).split(' '));
        let Ok(serial) = fields[0].parse::<u64>() else {
            self.lacks_lines = true;
            return Ok(());
        };
        // Some consoles write each line twice.
        if serial >= self.next_serial {
            self.lacks_lines |= serial > self.next_serial;
            self.next_serial = serial.saturating_add(1);
            self.is_holding = fields[1..] == ["hold"];
            self.lacks_lines |= !self.is_holding && !self.translate(&fields[1..], serial, slots)?;
        }
        Ok(())
    }

    /// Returns whether the message is sound.
    fn translate(&mut self, fields: &[&str], serial: u64, slots: &Range<u32>) -> Result<bool> {
        let context = self.context.clone();
        match *fields {
            ["hits", list] => {
                let numbers = list.split(',').map(|it| {
                    let slot = it.parse().ok().filter(|it| slots.contains(it))?;
                    Some((FIRST_SLOT + slot as usize).to_string())
                });
                let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else {
                    return Ok(false);
                };
                self.write(&["hits", &context, &numbers.join(" ")]);
            }
            ["begin", name] => {
                let Some(name) = decoded(name) else {
                    return Ok(false);
                };
                ensure!(
                    !name.trim().is_empty(),
                    "`Covlens.beginTest` was given no name"
                );
                let context = format!("{}-{serial}", self.number);
                let time = ((self.number as u64) << 32).saturating_add(serial);
                self.write(&["test", &context, &time.to_string(), &name]);
                self.context = context;
            }
            ["end", outcome, time, message] => {
                let (Some(outcome), Ok(time), Some(message)) =
                    (decoded(outcome), time.parse::<f64>(), decoded(message))
                else {
                    return Ok(false);
                };
                let known = Outcome::from_name(&outcome.trim().to_lowercase()).with_context(|| {
                    format!(
                        "`Covlens.endTest` was given the outcome {outcome:?}; give passed, failed, \
                         error, skipped or expected-failure"
                    )
                })?;
                if !context.is_empty() {
                    let micros = ((time * 1000.0) as u64).to_string();
                    self.write(&["result", &context, known.name(), &micros, &message]);
                }
                self.context.clear();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn finish(mut self) -> String {
        self.write(&["end"]);
        if self.is_holding {
            self.write(&["hold"]);
        }
        if self.lacks_lines {
            self.write(&["session-end", LOST_LINES]);
        }
        self.log
    }
}
