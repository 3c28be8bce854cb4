//! Gets a package with switches through the compiler, and learns from it and from vet which edits
//! do not build. This happens within the go command's own calls of those tools.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use super::switches::{Findings, Switches, Use};
use crate::go::plan::Plan;
use crate::go::sources::Source;
use crate::go::tools::ToolCall;

/// After so many failures, the package is built without switches.
const MOST_CHECKS: usize = 12;
/// With an error, the compiler stops once it has checked the types, which takes far less time.
const STOPPER: &str = "\n/*line covlens-rest:1:1*/var _ int = \"\"\n";
/// Switches call generic functions. Up to this version, no other changes what old code does.
const MINOR_VERSION_WITH_GENERICS: u32 = 21;

/// A file with switches among those that a tool is given.
struct Part<'a> {
    /// Its place in the tool's list.
    index: usize,
    copy: &'a Path,
    source: &'a Source,
    switches: Switches,
}

struct Package<'a> {
    parts: Vec<Part<'a>>,
    mutants: BTreeSet<u32>,
    findings: Findings,
    drafts: TempDir,
}

impl<'a> Package<'a> {
    /// `None` if none of the files has switches.
    fn among(plan: &'a Plan, files: impl Iterator<Item = PathBuf>) -> Result<Option<Self>> {
        let mut parts = Vec::new();
        for (index, file) in files.enumerate() {
            if let Some((copy, source)) = plan.source_behind(&uncovered(file)) {
                let switches = Switches::read(&source.code)?;
                parts.push(Part {
                    index,
                    copy,
                    source,
                    switches,
                });
            }
        }
        if parts.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            mutants: parts.iter().flat_map(|it| it.switches.mutants()).collect(),
            parts,
            findings: Findings::load(&plan.folder)?,
            drafts: TempDir::with_prefix_in("_", &plan.folder)?,
        }))
    }

    fn write(&self, part: &Part, purpose: Use, ending: &str) -> Result<PathBuf> {
        let draft = self.drafts.path().join(format!("{}.go", part.index));
        fs::write(&draft, part.switches.text(&self.findings, purpose) + ending)?;
        Ok(draft)
    }

    fn compile(&self, call: &ToolCall, purpose: Use) -> Result<Output> {
        let mut arguments = call.arguments.clone();
        let rewrites = arguments
            .iter()
            .position(|it| it == "-trimpath")
            .map(|it| it + 1);
        let ending = if purpose == Use::Running { "" } else { STOPPER };
        for part in &self.parts {
            let draft = self.write(part, purpose, ending)?;
            // The program is to know the draft by the name that it would know the copy by.
            if let Some(rewrites) = rewrites {
                let all = arguments[rewrites].to_string_lossy();
                let [from, to] = [part.copy, &draft].map(|it| format!("{}=>", it.display()));
                arguments[rewrites] = all.replace(&from, &to).into();
            }
            arguments[part.index] = draft.into();
        }
        for argument in &mut arguments {
            if let Some(version) = argument.to_str().and_then(|it| it.strip_prefix("-lang=")) {
                *argument = format!("-lang={}", with_generics(version)).into();
            }
        }
        // Without this, it stops at ten errors.
        arguments.insert(0, "-e".into());
        Ok(call.command(&arguments).output()?)
    }

    /// Returns whether the compiler refused anything that can be left out.
    fn check(&mut self, call: &ToolCall, purpose: Use) -> Result<bool> {
        let printed = all_text(&self.compile(call, purpose)?);
        let before = self.findings.clone();
        self.findings.note_rejections(&printed);
        self.findings.note_failed_switches(&printed);
        Ok(self.findings != before)
    }

    /// `None` if no choice of switches would do.
    fn compile_what_fits(&mut self, call: &ToolCall) -> Result<Option<Output>> {
        // A package is compiled again with its tests.
        if self.findings.built.is_disjoint(&self.mutants) {
            self.check(call, Use::CheckingEdits)?;
        }
        for _ in 0..MOST_CHECKS {
            let output = self.compile(call, Use::Running)?;
            if output.status.success() {
                return Ok(Some(output));
            }
            if !self.check(call, Use::CheckingSwitches)? {
                break;
            }
        }
        Ok(None)
    }
}

/// `None` if the compiler is given no file with switches.
pub fn compile(call: &ToolCall, plan: &Plan) -> Result<Option<Output>> {
    let files = call.arguments.iter().map(PathBuf::from);
    let Some(mut package) = Package::among(plan, files)? else {
        return Ok(None);
    };
    let output = match package.compile_what_fits(call)? {
        Some(output) => {
            let parts = package.parts.iter();
            let built: BTreeSet<u32> = parts
                .flat_map(|it| it.switches.switched_mutants(&package.findings))
                .collect();
            package.findings.left_out.extend(&package.mutants - &built);
            package.findings.built.extend(built);
            output
        }
        None => {
            // The package itself may be broken, so nothing that was said of its edits holds.
            package.findings = Findings::default();
            package.findings.left_out.extend(&package.mutants);
            let mut arguments = call.arguments.clone();
            for part in &package.parts {
                arguments[part.index] = part.source.path.under(&plan.root).into();
            }
            call.command(&arguments).output()?
        }
    };
    package.findings.save(&plan.folder, &package.mutants)?;
    Ok(Some(output))
}

/// Runs vet once more, on the edits. `settings` are those with which it has passed the originals.
pub fn vet(call: &ToolCall, plan: &Plan, mut settings: Value) -> Result<()> {
    let files = settings["GoFiles"].as_array().into_iter().flatten();
    let files = files.map(|it| PathBuf::from(it.as_str().unwrap_or_default()));
    let Some(mut package) = Package::among(plan, files)? else {
        return Ok(());
    };
    for part in &package.parts {
        let draft = package.write(part, Use::CheckingEdits, "")?;
        settings["GoFiles"][part.index] = draft.to_string_lossy().into();
    }
    let in_drafts = |name| package.drafts.path().join(name);
    settings["VetxOutput"] = in_drafts("facts").to_string_lossy().into();
    settings["Stdout"] = "".into();
    settings["GoVersion"] =
        with_generics(settings["GoVersion"].as_str().unwrap_or_default()).into();
    fs::write(in_drafts("vet.cfg"), serde_json::to_vec(&settings)?)?;

    let is_flag = |it: &&OsString| *it != "-json" && !Path::new(it).ends_with("vet.cfg");
    let mut arguments: Vec<OsString> = call.arguments.iter().filter(is_flag).cloned().collect();
    arguments.push(in_drafts("vet.cfg").into());
    let output = call.command(&arguments).output()?;
    let printed = all_text(&output);
    package.findings.note_rejections(&printed);
    // It says this if it could not get as far as its checks.
    let has_given_up = printed.lines().any(|it| it.starts_with("vet: "));
    if has_given_up || output.status.code().is_none_or(|code| code > 1) {
        package.findings.left_out.extend(&package.mutants);
    }
    package.findings.save(&plan.folder, &package.mutants)
}

/// Under `-cover`, the compiler gets a file that names the source in its first line.
fn uncovered(file: PathBuf) -> PathBuf {
    let source = || {
        file.to_str()?.strip_suffix(".cover.go")?;
        let first_line = BufReader::new(File::open(&file).ok()?)
            .lines()
            .next()?
            .ok()?;
        let place = first_line.strip_prefix("//line ")?;
        Some(place.trim_end_matches(":1").into())
    };
    source().unwrap_or(file)
}

fn with_generics(version: &str) -> String {
    let minor = version
        .split('.')
        .nth(1)
        .and_then(|it| it.parse::<u32>().ok());
    match minor {
        Some(..MINOR_VERSION_WITH_GENERICS) => format!("go1.{MINOR_VERSION_WITH_GENERICS}"),
        _ => version.to_owned(),
    }
}

fn all_text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}
