//! Compiles one of the project's crates, with as much of the instrumented code as it takes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use covlens_model::{ContentHash, ProjectPath};
use tempfile::TempDir;

use super::FAILED_TO_BUILD;
use super::dependencies::Dependencies;
use super::invocation::Invocation;
use super::output::Output;
use super::shadow::Shadow;
use crate::ProbedFile;
use crate::launch::Content;
use crate::protocol::{is_within_test, side_log};
use crate::rust::code::{Code, Text};
use crate::rust::mutation::Findings;
use crate::rust::plan::Plan;
use crate::rust::runtime::Libraries;

/// After so many failures, the crate is compiled as it is.
const MAX_ATTEMPTS: usize = 24;

pub struct Unit<'a> {
    pub(super) plan: &'a Plan,
    pub(super) invocation: &'a Invocation,
    pub(super) shadow: Shadow,
    pub(super) scratch: TempDir,
    /// The crate's first file.
    pub(super) start: PathBuf,
    /// The files that have instrumented text in the shadow.
    pub(super) served: BTreeMap<&'a ProjectPath, Code<'a>>,
    /// Their texts in the last attempt.
    pub(super) texts: BTreeMap<&'a ProjectPath, Text>,
    /// Those that have to be compiled as they are, with the reason.
    pub(super) refused: BTreeMap<&'a ProjectPath, String>,
    pub(super) findings: Findings,
    pub(super) runtime: Option<PathBuf>,
    harness: Option<PathBuf>,
    /// There is something to report, which a build from Cargo's cache would not.
    pub(super) has_news: bool,
}

impl<'a> Unit<'a> {
    pub fn new(
        plan: &'a Plan,
        invocation: &'a Invocation,
        start: PathBuf,
        package: &Path,
        is_member: bool,
    ) -> Result<Self> {
        // Incremental builds need it to be the same each time.
        let products = invocation.value("--out-dir").or(invocation.value("-o"));
        let (stem, products) = (invocation.stem(), products.unwrap_or_default());
        let key = [
            stem.as_bytes(),
            products.as_bytes(),
            start.as_os_str().as_encoded_bytes(),
        ];
        let folder = plan
            .lane
            .folder
            .join(format!("shadow-{}", ContentHash::of_parts(key)));
        let mut unit = Self {
            plan,
            invocation,
            shadow: Shadow::new(folder, &plan.root),
            scratch: TempDir::new_in(&plan.run_folder)?,
            start,
            served: BTreeMap::new(),
            texts: BTreeMap::new(),
            refused: BTreeMap::new(),
            findings: Findings::default(),
            runtime: None,
            harness: None,
            has_news: false,
        };
        let obstacle = match unit.obstacle(is_member) {
            Some(reason) => Some(reason.to_owned()),
            None => unit.build_libraries().err().map(|it| it.to_string()),
        };
        if let Some(reason) = obstacle {
            unit.refuse_all(&reason);
        }
        for file in &plan.files {
            if file.path.under(&plan.root).starts_with(package) {
                unit.serve(file)?;
            }
        }
        Ok(unit)
    }

    fn obstacle(&self, is_member: bool) -> Option<&'static str> {
        let invocation = self.invocation;
        let runs_here = |target: &str| {
            target.starts_with(env::consts::ARCH)
                && (target.contains("-linux-") || target.ends_with("darwin"))
        };
        let is_in_lane = |folder: &str| Path::new(folder).starts_with(&self.plan.lane.folder);
        let is_cached_apart = is_member
            || !invocation.emits("dep-info")
            || invocation.value("--out-dir").is_some_and(is_in_lane);
        if !invocation.value("--target").is_none_or(runs_here) {
            Some("it is built for another system")
        } else if invocation.has_crate_type("dylib") {
            Some("it is built as a `dylib`")
        } else {
            (!is_cached_apart)
                .then_some("it is outside of the workspace, and built in your own target folder")
        }
    }

    fn build_libraries(&mut self) -> Result<()> {
        let target = self.invocation.value("--target").map(AsRef::as_ref);
        let libraries = Libraries::new(&self.invocation.program, target, &self.plan.runtime)?;
        self.runtime = Some(libraries.probes()?);
        if self.invocation.has_flag("--test") {
            match libraries.harness() {
                Ok(harness) => self.harness = Some(harness),
                Err(error) => self.do_without_harness(&error.to_string())?,
            }
        }
        Ok(())
    }

    fn do_without_harness(&mut self, cause: &str) -> Result<()> {
        (self.harness, self.has_news) = (None, true);
        let name = self.invocation.program_name();
        let note = format!("the coverage of {name} is recorded without its tests: {cause}");
        Ok(side_log::note(&self.plan.run_folder, &note)?)
    }

    pub(super) fn serve(&mut self, file: &'a ProbedFile) -> Result<()> {
        let on_disk = fs::read(file.path.under(&self.plan.root)).unwrap_or_default();
        if (on_disk.len() as u64, crc32fast::hash(&on_disk)) != (file.size, file.checksum) {
            self.refuse(&file.path, "it changed during the run");
        }
        if !self.refused.contains_key(&file.path) {
            let code = match self.plan.content {
                Content::Edit => Code::plain(file, self.edited_text()?),
                _ => Code::read(file, &self.plan.cache_folder)?,
            };
            self.served.insert(&file.path, code);
        }
        Ok(())
    }

    fn edited_text(&self) -> Result<String> {
        Ok(fs::read_to_string(self.plan.run_folder.join("edited"))?)
    }

    pub(super) fn refuse(&mut self, path: &'a ProjectPath, reason: &str) {
        self.served.remove(path);
        self.refused
            .entry(path)
            .or_insert_with(|| reason.to_owned());
    }

    fn refuse_all(&mut self, reason: &str) {
        for file in &self.plan.files {
            self.refuse(&file.path, reason);
        }
    }

    pub fn compile(mut self) -> Result<i32> {
        let mut check = None;
        for attempt in 1.. {
            let mut output = self.attempt()?;
            if output.status == 0 {
                let dependencies = Dependencies::read(&self.dependency_file())?;
                if self.adjust_to(&dependencies)? {
                    continue;
                }
                // The probes' warnings are not the user's, and theirs may be errors.
                if output.has_diagnostics()
                    && self.plan.content == Content::Probes
                    && self.uses_shadow()
                {
                    let check = check.map_or_else(|| self.check(), Ok)?;
                    if check.status != 0 {
                        return self.fail(&check);
                    }
                    output.take_diagnostics(Some(check));
                }
                self.finish(dependencies, output.process_id)?;
                output.pass_on(self.invocation)?;
                break;
            }
            if attempt < MAX_ATTEMPTS && self.drop_blamed_switches(&output) {
                continue;
            }
            let plain = check.map_or_else(|| self.check(), Ok)?;
            if plain.status != 0 {
                return self.fail(&plain);
            }
            check = Some(plain);
            if !self.give_something_up(&output, attempt < MAX_ATTEMPTS)? {
                return self.fail(&output);
            }
        }
        Ok(0)
    }

    /// For a crate that compiles as it is. Returns false if it already was.
    fn give_something_up(&mut self, output: &Output, may_be_choosy: bool) -> Result<bool> {
        let reason = format!("it compiles only without probes ({})", output.first_error());
        let blamed = self.blamed_files(output);
        if may_be_choosy && !blamed.is_empty() {
            blamed.into_iter().for_each(|it| self.refuse(it, &reason));
        } else if self.harness.is_some() {
            self.do_without_harness(output.first_error())?;
        } else if self.uses_shadow() {
            self.refuse_all(&reason);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn fail(&self, output: &Output) -> Result<i32> {
        if !is_within_test() {
            let (name, error) = (self.invocation.program_name(), output.first_error());
            side_log::gap(
                &self.plan.run_folder,
                &format!("{name}{FAILED_TO_BUILD}{error}"),
            )?;
        }
        output.pass_on(self.invocation)?;
        Ok(output.status)
    }

    fn uses_shadow(&self) -> bool {
        !self.served.is_empty()
    }

    fn attempt(&mut self) -> Result<Output> {
        let left_out: BTreeSet<u32> = self.findings.left_out();
        let served = self.served.iter();
        self.texts = served
            .map(|(&path, code)| (path, code.text(&left_out)))
            .collect();
        let texts = self.texts.iter();
        let texts = texts.map(|(path, it)| (path.under(&self.plan.root), &*it.text));
        let mut invocation = self.in_shadow(&Vec::from_iter(texts))?;
        if let Some(runtime) = &self.runtime {
            let folder = runtime.parent().unwrap_or(runtime);
            invocation.add("-L", format!("dependency={}", folder.display()));
            if self.uses_shadow() {
                invocation.add("--extern", format!("covlens_runtime={}", runtime.display()));
            }
        }
        if let Some(harness) = &self.harness {
            invocation.add("--extern", format!("test={}", harness.display()));
        }
        if self.uses_shadow() && invocation.value("--cap-lints").is_none() {
            match self.plan.content {
                Content::Probes => invocation.add("--cap-lints", "warn"),
                Content::Switches => invocation.add("--cap-lints", "allow"),
                Content::Edit => {}
            }
        }
        if !self.invocation.emits("dep-info") {
            let file = self.dependency_file();
            invocation.add("--emit", format!("link,dep-info={}", file.display()));
        }
        Output::of(&invocation)
    }

    /// What rustc says about the user's own text, with no code generated.
    fn check(&self) -> Result<Output> {
        let edited = match self.plan.files.first() {
            Some(file) if self.plan.content == Content::Edit => {
                Some((file.path.under(&self.plan.root), self.edited_text()?))
            }
            _ => None,
        };
        let texts = edited.iter().map(|(path, text)| (path.clone(), &**text));
        let mut invocation = self.in_shadow(&Vec::from_iter(texts))?;
        for option in ["--emit", "--out-dir", "-o"] {
            invocation.remove(option);
        }
        invocation.add("--emit", "metadata");
        invocation.add("--out-dir", self.scratch.path());
        // It would take the place of the real build's work there.
        for word in &mut invocation.arguments {
            if word.to_string_lossy().starts_with("incremental=") {
                word.push("-checks");
            }
        }
        Output::of(&invocation)
    }

    /// The command for the crate with these texts. `file!()` and messages name the originals.
    fn in_shadow(&self, texts: &[(PathBuf, &str)]) -> Result<Invocation> {
        let mut invocation = self.invocation.clone();
        let start = self
            .shadow
            .place_of(&self.start)
            .filter(|_| !texts.is_empty());
        let (Some(start), Some(index)) = (start, invocation.source_index()) else {
            return Ok(invocation);
        };
        self.shadow.fill(&self.start, texts)?;
        let given = PathBuf::from(std::mem::replace(
            &mut invocation.arguments[index],
            start.clone().into(),
        ));
        let folders = [
            (&*self.shadow.folder, &*self.shadow.top),
            (
                start.parent().unwrap_or(&start),
                given.parent().unwrap_or(&given),
            ),
        ];
        for (from, to) in folders {
            invocation.add(
                "--remap-path-prefix",
                format!("{}={}", from.display(), to.display()),
            );
        }
        Ok(invocation)
    }

    pub(super) fn dependency_file(&self) -> PathBuf {
        match self.invocation.value("--out-dir") {
            Some(folder) if self.invocation.emits("dep-info") => {
                Path::new(folder).join(format!("{}.d", self.invocation.stem()))
            }
            _ => self.scratch.path().join("dependencies"),
        }
    }
}
