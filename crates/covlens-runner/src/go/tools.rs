//! Stands between the go command and its compiler, linker and other tools.
//!
//! An overlay alone would show our text to vet, to `go:embed` and in error messages, would lose
//! our probes under `-cover`, and would leave a failed build unnoticed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output};
use std::{env, fs};

use anyhow::{Context, Result};
use covlens_model::ProjectPath;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::runtime::HOST_PACKAGE;
use super::sources::{Probes, Source, escaped_for_log};
use super::{cover, flags};
use crate::protocol::{CONTEXT_VARIABLE, RUN_VARIABLE};
use crate::unix;

const SHIM_NAME: &str = "covlens-go-tool";
const PLAN_NAME: &str = "plan.json";
/// Holds the user's own `-toolexec`.
const INNER_WRAPPER_NAME: &str = "toolexec";

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub root: PathBuf,
    /// By the path of the instrumented copy.
    pub sources: BTreeMap<PathBuf, Source>,
}

/// Returns the value for `-toolexec`.
pub fn install(folder: &Path, plan: &Plan, users_wrapper: Option<String>) -> Result<String> {
    let shim = folder.join(SHIM_NAME);
    unix::symlink(env::current_exe()?, &shim)?;
    fs::write(folder.join(PLAN_NAME), serde_json::to_vec(plan)?)?;
    // Under an outer run, its wrapper has nothing left to do.
    if let Some(wrapper) = users_wrapper.filter(|it| !it.contains(SHIM_NAME)) {
        fs::write(folder.join(INNER_WRAPPER_NAME), wrapper)?;
    }
    flags::quoted(&shim.to_string_lossy())
}

pub fn act_as_shim() {
    let mut arguments = env::args_os();
    let shim = PathBuf::from(arguments.next().unwrap_or_default());
    let (true, Some(folder)) = (shim.ends_with(SHIM_NAME), shim.parent()) else {
        return;
    };
    let call = ToolCall {
        folder,
        tool: arguments.next().unwrap_or_default().into(),
        arguments: arguments.collect(),
    };
    process::exit(call.run().unwrap_or_else(|error| {
        eprintln!("covlens: {}: {error:#}", call.tool.display());
        2
    }));
}

struct ToolCall<'a> {
    folder: &'a Path,
    tool: PathBuf,
    arguments: Vec<OsString>,
}

impl ToolCall<'_> {
    fn run(&self) -> Result<i32> {
        let Some(package) = env::var("TOOLEXEC_IMPORTPATH")
            .ok()
            .filter(|_| self.builds())
        else {
            return Err(unix::exec(&mut self.command(&self.arguments)).into());
        };
        let mut failure_counts = true;
        if let Some(settings) = self.settings_file() {
            failure_counts = self.show_originals_in(&settings)?["VetxOnly"] != true;
        }

        let mut output = self.command(&self.arguments).output()?;
        if !output.status.success() {
            output = self.retry_without_probes()?.unwrap_or(output);
        } else if self.tool.ends_with("cover") {
            cover::add_probes(&self.plan()?, &self.arguments)?;
        }
        io::stdout().write_all(&output.stdout)?;
        io::stderr().write_all(&output.stderr)?;
        if !output.status.success() && failure_counts {
            report_failed_build(&package)?;
        }
        let by_signal = || 128 + output.status.signal().unwrap_or_default();
        Ok(output.status.code().unwrap_or_else(by_signal))
    }

    /// Whether it is more than a question about the tool.
    fn builds(&self) -> bool {
        let asks = |it: &OsString| it == "-V=full" || it == "-flags" || it == "-###";
        !self.arguments.iter().any(asks)
    }

    fn command(&self, arguments: &[OsString]) -> Command {
        let wrapper = fs::read_to_string(self.folder.join(INNER_WRAPPER_NAME)).unwrap_or_default();
        let mut words: Vec<OsString> = flags::split(&wrapper).into_iter().map(Into::into).collect();
        words.push(self.tool.clone().into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(arguments);
        command
    }

    fn plan(&self) -> Result<Plan> {
        let plan = fs::read(self.folder.join(PLAN_NAME)).context("the run has ended")?;
        Ok(serde_json::from_slice(&plan)?)
    }

    /// The JSON file that lists what vet is to check, or what the compiler is to embed.
    fn settings_file(&self) -> Option<PathBuf> {
        let mut paths = self.arguments.iter().map(PathBuf::from);
        paths.find(|it| it.is_absolute() && (it.ends_with("vet.cfg") || it.ends_with("embedcfg")))
    }

    fn show_originals_in(&self, settings_file: &Path) -> Result<Value> {
        let plan = self.plan()?;
        let mut settings: Value = serde_json::from_slice(&fs::read(settings_file)?)?;
        let lists = settings.as_object_mut().into_iter().flatten();
        let paths = lists.flat_map(|(_, list)| match list {
            Value::Array(paths) => paths.iter_mut().collect(),
            Value::Object(paths) => paths.values_mut().collect(),
            _ => Vec::new(),
        });
        for path in paths {
            if let Some(source) = path.as_str().and_then(|it| plan.sources.get(Path::new(it))) {
                *path = source.path.under(&plan.root).to_string_lossy().into();
            }
        }
        fs::write(settings_file, serde_json::to_vec(&settings)?)?;
        Ok(settings)
    }

    /// If the originals fail too, the user gets their errors. If not, the fault is ours: the build
    /// goes on, with files that say when they run that they have no probes.
    fn retry_without_probes(&self) -> Result<Option<Output>> {
        let plan = self.plan()?;
        let arguments = self.arguments.iter().enumerate();
        let copies: Vec<_> = arguments
            .filter_map(|(index, it)| Some((index, plan.sources.get(Path::new(it))?)))
            .collect();
        if copies.is_empty() {
            return Ok(None);
        }

        let mut with_originals = self.arguments.clone();
        for &(index, source) in &copies {
            with_originals[index] = source.path.under(&plan.root).into();
        }
        let output = self.command(&with_originals).output()?;
        if !output.status.success() {
            return Ok(Some(output));
        }
        for (index, source) in copies {
            let text = source.text(HOST_PACKAGE, Probes::LeftOut)?;
            let mut draft = tempfile::NamedTempFile::new_in(self.folder)?;
            draft.write_all(&text)?;
            draft.persist(&self.arguments[index])?;
        }
        Ok(Some(self.command(&self.arguments).output()?))
    }
}

/// A build that a test starts may be meant to fail.
fn report_failed_build(package: &str) -> io::Result<()> {
    let is_in_test = env::var_os(CONTEXT_VARIABLE).is_some_and(|it| !it.is_empty());
    let Some(run_folder) = env::var_os(RUN_VARIABLE).filter(|_| !is_in_test) else {
        return Ok(());
    };
    let package = package.split(' ').next().unwrap_or_default();
    let lines = format!("session\nsession-end\tthe Go package {package} failed to build\n");
    write_log(Path::new(&run_folder), &lines)
}

pub fn report_note(run_folder: &Path, note: &str) -> io::Result<()> {
    write_log(run_folder, &format!("note\t{note}\n"))
}

pub fn report_unobserved(run_folder: &Path, path: &ProjectPath, reason: &str) -> io::Result<()> {
    let path = escaped_for_log(path.as_str());
    write_log(run_folder, &format!("unobserved\t{path}\t1\t{reason}\n"))
}

fn write_log(run_folder: &Path, lines: &str) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    let (mut log, _) = builder.suffix(".log").tempfile_in(run_folder)?.keep()?;
    log.write_all(lines.as_bytes())
}
