//! What the Babel and Vite plugins ask of the binary.

use anyhow::Result;
use covlens_lang::Mode;
use covlens_runner::LiveTarget;
use serde_json::{Value, json};

use super::{Deployment, LiveOptions};
use crate::cache::Cache;
use crate::draft::Draft;
use crate::{Progress, Project, RunOptions, scope};

/// Registers the project's sources, and returns the instrumented text of each script.
pub fn scripts_for_plugin(
    project: &Project,
    sources: Vec<String>,
    has_paths: bool,
    options: &LiveOptions,
    progress: &dyn Progress,
) -> Result<Value> {
    let scoped = RunOptions {
        sources,
        ..RunOptions::default()
    };
    let patterns = scope::patterns(project, &scoped)?;
    let draft = Draft::instrument(project, patterns, Mode::of(has_paths), progress)?;
    let deployed = Deployment::of(project, &draft, options)?.register(project, options)?;
    let target = LiveTarget {
        server: options.server.address(),
        token: &deployed.token,
    };
    let cache = Cache::open(project)?;
    let mut scripts = Vec::new();
    for (file, recorded) in draft.files.iter().zip(&draft.record.files) {
        if let Some(text) = covlens_runner::live_script(file, &cache.folder, &target)? {
            let original = recorded
                .source
                .map(|it| String::from_utf8_lossy(&draft.texts[&it]));
            scripts.push(json!({ "path": file.path, "original": original, "text": text }));
        }
    }
    Ok(json!({
        "schema": 1,
        "root": project.root,
        "page": format!("{}{}", target.server, deployed.page),
        "token": deployed.token,
        "scripts": scripts,
    }))
}
