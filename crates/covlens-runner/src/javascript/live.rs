//! Scripts that report to the server. Each keeps its hits where the reporter looks for them, so it
//! does not matter which of the two is loaded first.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::json;

use super::NAME;
use super::mirror::{any_type, connected};
use crate::{LiveTarget, ProbedFile};

/// As a string literal, without its comments and indentation.
static REPORTER: LazyLock<String> = LazyLock::new(|| {
    let lines = include_str!("../../../../packages/covlens/reporter.js").lines();
    let is_comment = |line: &&str| ["//", "/*", "*"].iter().any(|it| line.starts_with(it));
    let code = Vec::from_iter(
        lines
            .map(str::trim)
            .filter(|it| !it.is_empty() && !is_comment(it)),
    );
    json!(code.join("\n")).to_string()
});

pub fn reporter_as_string() -> &'static str {
    &REPORTER
}

/// For a build that brings in the reporter by itself. `None` if the file is no script with probes.
pub fn live_script(
    file: &ProbedFile,
    cache_folder: &Path,
    target: &LiveTarget,
) -> Result<Option<String>> {
    let text = || connected(file, cache_folder, &connection(file, target, ""));
    file.is_probed_in(NAME).then(text).transpose()
}

/// No import suits every kind of script, and no type checker or bundler looks into a string.
pub fn connection_with_reporter(file: &ProbedFile, target: &LiveTarget) -> String {
    let start = format!(
        "if(!all.reporter)try{{scope.eval({})}}catch(_){{}}",
        *REPORTER
    );
    connection(file, target, &start)
}

/// Globals are reached through `scope`, since the file may declare their names.
fn connection(file: &ProbedFile, target: &LiveTarget, start: &str) -> String {
    let any = any_type(file);
    let (server, token) = (json!(target.server), json!(target.token));
    let (first, count) = (file.slots.start, file.slots.len());
    format!(
        "(function(scope{any}){{\
         var name=scope.Symbol.for(\"covlens\"),token={token},key=token+\" {first}\",\
         all=scope[name]||(scope[name]={{files:{{}}}}),\
         hits=(all.files[key]||(all.files[key]=\
         {{server:{server},token:token,firstSlot:{first},hits:new scope.Uint8Array({count})}})).hits;\
         {start}return function(probe{any}){{hits[probe]=1}}\
         }})(globalThis)"
    )
}
