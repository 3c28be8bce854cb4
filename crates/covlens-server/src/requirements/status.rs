//! How well a requirement is tested, as far as the caller may see.

use anyhow::Result;
use covlens_analysis::builds::{narrow_to_features, obstacle_to_gate, untested_functions};
use covlens_model::{Build, ProjectPath, Ratio};
use schemars::JsonSchema;
use serde::Serialize;

use super::Requirement;
use super::measuring::{Measured, measured};
use crate::accounts::{Caller, Role};
use crate::api::shapes::RatioShape;
use crate::builds::changes::{ChangedFile, changed_files};
use crate::builds::listing::Listed;
use crate::database::Connection;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RequirementStatus")]
pub struct Status {
    pub name: String,
    pub description: String,
    /// The changed lines of all parts together.
    #[schemars(with = "RatioShape")]
    pub lines: Ratio,
    pub parts: Vec<Part>,
}

/// The branches that one build measures. Of a project that the caller may not read, it has only
/// the figures.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "RequirementPart")]
pub struct Part {
    pub project: Option<String>,
    pub branches: Vec<String>,
    pub build: Option<Listed>,
    /// Those whose hits count too.
    pub lanes: Vec<String>,
    /// Whether the build may have other branches too, whose lines then do not count.
    pub is_traced: bool,
    #[schemars(with = "RatioShape")]
    pub lines: Ratio,
    /// Whether partial lines count as covered.
    pub lenient: bool,
    /// The project's threshold for changed lines.
    pub required: Option<f64>,
    /// Why a gate cannot judge it.
    pub obstacle: Option<String>,
    pub files: Vec<ChangedFile>,
    pub untested_functions: Vec<UntestedFunction>,
}

#[derive(Serialize, JsonSchema)]
pub struct UntestedFunction {
    #[schemars(with = "String")]
    pub path: ProjectPath,
    pub line: u32,
    pub name: String,
}

pub fn status(
    db: &mut Connection,
    caller: &Caller,
    requirement: &Requirement,
    is_lenient: bool,
) -> Result<Status> {
    let mut parts = Vec::new();
    for measured in measured(db, requirement)? {
        let is_shown = (measured.project).is_none_or(|it| caller.may(Role::Read, it.id));
        let part = part(db, measured, is_lenient)?;
        parts.push(if is_shown { part } else { part.only_figures() });
    }
    Ok(Status {
        name: requirement.name.clone(),
        description: requirement.description.clone(),
        lines: parts.iter().map(|it| it.lines).sum(),
        parts,
    })
}

fn part(db: &mut Connection, measured: Measured, is_lenient: bool) -> Result<Part> {
    let project = measured.project;
    let mut part = Part {
        project: project.map(|it| it.name.clone()),
        is_traced: measured.is_traced,
        lenient: is_lenient || project.is_some_and(|it| it.settings.lenient),
        required: project.and_then(|it| it.settings.changed),
        obstacle: measured.build.as_ref().err().cloned(),
        ..Part::default()
    };
    let Some(project) = project else {
        return Ok(part);
    };
    part.branches.clone_from(&measured.branches);
    let Ok(listed) = &measured.build else {
        return Ok(part);
    };
    let view = measured.view(listed);
    let mut build = view.counted(db, project)?;
    if let (true, Ok(change)) = (part.is_traced, &mut build.change) {
        narrow_to_features(change, &part.branches);
    }
    let untested = untested_functions(&build).into_iter();
    let untested = untested.map(|(path, function)| UntestedFunction {
        path: path.clone(),
        line: function.line,
        name: function.name.clone(),
    });
    let files = changed_files(&build, part.lenient);
    // A development server deploys whatever is being typed.
    let is_draft = listed.lane.is_some() && listed.summary.has_edits;
    let draft = is_draft.then(|| "its lane runs edits that are not committed".to_owned());
    Ok(Part {
        lines: files.iter().map(|it| it.lines).sum(),
        obstacle: obstacle_to_gate(&build)
            .or_else(|| emptiness(&build))
            .or(draft),
        untested_functions: untested.collect(),
        files,
        build: Some(listed.clone().in_view(project, &view)),
        lanes: measured
            .others
            .iter()
            .filter_map(|it| it.lane.clone())
            .collect(),
        ..part
    })
}

/// A branch that is built after it was merged into its base has no change left to measure.
fn emptiness(build: &Build) -> Option<String> {
    let change = build.change.as_ref().ok()?;
    (build.is_exact() && change.base_commit == build.record.origin.commit).then(|| {
        let base = &change.base_name;
        format!("the branch has no commit that `{base}` lacks; push it with an earlier --base")
    })
}

impl Part {
    fn only_figures(self) -> Self {
        Self {
            lines: self.lines,
            lenient: self.lenient,
            required: self.required,
            obstacle: (self.obstacle).map(|_| "its members can see why".to_owned()),
            ..Self::default()
        }
    }

    pub fn is_below_threshold(&self) -> bool {
        let percent = self.lines.percent();
        percent
            .zip(self.required)
            .is_some_and(|(own, required)| own < required)
    }
}
