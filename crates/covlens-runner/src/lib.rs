//! Launches a command with the runtimes inside it, and gathers what they saw. A folder per
//! toolchain.
//!
//! Internal to covlens, with no stable API.

mod actionscript;
mod go;
mod javascript;
mod launch;
mod live;
mod mirror;
mod perl;
mod protocol;
mod python;
mod runtime_files;
mod rust;
mod selection;
mod smalltalk;
pub mod trials;
pub mod workflow;

use std::path::Path;

use anyhow::Result;
use covlens_model::{ProjectPath, Suite, Test};

pub use actionscript::trace_log;
pub use go::import_path as go_import_path;
pub use go::module_path as go_module_path;
pub use javascript::live_script;
pub use launch::{Audience, Finished, Job, Purpose, run};
pub use mirror::{
    LiveTarget, MIRROR_MARKER, Mirror, are_only_for_mirrors, mirror_advice, without_agent,
};
pub use protocol::Observed;
pub use selection::{
    NewTest, Skipping, arguments, is_kept_by_build, is_setting_of, new_test_id, parent_ids,
};

use launch::Launch;
use trials::{Venue, WarmStage};
use workflow::{Checkout, Step};

static TOOLCHAINS: [&dyn Toolchain; 7] = [
    &python::Python,
    &javascript::JavaScript,
    &go::Go,
    &rust::Rust,
    &perl::Perl,
    &smalltalk::Smalltalk,
    &actionscript::ActionScript,
];

/// A source file and its probes. One that has none runs as it is.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct ProbedFile {
    pub path: ProjectPath,
    pub language: String,
    /// The slots that its probes have in the record being made.
    pub slots: std::ops::Range<u32>,
    /// The size and CRC-32 of the original, by which a runtime sees that it is unchanged.
    pub size: u64,
    pub checksum: u32,
    /// The name of its instrumented code in the cache folder.
    pub code: String,
}

/// What detection has to go by.
pub struct Survey<'a> {
    pub root: &'a Path,
    /// The project's own files of any kind, with tests and settings, sorted.
    pub paths: &'a [ProjectPath],
    /// What was detected last time, to spare slow checks.
    pub remembered: &'a [Suite],
}

/// A toolchain's suite in the root has its name, and one in a folder `name:folder`.
pub fn suite_name(toolchain: &str, dir: Option<&ProjectPath>) -> String {
    dir.map_or(toolchain.to_owned(), |dir| format!("{toolchain}:{dir}"))
}

trait Toolchain: Sync {
    /// Also the name of the language that it runs.
    fn name(&self) -> &'static str;

    /// The suites in the project, each with a name of its own. None if it has no tests of this kind.
    fn detect(&self, survey: &Survey) -> Result<Vec<Suite>>;

    /// Arranges for the runtime to start in this toolchain's processes.
    fn prepare(&self, launch: &mut Launch) -> Result<()>;

    /// Adds what can only be learnt once the command has ended.
    fn review(&self, _launch: &Launch, _status: u8, _observed: &mut Observed) {}

    /// After a cold trial: why the edited text was never used, if that can be told.
    fn unserved_edit(&self, _launch: &Launch, _observed: &Observed) -> Option<String> {
        None
    }

    /// Turns a copy of the project into one that records itself, however it is built.
    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()>;

    /// How its hits get from a mirror to `import`, unless that is by the mirror's own logs.
    fn mirror_advice(&self) -> Option<&'static str> {
        None
    }

    /// Whether a mirror can report to the server by itself.
    fn has_agent(&self) -> bool {
        false
    }

    /// The steps of a GitHub workflow that install the toolchain and the project's dependencies.
    fn workflow_steps(&self, checkout: &Checkout) -> Result<Vec<Step>>;

    /// Likely causes and mends, for a run that measured nothing.
    fn advice(&self, runtime_started: bool) -> &'static str;

    /// Whether a file says what is installed, or how tests are built and run.
    fn is_setting(&self, path: &ProjectPath) -> bool;

    /// Whether the build brings this setting up to date before any test runs.
    fn keeps_up_to_date(&self, _path: &ProjectPath) -> bool {
        false
    }

    /// What stands between a test's id and the title of a test within it.
    fn subtest_separator(&self) -> Option<&'static str> {
        None
    }

    /// The id that its runner is likely to give a test that has not run yet.
    fn new_test_id(&self, test: &NewTest) -> String;

    /// Words that make the suite's runner run at least these tests, from the suite's folder. They
    /// should need no quoting. `left_out` are the suite's other tests.
    fn arguments(&self, suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String>;

    /// A quicker way to try mutants than running the command for each.
    fn warm_stage<'a>(
        &self,
        _venue: Venue<'a>,
        _files: &'a [ProbedFile],
    ) -> Result<Option<Box<dyn WarmStage + 'a>>> {
        Ok(None)
    }

    /// The compiler's complaint, if a run failed for that. `output` is what the command printed.
    fn build_error(&self, _observed: &Observed, _output: &str) -> Option<String> {
        None
    }

    /// If the binary was started under the name of a shim, runs the real program in its place.
    fn act_as_shim(&self) {}
}

fn toolchains_for(files: &[ProbedFile]) -> impl Iterator<Item = &'static dyn Toolchain> {
    let is_needed =
        |toolchain: &&dyn Toolchain| files.iter().any(|it| it.language == toolchain.name());
    TOOLCHAINS.into_iter().filter(is_needed)
}

/// The suites of the toolchains that `files` need.
pub fn detect(survey: &Survey, files: &[ProbedFile]) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for toolchain in toolchains_for(files) {
        suites.extend(toolchain.detect(survey)?);
    }
    if suites.is_empty() {
        suites.extend(make_test(survey.root));
    }
    Ok(suites)
}

fn make_test(root: &Path) -> Option<Suite> {
    let makefile = std::fs::read_to_string(root.join("Makefile")).ok()?;
    makefile
        .lines()
        .any(|line| line.starts_with("test:"))
        .then(|| Suite {
            name: "make".to_owned(),
            command: vec!["make".to_owned(), "test".to_owned()],
            ..Suite::default()
        })
}

/// To be called first in `main`. Returns only if the binary was started as itself.
pub fn act_as_shim() {
    trials::keeper::act_as_shim();
    for toolchain in TOOLCHAINS {
        toolchain.act_as_shim();
    }
}
