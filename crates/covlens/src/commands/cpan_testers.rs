use std::num::NonZeroUsize;

use anyhow::Result;
use covlens_engine::Project;
use covlens_engine::cpan::{self, DEFAULT_TOP, Query};
use covlens_model::cpan::{DistName, Version};

use super::Format;
use crate::output::progress::ProgressBar;
use crate::output::{cpan_json, cpan_view, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The distribution, such as Foo-Bar [default: the project's]
    #[arg(value_parser = parse_dist)]
    dist: Option<DistName>,

    /// Show this release [default: the latest]
    #[arg(long, value_name = "VERSION", value_parser = parse_version)]
    release: Option<Version>,

    /// Where version 3 of the API is [default: https://api.cpantesters.org/v3]
    #[arg(long, value_name = "URL")]
    api: Option<String>,

    /// How many of the newest failures to list and to read in full
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TOP)]
    top: NonZeroUsize,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn parse_dist(text: &str) -> Result<DistName, &'static str> {
    DistName::of_dist_or_module(text).ok_or("give a name such as Foo-Bar")
}

fn parse_version(text: &str) -> Result<Version, &'static str> {
    Version::parse(text).ok_or("give a version such as 1.23 or v1.2.3")
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let query = Query {
        dist: arguments.dist,
        release: arguments.release,
        api: arguments.api,
        top: arguments.top,
    };
    let answer = cpan::answer(project, &query, &ProgressBar::default())?;
    terminal::print(&match arguments.format {
        Format::Text => cpan_view::render(&answer),
        Format::Json => cpan_json::render(&answer),
    })?;
    for note in &answer.findings.notes {
        terminal::inform(note);
    }
    for gap in &answer.findings.gaps {
        terminal::warn(gap);
    }
    Ok(0)
}
