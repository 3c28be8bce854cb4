//! `covlens diff --requirement`: the change of several branches, in several projects.

use anyhow::{Result, bail};
use covlens_engine::team::{self, RequirementPart, RequirementStatus, TeamServer};

use super::diff::Format;
use crate::answer;
use crate::gates::{self, Gate, Measure};
use crate::output::requirement::{Shown, title};
use crate::output::{requirement, terminal};

pub struct Question<'a> {
    pub name: &'a str,
    pub format: Format,
    pub fail_under: Option<f64>,
    pub is_lenient: bool,
}

pub fn answer(server: &TeamServer, question: &Question) -> Result<u8> {
    let status = server.requirement(question.name, question.is_lenient)?;
    let mut parts = Vec::new();
    for part in &status.parts {
        if let Some(obstacle) = &part.obstacle {
            terminal::warn(&terminal::inert(&format!("{}: {obstacle}", title(part))));
        }
        let fetched = team::fetch_part(server, part)?;
        let change = fetched.as_ref().and_then(|it| it.change().ok());
        answer::warn_of_skipped(change.as_ref().map_or(&[], |it| &it.skipped));
        let details = fetched.map(|it| it.build).zip(change);
        parts.push(Shown { part, details });
    }

    let gates = all_gates(&status, question.fail_under);
    terminal::print(&match question.format {
        Format::Text => requirement::text(&status, &parts),
        Format::Json => requirement::json(&status, &parts, gates.as_deref().ok()),
        Format::Markdown => requirement::markdown(&status, &parts, gates.as_deref()),
        Format::Github => bail!("annotations are of one repository; ask by --branch"),
    })?;
    Ok(gates::conclude(&gates?))
}

fn all_gates(status: &RequirementStatus, fail_under: Option<f64>) -> Result<Vec<Gate>> {
    let gate = |paths, lines, required| Gate {
        measure: Measure::Changed,
        paths,
        lines,
        required,
    };
    let of_part =
        |part: &RequirementPart| Some(gate(vec![title(part)], part.lines, part.required?));
    let mut gates = Vec::from_iter(fail_under.map(|it| gate(Vec::new(), status.lines, it)));
    gates.extend(status.parts.iter().filter_map(of_part));
    for part in status.parts.iter().filter(|_| !gates.is_empty()) {
        if let Some(obstacle) = &part.obstacle {
            bail!("a gate cannot judge {}: {obstacle}", title(part));
        }
    }
    Ok(gates)
}
