//! What each toolchain provides, and the list of them all.

use anyhow::Result;
use covlens_model::{ProjectPath, Suite, Test};

use crate::launch::Launch;
use crate::trials::{Venue, WarmStage};
use crate::workflow::{Checkout, Step};
use crate::{Mirror, NewTest, Observed, ProbedFile, ProjectTree};
use crate::{actionscript, go, javascript, perl, python, rust, smalltalk};

pub static TOOLCHAINS: [&dyn Toolchain; 7] = [
    &python::Python,
    &javascript::JavaScript,
    &go::Go,
    &rust::Rust,
    &perl::Perl,
    &smalltalk::Smalltalk,
    &actionscript::ActionScript,
];

/// The defaults suit a toolchain that only a mirror can record.
pub trait Toolchain: Sync {
    /// Also the name of the language that it runs.
    fn name(&self) -> &'static str;

    /// The suites in the project, each with a name of its own. None if it has no tests of this kind.
    fn detect(&self, _tree: &ProjectTree) -> Result<Vec<Suite>> {
        Ok(Vec::new())
    }

    /// Arranges for the runtime to start in this toolchain's processes.
    fn prepare(&self, _launch: &mut Launch) -> Result<()> {
        Ok(())
    }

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

    /// Whether a file has tests that only a type checker runs, and so no record holds.
    fn is_type_test(&self, _path: &ProjectPath) -> bool {
        false
    }

    /// Whether each file of tests always has a process to itself.
    fn isolates_files(&self) -> bool {
        false
    }

    /// What stands between a test's id and the title of a test within it.
    fn subtest_separator(&self) -> Option<&'static str> {
        None
    }

    /// The id that its runner is likely to give a test that has not run yet.
    fn new_test_id(&self, test: &NewTest) -> String {
        test.path.to_string()
    }

    /// Words that make the suite's runner run at least these tests, from the suite's folder. They
    /// should need no quoting. The last argument has the suite's other tests.
    fn arguments(&self, _suite: &Suite, tests: &[&Test], _left_out: &[&Test]) -> Vec<String> {
        tests.iter().map(|test| test.id.clone()).collect()
    }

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

/// Those of the languages among `files`.
pub fn toolchains_for(files: &[ProbedFile]) -> impl Iterator<Item = &'static dyn Toolchain> {
    let is_needed =
        |toolchain: &&dyn Toolchain| files.iter().any(|it| it.language == toolchain.name());
    TOOLCHAINS.into_iter().filter(is_needed)
}
