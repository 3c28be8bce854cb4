//! The copies of Devel::Cover's cover.json that App::Test::Generator keeps in `coverage_history`.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result};
use covlens_model::Totals;
use serde::Deserialize;

use crate::coverage::devel_cover::{ALL_FILES, Summary};
use crate::syntax::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// As `2026-03-09`, or as `2026-03-09T14:05:00Z` if the name tells the time.
    pub date: Option<String>,
    /// Abbreviated, in lower case.
    pub commit: Option<String>,
    pub totals: Totals,
}

#[derive(Deserialize)]
struct Document {
    summary: BTreeMap<String, Summary>,
}

/// The name is `DATE-COMMIT.json` or `DATETHHMMSSZ-COMMIT.json`, and may have folders before it.
pub fn read_snapshot(file_name: &str, source: impl Read) -> Result<Snapshot> {
    let text = Input::decoding(source)?.whole()?;
    let totals = project_totals(&text).context("it is not a valid coverage_history snapshot")?;
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = name.strip_suffix(".json").unwrap_or(name);
    let (date, rest) = split_date(stem).unzip();
    Ok(Snapshot {
        date,
        commit: commit_in(rest.unwrap_or(stem)),
        totals,
    })
}

/// `Total` also counts installed modules that the tests have loaded, so it is the last resort.
fn project_totals(text: &str) -> Result<Totals> {
    let Document { summary } = serde_json::from_str(text)?;
    let is_own = |path: &str| match path.strip_prefix("blib/") {
        Some(original) => !summary.contains_key(original),
        None => path.starts_with("lib/") || path.starts_with("bin/"),
    };
    let mut files = Vec::from_iter(summary.iter().filter(|(path, _)| is_own(path)));
    if files.is_empty() {
        let all = summary.get_key_value(ALL_FILES);
        files.push(all.context("`summary` lacks `Total`")?);
    }
    let mut totals = Totals::default();
    for (path, file) in files {
        totals += file.totals().with_context(|| format!("in {path:?}"))?;
    }
    Ok(totals)
}

fn split_date(stem: &str) -> Option<(String, &str)> {
    let (day, rest) = split_form(stem, "0000-00-00")?;
    let is_day = ("01"..="12").contains(&&day[5..7]) && ("01"..="31").contains(&&day[8..]);
    is_day.then(|| match split_form(rest, "T000000Z") {
        Some((time, rest)) => {
            let (hours, minutes, seconds) = (&time[1..3], &time[3..5], &time[5..7]);
            (format!("{day}T{hours}:{minutes}:{seconds}Z"), rest)
        }
        None => (day.to_owned(), rest),
    })
}

/// Splits off a start of this form, in which `0` stands for any digit.
fn split_form<'a>(text: &'a str, form: &str) -> Option<(&'a str, &'a str)> {
    let (start, rest) = text.split_at_checked(form.len())?;
    let mut pairs = start.bytes().zip(form.bytes());
    let fits = pairs.all(|(it, wanted)| it == wanted || wanted == b'0' && it.is_ascii_digit());
    fits.then_some((start, rest))
}

fn commit_in(text: &str) -> Option<String> {
    let (_, commit) = text.rsplit_once('-')?;
    // Git abbreviates to no fewer than four digits.
    let is_hash = commit.len() >= 4 && commit.bytes().all(|it| it.is_ascii_hexdigit());
    is_hash.then(|| commit.to_ascii_lowercase())
}
