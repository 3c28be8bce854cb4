//! Writes sources that find the runtime by themselves.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::{NAME, RUNTIME, live};
use crate::{Mirror, ProbedFile, runtime_files};

/// The gap that the instrumenter leaves for the way to the runtime.
const CONNECTION: &str = "COVLENS_CONNECTION";

/// Hidden, so that the mirror's own tools pass over it.
const RUNTIME_FOLDER: &str = ".covlens-javascript";

pub fn instrument(mirror: &Mirror) -> Result<()> {
    let runtime = std::path::absolute(mirror.folder.join(RUNTIME_FOLDER))?;
    let run_folder = std::path::absolute(mirror.run_folder)?;
    runtime_files::write(&runtime, RUNTIME)?;
    for file in mirror.probed(NAME) {
        let connection = match mirror.live {
            Some(target) => live::connection_with_reporter(file, target),
            None => connection(file, &runtime.join("mirror.cjs"), &run_folder),
        };
        let text = connected(file, mirror.cache_folder, &connection)?;
        mirror.write_source(&file.path, text.as_bytes())?;
    }
    Ok(())
}

/// The file's instrumented text, with this way to the runtime.
pub fn connected(file: &ProbedFile, cache_folder: &Path, connection: &str) -> Result<String> {
    let code = fs::read_to_string(cache_folder.join(&file.code))?;
    let (before, after) = (code.rsplit_once(CONNECTION))
        .with_context(|| format!("the cached code of {} is damaged", file.path))?;
    Ok([before, connection, after].concat())
}

/// What follows the name of a parameter that we add.
pub fn any_type(file: &ProbedFile) -> &'static str {
    let is_typescript = file.path.as_str().trim_end_matches('x').ends_with("ts");
    if is_typescript { ":any" } else { "" }
}

/// Loads the runtime in a way that suits both kinds of module, and that bundlers leave alone.
/// Outside of Node it gives nothing, and probes do nothing.
fn connection(file: &ProbedFile, entry: &Path, run_folder: &Path) -> String {
    let any = any_type(file);
    let entry = json!(entry.to_string_lossy());
    let run_folder = json!(run_folder.to_string_lossy());
    let identity = format!(
        "{},{},{}",
        json!(file.path),
        json!(file.code),
        file.slots.len()
    );
    format!(
        "(function(scope{any}){{var node=scope.process;return node&&node.getBuiltinModule&&\
         node.getBuiltinModule(\"module\").createRequire({entry})({entry})({run_folder},{identity})\
         }})(globalThis)"
    )
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_mirror_logs_its_hits_with_no_hook() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        fs::write(root.join("manifest"), "covlens\t1\n").unwrap();
        fs::write(
            root.join("a.code"),
            format!("const hit = {CONNECTION};hit(1);"),
        )
        .unwrap();
        let files = ["a.cjs", "a.mjs"].map(|name| ProbedFile {
            path: name.to_owned().try_into().unwrap(),
            language: NAME.to_owned(),
            slots: 0..2,
            size: 0,
            checksum: 0,
            code: "a.code".to_owned(),
        });
        let mirror = Mirror {
            folder: &root.join("mirror"),
            root,
            cache_folder: root,
            run_folder: root,
            files: &files,
            live: None,
        };
        instrument(&mirror).unwrap();

        let mut node = Command::new("node");
        node.args(["-r", "./a.cjs", "a.mjs"])
            .env_remove("COVLENS_RUN");
        assert!(node.current_dir(mirror.folder).status().unwrap().success());
        let mut paths = fs::read_dir(root).unwrap().map(|it| it.unwrap().path());
        let log = paths.find(|path| path.extension().is_some_and(|it| it == "log"));
        let log = fs::read_to_string(log.unwrap()).unwrap();
        let expected =
            "load\ta.cjs\ta.code\t2\t8\nhits\t\t9\nload\ta.mjs\ta.code\t2\t10\nhits\t\t11\n";
        assert!(log.ends_with(expected), "{log}");
    }
}
