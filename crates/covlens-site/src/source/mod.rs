//! A file, line by line.

mod code;
mod rows;

use anyhow::Result;
use askama::Template;
use covlens_analysis::words::figures;
use covlens_model::{Ratio, Skip};

use crate::files::SiteFile;
use crate::frame::Frame;
use crate::links::View;
use crate::mutants::Tally;
use crate::reach::FileReach;
use crate::{Site, suspicion, table};
use rows::Row;

#[derive(Template)]
#[template(path = "source.html")]
struct Page<'a> {
    frame: Frame<'a>,
    file: &'a SiteFile<'a>,
    figures: Vec<(&'static str, Ratio)>,
    skipped: &'a [Skip],
    /// Each with its title, and why it is empty if so.
    views: Vec<(View, &'static str, Option<&'static str>)>,
    /// As JSON: for each set of tests, whether it also ran outside of them, and its runs.
    test_sets: String,
    rows: Vec<Row<'a>>,
}

pub fn render(site: &Site, file: &SiteFile, reach: &FileReach) -> Result<String> {
    let score = file.mutants.iter().sum::<Tally>().score();
    let others = [("Mutation score", score), ("Duplicated", file.duplicated)];
    let figures = figures::measures(&file.totals).into_iter().chain(others);
    let figures =
        figures.filter_map(|(title, ratio)| Some((title, ratio.filter(|it| it.total > 0)?)));
    let sets = reach.sets.iter().map(|it| (it.also_outside, &it.runs));
    let views = views(site, file);
    let is_offered = |it: &(View, _, _)| it.0 != View::Suspicion || site.material.host.is_none();
    let page = Page {
        frame: Frame {
            root: "../",
            ..Frame::of(site.material, file.path.as_str())
        },
        file,
        figures: figures.collect(),
        skipped: &file.skipped,
        views: views.into_iter().filter(is_offered).collect(),
        test_sets: serde_json::to_string(&Vec::from_iter(sets))?,
        rows: rows::of(site, file, reach),
    };
    Ok(page.render()?)
}

fn views(site: &Site, file: &SiteFile) -> [(View, &'static str, Option<&'static str>); 4] {
    let lacking_lines = "No line of this file is measured.";
    let lacking_changes = match site.material.change {
        Ok(_) => "This file has not changed.",
        Err(_) => "The change is not known; the overview says why.",
    };
    let (has_mutants, lacking_mutants) = match file.has_mutants_of_other_text {
        true => (
            false,
            "The imported mutants are of another version of this file.",
        ),
        false => (
            !file.mutants.is_empty(),
            "No mutant of this file was tried; covlens mutate does that.",
        ),
    };
    let lacking_suspects = "No failing test reaches this file.";
    [
        (
            View::Coverage,
            "Coverage",
            file.lines.is_empty().then_some(lacking_lines),
        ),
        (
            View::Changes,
            "Changed lines",
            file.change.is_none().then_some(lacking_changes),
        ),
        (
            View::Mutants,
            "Mutants",
            (!has_mutants).then_some(lacking_mutants),
        ),
        (
            View::Suspicion,
            "Suspicion",
            file.suspects.is_empty().then_some(lacking_suspects),
        ),
    ]
}
