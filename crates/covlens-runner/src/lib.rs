//! Launches a command with the runtimes inside it, and gathers what they saw. A folder per
//! toolchain.
//!
//! Internal to covlens, with no stable API.

mod launch;
mod protocol;
mod python;
mod runtime_files;
mod unix;

use std::path::Path;

use anyhow::Result;
use covlens_model::{ProjectPath, Suite};

pub use launch::{Finished, Job, run};
pub use protocol::Observed;

use launch::Launch;

static TOOLCHAINS: [&dyn Toolchain; 1] = [&python::Python];

/// A source file and its probes. One that has none runs as it is.
pub struct ProbedFile {
    pub path: ProjectPath,
    pub language: &'static str,
    /// The slots that its probes have in the record being made.
    pub slots: std::ops::Range<u32>,
    /// The size and CRC-32 of the original, by which a runtime sees that it is unchanged.
    pub size: u64,
    pub checksum: u32,
    /// The name of its instrumented code in the cache folder.
    pub code: String,
}

trait Toolchain: Sync {
    /// Also the name of the language that it runs.
    fn name(&self) -> &'static str;

    /// The project's suites. `remembered` is what was detected last time, to spare slow checks.
    fn detect(&self, root: &Path, remembered: &[Suite]) -> Result<Vec<Suite>>;

    /// Arranges for the runtime to start in this toolchain's processes.
    fn prepare(&self, launch: &mut Launch) -> Result<()>;

    /// Likely causes and mends, for a run that measured nothing.
    fn advice(&self, runtime_started: bool) -> &'static str;

    /// If the binary was started under the name of a shim, runs the real program in its place.
    fn act_as_shim(&self) {}
}

fn toolchains_for(files: &[ProbedFile]) -> impl Iterator<Item = &'static dyn Toolchain> {
    let is_needed =
        |toolchain: &&dyn Toolchain| files.iter().any(|it| it.language == toolchain.name());
    TOOLCHAINS.into_iter().filter(is_needed)
}

/// The suites of the toolchains that `files` need.
pub fn detect(root: &Path, files: &[ProbedFile], remembered: &[Suite]) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for toolchain in toolchains_for(files) {
        suites.extend(toolchain.detect(root, remembered)?);
    }
    Ok(suites)
}

/// To be called first in `main`. Returns only if the binary was started as itself.
pub fn act_as_shim() {
    for toolchain in TOOLCHAINS {
        toolchain.act_as_shim();
    }
}
