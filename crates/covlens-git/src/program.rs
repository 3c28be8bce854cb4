//! Runs `git`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread;

use anyhow::{Context, Result, ensure};

/// Git sets these for its hooks. They would mislead it in a subfolder or a submodule.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

pub fn bytes(dir: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    successful(arguments, run(dir, arguments, input)?)
}

/// Without the final line break.
pub fn text(dir: &Path, arguments: &[&str]) -> Result<String> {
    Ok(to_text(&bytes(dir, arguments, &[])?))
}

/// For commands that say "there is none" by status 1.
pub fn text_if_any(dir: &Path, arguments: &[&str]) -> Result<Option<String>> {
    let output = run(dir, arguments, &[])?;
    if output.status.code() == Some(1) {
        return Ok(None);
    }
    Ok(Some(to_text(&successful(arguments, output)?)))
}

fn run(dir: &Path, arguments: &[&str], input: &[u8]) -> Result<Output> {
    let mut command = Command::new("git");
    for name in HOOK_VARIABLES {
        command.env_remove(name);
    }
    let mut child = (command.args(arguments).current_dir(dir))
        .env("GIT_OPTIONAL_LOCKS", "0")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run git; is it installed?")?;
    let pipe = child.stdin.take().filter(|_| !input.is_empty());
    thread::scope(|scope| {
        if let Some(mut pipe) = pipe {
            // If git stops reading, its status tells why.
            scope.spawn(move || pipe.write_all(input).ok());
        }
        Ok(child.wait_with_output()?)
    })
}

fn successful(arguments: &[&str], output: Output) -> Result<Vec<u8>> {
    ensure!(
        output.status.success(),
        "`git {}` failed: {}",
        arguments[0],
        to_text(&output.stderr)
    );
    Ok(output.stdout)
}

fn to_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(bytes)).into_owned()
}
