//! FlexCover's trace logs. They have keys and counts, and a .cvm says which code a key stands for.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::flexcover::{Files, REPORT};
use crate::format::Reader;
use crate::syntax::{Input, numbers, quoted};
use crate::{Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: REPORT.name,
    kind: Kind::Coverage,
    reader: Reader::Text {
        recognises: |start| hits_in(start).next().is_some(),
        read,
    },
};

#[derive(Default)]
pub struct Keys {
    /// A .cvm's, each after the path of its file.
    pub listed: Vec<(String, String)>,
    /// A log's.
    counted: HashMap<String, u64>,
}

/// A player's log may mix all kinds of line end.
fn hits_in(text: &str) -> impl Iterator<Item = (String, &str)> {
    text.split(['\r', '\n']).filter_map(hit_in)
}

/// The key, and the count as it is written. The early form has a line for each hit.
fn hit_in(line: &str) -> Option<(String, &str)> {
    if let Some((_, rest)) = line.split_once("__coverage__") {
        let (key, count) = rest.trim().rsplit_once(' ').unwrap_or((rest, ""));
        let key = key.split(';').next()?.trim();
        return key.contains('@').then(|| (key.to_owned(), count));
    }
    let rest = line.trim().strip_prefix("coverage:")?;
    let [function, number] = Vec::from_iter(rest.split_whitespace())[..] else {
        return None;
    };
    let is_hit = function.starts_with(|it: char| it.is_alphabetic() || "_$".contains(it))
        && number.parse::<u32>().is_ok();
    is_hit.then(|| (format!("{function}@{number}"), "1"))
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.has_counts = true;
    let (counted, mut unreadable) = (&mut report.keys.counted, 0);
    let last = input.for_each_line(|line| {
        for (key, count) in hits_in(line) {
            match numbers::count(count) {
                Ok(count) => {
                    let sum = counted.entry(plain(&key)).or_default();
                    *sum = sum.saturating_add(count);
                }
                Err(_) => unreadable += 1,
            }
        }
        Ok(())
    })?;
    ensure!(
        !counted.is_empty(),
        "nothing up to line {last} is a key and a count"
    );
    if unreadable > 0 {
        let gap = format!("{unreadable} lines of FlexCover's log are cut short");
        report.gaps.push(gap);
    }
    Ok(())
}

/// Its compiler writes the access of some functions only at times.
fn plain(key: &str) -> String {
    key.replace("/private:", "/").replace("/protected:", "/")
}

/// Gives each log the files of all .cvm that are imported with it.
pub fn join_logs(reports: &mut [(&Path, Report)]) -> Result<()> {
    let keys = reports.iter_mut().map(|(_, report)| &mut report.keys);
    let listed = keys.flat_map(|it| std::mem::take(&mut it.listed));
    let listed = BTreeSet::from_iter(listed);
    for (path, report) in reports {
        if !report.keys.counted.is_empty() {
            join(report, &listed).with_context(|| format!("cannot import {}", path.display()))?;
        }
    }
    Ok(())
}

fn join(log: &mut Report, listed: &BTreeSet<(String, String)>) -> Result<()> {
    ensure!(
        !listed.is_empty(),
        "it is a log of FlexCover; import it in one command with the .cvm files of its build"
    );
    let (mut files, mut counted) = (Files::default(), std::mem::take(&mut log.keys.counted));
    let key_count = counted.len();
    for (path, key) in listed {
        files.add_record(path, key, counted.remove(&plain(key)).unwrap_or(0))?;
    }
    if let Some(first) = counted.keys().min().map(|it| quoted(it)) {
        let count = counted.len();
        ensure!(
            count < key_count,
            "none of its keys, such as {first}, is in a .cvm; those are of another build"
        );
        log.warn(&format!(
            "{count} of its keys, such as {first}, are in no .cvm, and are left out"
        ));
    }
    files.add_to(log)
}
