//! What `covlens diff --requirement` shows.

use covlens_analysis::builds::untested_functions;
use covlens_engine::Change;
use covlens_engine::team::{RequirementPart, RequirementStatus};
use covlens_model::{Build, Function, ProjectPath, Ratio};
use serde_json::{Value, json};

use super::diff::Diff;
use super::markdown::{self, escape};
use super::terminal::{STRONG, inert, styled};
use super::{diff_json, diff_markdown, diff_view, figures};
use crate::gates::Gate;

pub struct Shown<'a> {
    pub part: &'a RequirementPart,
    /// `None` if it has no build with a change, or the token does not show it.
    pub details: Option<(Build, Change)>,
}

impl Shown<'_> {
    fn diff(&self) -> Option<Diff<'_>> {
        let (build, change) = self.details.as_ref()?;
        Some(Diff::of(&build.record, change, self.part.lenient))
    }

    fn untested(&self) -> Vec<(&ProjectPath, &Function)> {
        let builds = self.details.iter();
        builds.flat_map(|it| untested_functions(&it.0)).collect()
    }

    fn sentences(&self) -> Vec<String> {
        let mut figure = covered(self.part.lines);
        figure.extend(self.part.build.as_ref().map(|it| format!(", in {it}")));
        figure.extend(
            self.part
                .lanes
                .iter()
                .map(|it| format!(", with the lane {it}")),
        );
        let first = match &self.part.obstacle {
            Some(obstacle) => format!("It cannot be judged: {obstacle}."),
            None => format!("Covered {figure}."),
        };
        let untested = self.untested().into_iter();
        let untested =
            untested.map(|(path, it)| format!("Never called: {} at {path}:{}", it.name, it.line));
        [first].into_iter().chain(untested).collect()
    }
}

pub fn title(part: &RequirementPart) -> String {
    match &part.project {
        Some(project) => format!("{project} ({})", part.branches.join(", ")),
        None => "another project".to_owned(),
    }
}

fn covered(lines: Ratio) -> String {
    match lines.total {
        0 => "no line, since no measured one has changed".to_owned(),
        _ => format!("{} of the changed lines", figures::share(Some(lines))),
    }
}

fn conclusion(status: &RequirementStatus) -> String {
    format!("{}: covered {}.", status.name, covered(status.lines))
}

pub fn text(status: &RequirementStatus, parts: &[Shown]) -> String {
    let mut text = String::new();
    for shown in parts {
        text += &format!("{}\n\n", styled(STRONG, inert(&title(shown.part))));
        text.extend(shown.diff().as_ref().map(diff_view::files));
        text.extend(shown.sentences().iter().map(|it| inert(it) + "\n"));
        text.push('\n');
    }
    text + &inert(&conclusion(status)) + "\n"
}

pub fn markdown(
    status: &RequirementStatus,
    parts: &[Shown],
    gates: Result<&[Gate], &anyhow::Error>,
) -> String {
    let mut blocks = vec![
        "## Coverage of the requirement\n".to_owned(),
        escape(&conclusion(status)) + "\n",
        match gates {
            Ok(gates) => gates.iter().map(diff_markdown::verdict_of).collect(),
            Err(error) => markdown::warning(&format!("{error:#}")),
        },
    ];
    for shown in parts {
        let sentences = shown.sentences().into_iter();
        blocks.push(format!("### {}\n", escape(&title(shown.part))));
        blocks.push(sentences.map(|it| format!("- {}\n", escape(&it))).collect());
        blocks.extend(shown.diff().as_ref().map(diff_markdown::table));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// `gates` is `None` if they cannot judge.
pub fn json(status: &RequirementStatus, parts: &[Shown], gates: Option<&[Gate]>) -> String {
    let (mut files, mut functions, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for shown in parts {
        let with_project = |mut item: Value| {
            item["project"] = json!(shown.part.project);
            item
        };
        if let Some(diff) = shown.diff() {
            let judged = diff.judged_files();
            files.extend(judged.map(|it| with_project(diff_json::file(it, diff.is_lenient))));
            skipped.extend(diff.change.skipped.iter().map(|it| with_project(json!(it))));
        }
        functions.extend(shown.untested().into_iter().map(|(path, function)| {
            with_project(json!({ "path": path, "line": function.line, "name": function.name }))
        }));
    }
    let mut builds = status.parts.iter().filter_map(|it| it.build.as_ref());
    let answer = json!({
        "schema": 1,
        "stale": builds.any(|it| it.stale),
        "complete": status.parts.iter().all(|it| it.obstacle.is_none()),
        "requirement": status.name,
        "lines": status.lines,
        "parts": status.parts.iter().map(part_json).collect::<Value>(),
        "files": files,
        "untested_functions": functions,
        "skipped": skipped,
        "gates": gates.map(|gates| gates.iter().map(diff_json::gate).collect::<Value>()),
    });
    format!("{answer}\n")
}

fn part_json(part: &RequirementPart) -> Value {
    json!({
        "project": part.project,
        "branches": part.branches,
        "lanes": part.lanes,
        "measured_on": part.build.as_ref().map(|it| &it.branch),
        "commit": part.build.as_ref().map(|it| &it.commit),
        "has_edits": part.build.as_ref().map(|it| it.has_edits),
        "lines": part.lines,
        "obstacle": part.obstacle,
    })
}
