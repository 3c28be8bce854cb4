//! Launches a command with the runtimes inside it, and gathers what they saw. A folder per
//! toolchain.
//!
//! Internal to covlens, with no stable API.

mod actionscript;
mod detect;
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
mod shims;
mod smalltalk;
mod toolchain;
pub mod trials;
pub mod workflow;

use covlens_model::ProjectPath;

pub use actionscript::trace_log;
pub use detect::{ProjectTree, detect, suite_name};
pub use go::import_path as go_import_path;
pub use go::module_path as go_module_path;
pub use javascript::live_script;
pub use launch::{Audience, Finished, Job, Purpose, run};
pub use mirror::{
    LiveTarget, MIRROR_MARKER, Mirror, are_only_for_mirrors, mirror_advice, without_agent,
};
pub use protocol::Observed;
pub use selection::{
    NewTest, Skipping, arguments, is_kept_by_build, is_setting_of, is_type_test_of, isolates_files,
    new_test_id, parent_ids,
};

use toolchain::{TOOLCHAINS, Toolchain, toolchains_for};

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

impl ProbedFile {
    fn is_probed_in(&self, language: &str) -> bool {
        self.language == language && !self.slots.is_empty()
    }
}

/// To be called first in `main`. Returns only if the binary was started as itself.
pub fn act_as_shim() {
    trials::keeper::act_as_shim();
    for toolchain in TOOLCHAINS {
        toolchain.act_as_shim();
    }
}
