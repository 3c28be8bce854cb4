//! Stands between the go command and its compiler, linker and other tools.
//!
//! An overlay alone would show our text to vet, to `go:embed` and in error messages, would lose
//! our probes under `-cover`, and would leave a failed build unnoticed.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output};
use std::{env, fs};

use anyhow::Result;
use serde_json::Value;

use super::mutation::checks;
use super::plan::Plan;
use super::runtime::HOST_PACKAGE;
use super::sources::Probes;
use super::{cover, flags, overlay};
use crate::Observed;
use crate::launch::Content;
use crate::protocol::{RUN_VARIABLE, is_within_test, side_log};

pub const SHIM_NAME: &str = "covlens-go-tool";
/// Holds the `-toolexec` that ours has taken the place of.
pub const USERS_WRAPPER_VARIABLE: &str = "COVLENS_GO_TOOLEXEC";
const FAILED_TO_BUILD: &str = " failed to build";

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

pub struct ToolCall<'a> {
    folder: &'a Path,
    tool: PathBuf,
    pub arguments: Vec<OsString>,
}

impl ToolCall<'_> {
    fn run(&self) -> Result<i32> {
        let Some(package) = env::var("TOOLEXEC_IMPORTPATH")
            .ok()
            .filter(|_| self.builds())
        else {
            return Err(covlens_system::exec(&mut self.command(&self.arguments)).into());
        };
        let plan = Plan::read(self.folder)?;
        let settings = self.settings_file();
        let settings = settings
            .map(|it| show_plain_text_in(&it, &plan))
            .transpose()?;
        let failure_counts = settings.as_ref().is_none_or(|it| it["VetxOnly"] != true);

        let output = match plan.content {
            Content::Probes => self.run_with_probes(&plan)?,
            Content::Edit if self.tool.ends_with("cover") => cover::run_on_edit(self, &plan)?,
            Content::Edit => self.command(&self.arguments).output()?,
            Content::Switches => self.run_with_switches(&plan, settings)?,
        };
        io::stdout().write_all(&output.stdout)?;
        io::stderr().write_all(&output.stderr)?;
        if !output.status.success() && failure_counts {
            report_failed_build(&package)?;
        }
        Ok(covlens_system::shell_status(output.status))
    }

    fn run_with_probes(&self, plan: &Plan) -> Result<Output> {
        let output = self.command(&self.arguments).output()?;
        if !output.status.success() {
            return Ok(self.retry_without_probes(plan)?.unwrap_or(output));
        }
        if self.tool.ends_with("cover") {
            cover::add_probes(plan, &self.arguments)?;
        }
        Ok(output)
    }

    fn run_with_switches(&self, plan: &Plan, settings: Option<Value>) -> Result<Output> {
        if self.tool.ends_with("compile")
            && let Some(output) = checks::compile(self, plan)?
        {
            return Ok(output);
        }
        let output = self.command(&self.arguments).output()?;
        if let Some(settings) = settings.filter(|it| it["VetxOnly"] == false)
            && output.status.success()
        {
            checks::vet(self, plan, settings)?;
        }
        Ok(output)
    }

    /// Whether it is more than a question about the tool.
    fn builds(&self) -> bool {
        let asks = |it: &OsString| it == "-V=full" || it == "-flags" || it == "-###";
        !self.arguments.iter().any(asks)
    }

    pub fn command(&self, arguments: &[OsString]) -> Command {
        let wrapper = env::var(USERS_WRAPPER_VARIABLE).unwrap_or_default();
        let mut words: Vec<OsString> = flags::split(&wrapper).into_iter().map(Into::into).collect();
        words.push(self.tool.clone().into());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(arguments);
        command
    }

    /// The JSON file that lists what vet is to check, or what the compiler is to embed.
    fn settings_file(&self) -> Option<PathBuf> {
        let mut paths = self.arguments.iter().map(PathBuf::from);
        paths.find(|it| it.is_absolute() && (it.ends_with("vet.cfg") || it.ends_with("embedcfg")))
    }

    /// If the originals fail too, the user gets their errors. If not, the fault is ours: the build
    /// goes on, with files that say when they run that they have no probes.
    fn retry_without_probes(&self, plan: &Plan) -> Result<Option<Output>> {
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

/// Has the file name each source's text without probes or switches. Returns what it then holds.
fn show_plain_text_in(settings_file: &Path, plan: &Plan) -> Result<Value> {
    let mut settings: Value = serde_json::from_slice(&fs::read(settings_file)?)?;
    let lists = settings.as_object_mut().into_iter().flatten();
    let paths = lists.flat_map(|(_, list)| match list {
        Value::Array(paths) => paths.iter_mut().collect(),
        Value::Object(paths) => paths.values_mut().collect(),
        _ => Vec::new(),
    });
    // Older releases of Go do not tell vet of the overlay, and it cannot find the runtime.
    let runtime_copies = overlay::runtime_copies(plan);
    for path in paths {
        let listed = Path::new(path.as_str().unwrap_or_default());
        let plain = match plan.content {
            Content::Edit => plan.source_behind(listed).map(|(copy, _)| copy.to_owned()),
            _ => plan.sources.get(listed).map(|it| it.path.under(&plan.root)),
        };
        if let Some(other) = plain.as_ref().or(runtime_copies.get(listed)) {
            *path = other.to_string_lossy().into();
        }
    }
    fs::write(settings_file, serde_json::to_vec(&settings)?)?;
    Ok(settings)
}

fn report_failed_build(package: &str) -> io::Result<()> {
    let Some(run_folder) = env::var_os(RUN_VARIABLE).filter(|_| !is_within_test()) else {
        return Ok(());
    };
    let package = package.split(' ').next().unwrap_or_default();
    let reason = format!("the Go package {package}{FAILED_TO_BUILD}");
    side_log::gap(Path::new(&run_folder), &reason)
}

/// What the compiler or vet has printed, if one of them failed.
pub fn build_error(observed: &Observed, output: &str) -> Option<String> {
    let reason = observed
        .gaps
        .iter()
        .find(|it| it.ends_with(FAILED_TO_BUILD))?;
    let from_heading = output.lines().skip_while(|line| !line.starts_with("# "));
    let mut complaints = from_heading.filter_map(|line| Some(line.split_once(": ")?.1));
    Some(complaints.next().unwrap_or(reason).to_owned())
}
