//! Node, with Jest, Vitest, Mocha, node:test or tape. The runtime gets in through `NODE_OPTIONS`.

mod caches;
mod detect;
mod live;
mod mirror;
mod selection;
mod settings;
mod shim;
mod type_errors;
mod workflow;

use std::ffi::OsString;
use std::path::Path;

pub use live::{live_script, reporter_as_string};

use anyhow::Result;
use covlens_model::{ProjectPath, Suite, Test};

use crate::launch::Launch;
use crate::runtime_files::{self, RuntimeFile, runtime_file};
use crate::trials::resident::ResidentStage;
use crate::trials::{Venue, WarmStage};
use crate::workflow::{Checkout, Step};
use crate::{Mirror, NewTest, Observed, ProbedFile, ProjectTree, Toolchain};

const NAME: &str = "javascript";

const RUNTIME: &[RuntimeFile] = &[
    runtime_file!("builds.cjs"),
    runtime_file!("callers.cjs"),
    runtime_file!("channel.cjs"),
    runtime_file!("children.cjs"),
    runtime_file!("exclusions.cjs"),
    runtime_file!("failures.cjs"),
    runtime_file!("loaders.cjs"),
    runtime_file!("manifest.cjs"),
    runtime_file!("mirror.cjs"),
    runtime_file!("preload.cjs"),
    runtime_file!("probes.cjs"),
    runtime_file!("programs.cjs"),
    runtime_file!("reads.cjs"),
    runtime_file!("recorder.cjs"),
    runtime_file!("skipping.cjs"),
    runtime_file!("sources.cjs"),
    runtime_file!("stack.cjs"),
    runtime_file!("runners/index.cjs"),
    runtime_file!("runners/jest.cjs"),
    runtime_file!("runners/mocha.cjs"),
    runtime_file!("runners/node-test.cjs"),
    runtime_file!("runners/tape.cjs"),
    runtime_file!("runners/vitest.cjs"),
    runtime_file!("trials/allowance.cjs"),
    runtime_file!("trials/conflicts.cjs"),
    runtime_file!("trials/files.cjs"),
    runtime_file!("trials/ids.cjs"),
    runtime_file!("trials/index.cjs"),
    runtime_file!("trials/jest.cjs"),
    runtime_file!("trials/leftovers.cjs"),
    runtime_file!("trials/notes.cjs"),
    runtime_file!("trials/order.cjs"),
    runtime_file!("trials/pipes.cjs"),
    runtime_file!("trials/resident.cjs"),
    runtime_file!("trials/restarting.cjs"),
    runtime_file!("trials/scripts.cjs"),
    runtime_file!("trials/switches.cjs"),
    runtime_file!("trials/type-checks.cjs"),
    runtime_file!("trials/vitest.cjs"),
    runtime_file!("trials/witness.cjs"),
];

pub(crate) struct JavaScript;

impl Toolchain for JavaScript {
    fn name(&self) -> &'static str {
        NAME
    }

    fn detect(&self, tree: &ProjectTree) -> Result<Vec<Suite>> {
        detect::suites(tree)
    }

    fn prepare(&self, launch: &mut Launch) -> Result<()> {
        let preload = runtime_files::unpack(launch, RUNTIME)?.join("preload.cjs");
        let options = with_preload(&preload, launch.var("NODE_OPTIONS"));
        launch.set_var("NODE_OPTIONS", options);
        caches::set_aside(launch);
        shim::install(launch, &preload)
    }

    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()> {
        mirror::instrument(mirror)
    }

    fn has_agent(&self) -> bool {
        true
    }

    fn workflow_steps(&self, checkout: &Checkout) -> Result<Vec<Step>> {
        workflow::steps(checkout)
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        settings::is_setting(path)
    }

    fn is_type_test(&self, path: &ProjectPath) -> bool {
        let name = path.file_name();
        name.contains(".test-d.") || name.contains(".spec-d.")
    }

    fn subtest_separator(&self) -> Option<&'static str> {
        Some(selection::TITLE_SEPARATOR)
    }

    fn new_test_id(&self, test: &NewTest) -> String {
        selection::new_test_id(test)
    }

    fn arguments(&self, suite: &Suite, tests: &[&Test], _left_out: &[&Test]) -> Vec<String> {
        selection::arguments(suite, tests)
    }

    fn advice(&self, _runtime_started: bool) -> &'static str {
        "Check that the command runs Node 20 or later, and loads the project's JavaScript or \
         TypeScript sources themselves. If it loads what a compiler or bundler made of them, \
         build from `covlens instrument --out DIR`"
    }

    fn warm_stage<'a>(
        &self,
        venue: Venue<'a>,
        files: &'a [ProbedFile],
    ) -> Result<Option<Box<dyn WarmStage + 'a>>> {
        Ok(Some(Box::new(ResidentStage::new(venue, files))))
    }

    fn build_error(&self, observed: &Observed, output: &str) -> Option<String> {
        type_errors::find(observed, output)
    }

    fn act_as_shim(&self) {
        shim::act_as_shim();
    }
}

/// A value for `NODE_OPTIONS` that loads the runtime before anything else.
fn with_preload(preload: &Path, options: Option<OsString>) -> OsString {
    let path = preload.to_string_lossy();
    let path = path.replace('\\', "\\\\").replace('"', "\\\"");
    let ours = format!("--require \"{path}\"");
    match options.filter(|options| !options.is_empty()) {
        Some(intact) if intact.to_string_lossy().contains(&ours) => intact,
        Some(theirs) => [ours.into(), theirs].join(" ".as_ref()),
        None => ours.into(),
    }
}
