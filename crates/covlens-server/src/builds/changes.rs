//! How well the changed lines of each file of a build are covered.

use covlens_analysis::builds::changed_lines;
use covlens_analysis::{LineState, passes};
use covlens_model::{Build, ProjectPath, Ratio};
use schemars::JsonSchema;
use serde::Serialize;

use crate::api::shapes::RatioShape;

#[derive(Serialize, JsonSchema)]
pub struct ChangedFile {
    #[schemars(with = "String")]
    pub path: ProjectPath,
    #[schemars(with = "RatioShape")]
    pub lines: Ratio,
    pub partial_lines: Vec<u32>,
    pub missed_lines: Vec<u32>,
}

pub fn changed_files(build: &Build, is_lenient: bool) -> Vec<ChangedFile> {
    let changed = build.change.iter().flat_map(|it| &it.files);
    let files = changed.map(|changed| {
        let lines = changed_lines(&build.record, changed);
        let numbers = |state| {
            let wanted = lines.iter().filter(|it| it.state == state);
            wanted.map(|it| it.number).collect()
        };
        ChangedFile {
            path: changed.path.clone(),
            lines: Ratio::count(lines.iter().map(|it| passes(it.state, is_lenient))),
            partial_lines: numbers(LineState::Partial),
            missed_lines: numbers(LineState::Missed),
        }
    });
    files.filter(|it| it.lines.total > 0).collect()
}
