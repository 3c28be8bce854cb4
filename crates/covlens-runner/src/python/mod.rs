//! CPython, with pytest or unittest. The runtime gets in through `sitecustomize` on `PYTHONPATH`.

mod detect;
mod projects;
mod selection;
mod shim;
mod workflow;

use std::fs;

use anyhow::Result;
use covlens_model::{ProjectPath, Suite, Test};

use crate::launch::Launch;
use crate::runtime_files::{self, RuntimeFile, runtime_file};
use crate::trials::resident::ResidentStage;
use crate::trials::{Venue, WarmStage};
use crate::workflow::{Checkout, Step};
use crate::{Mirror, NewTest, Observed, ProbedFile, ProjectTree, Purpose, Toolchain, suite_name};

const RUNTIME: &[RuntimeFile] = &[
    runtime_file!("sitecustomize.py"),
    runtime_file!("_covlens/__init__.py"),
    runtime_file!("_covlens/channel.py"),
    runtime_file!("_covlens/children.py"),
    runtime_file!("_covlens/compiler.py"),
    runtime_file!("_covlens/environment.py"),
    runtime_file!("_covlens/exclusions.py"),
    runtime_file!("_covlens/imports.py"),
    runtime_file!("_covlens/main_script.py"),
    runtime_file!("_covlens/manifest.py"),
    runtime_file!("_covlens/probes.py"),
    runtime_file!("_covlens/protocol.py"),
    runtime_file!("_covlens/pytest_plugin.py"),
    runtime_file!("_covlens/pytest_skipping.py"),
    runtime_file!("_covlens/python39.py"),
    runtime_file!("_covlens/reads.py"),
    runtime_file!("_covlens/recorder.py"),
    runtime_file!("_covlens/paths.py"),
    runtime_file!("_covlens/splicer.py"),
    runtime_file!("_covlens/templates.py"),
    runtime_file!("_covlens/survivors.py"),
    runtime_file!("_covlens/threads.py"),
    runtime_file!("_covlens/trials/__init__.py"),
    runtime_file!("_covlens/trials/cold.py"),
    runtime_file!("_covlens/trials/defaults.py"),
    runtime_file!("_covlens/trials/ending.py"),
    runtime_file!("_covlens/trials/exchange.py"),
    runtime_file!("_covlens/trials/footprints.py"),
    runtime_file!("_covlens/trials/functions.py"),
    runtime_file!("_covlens/trials/inheritance.py"),
    runtime_file!("_covlens/trials/ordering.py"),
    runtime_file!("_covlens/trials/origin.py"),
    runtime_file!("_covlens/trials/patterns.py"),
    runtime_file!("_covlens/trials/plan.py"),
    runtime_file!("_covlens/trials/pytest_host.py"),
    runtime_file!("_covlens/trials/pytest_settings.py"),
    runtime_file!("_covlens/trials/reporter.py"),
    runtime_file!("_covlens/trials/server.py"),
    runtime_file!("_covlens/trials/splicer.py"),
    runtime_file!("_covlens/trials/steps.py"),
    runtime_file!("_covlens/trials/survey.py"),
    runtime_file!("_covlens/trials/switchboard.py"),
    runtime_file!("_covlens/trials/unittest_host.py"),
    runtime_file!("_covlens/trials/warm.py"),
    runtime_file!("_covlens/trials/watches.py"),
    runtime_file!("_covlens/unittest_hooks.py"),
    runtime_file!("_covlens/unittest_skipping.py"),
];

/// Where pytest makes its temporary folders.
const PYTEST_TEMPORARY_ROOT: &str = "PYTEST_DEBUG_TEMPROOT";

pub(crate) struct Python;

impl Toolchain for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn detect(&self, tree: &ProjectTree) -> Result<Vec<Suite>> {
        let folders = projects::folders_with_tests(tree).into_iter();
        folders
            .map(|dir| detect::suite(suite_name(self.name(), dir.as_ref()), dir, tree))
            .collect()
    }

    /// Probes go into Python's syntax tree, so the sources stay as they are, beside the runtime.
    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()> {
        let home = mirror.folder.join(".covlens-python");
        runtime_files::write(&home, RUNTIME)?;
        Ok(fs::write(
            home.join("default-run"),
            mirror.run_folder.as_os_str().as_encoded_bytes(),
        )?)
    }

    fn prepare(&self, launch: &mut Launch) -> Result<()> {
        let home = runtime_files::unpack(launch, RUNTIME)?;
        launch.set_var(
            "PYTHONPATH",
            shim::with_runtime(&home, launch.var("PYTHONPATH")),
        );
        if launch.job.purpose != Purpose::Recording {
            // A trial is killed before pytest can tidy up.
            let folder = launch.temporary_folder()?;
            launch.set_var(PYTEST_TEMPORARY_ROOT, folder);
        }
        shim::install(launch, &home)
    }

    fn warm_stage<'a>(
        &self,
        venue: Venue<'a>,
        files: &'a [ProbedFile],
    ) -> Result<Option<Box<dyn WarmStage + 'a>>> {
        Ok(Some(Box::new(ResidentStage::new(venue, files))))
    }

    fn build_error(&self, observed: &Observed, _output: &str) -> Option<String> {
        let mut reasons = observed.unobserved.iter().map(|it| &it.reason);
        let is_rejection = |it: &&String| it.starts_with("Python ") && it.contains(" rejects it: ");
        reasons.find(is_rejection).cloned()
    }

    fn workflow_steps(&self, checkout: &Checkout) -> Result<Vec<Step>> {
        workflow::steps(checkout)
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        selection::is_setting(path)
    }

    fn new_test_id(&self, test: &NewTest) -> String {
        selection::new_test_id(test)
    }

    fn arguments(&self, suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
        selection::arguments(suite, tests, left_out)
    }

    fn advice(&self, runtime_started: bool) -> &'static str {
        if runtime_started {
            "Python ran, but loaded none of the project's sources. Check that the command finds \
             your tests and imports this checkout (`pip install -e .`). Test files and ignored \
             files count as sources only if `--source` names them"
        } else {
            "No Python process took up the runtime. It needs CPython 3.9 or later, without -I, -E \
             or -S, and with our entry in PYTHONPATH: where a script or Makefile sets that, write \
             `PYTHONPATH=src:$PYTHONPATH`"
        }
    }

    fn act_as_shim(&self) {
        shim::act_as_shim();
    }
}
