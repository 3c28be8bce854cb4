//! ActionScript and MXML. They are recorded only in a mirror, which writes to the trace log.

mod mirror;
mod roots;
pub mod trace_log;

use anyhow::{Result, bail};
use covlens_model::ProjectPath;

use crate::launch::Launch;
use crate::workflow::{Checkout, Step};
use crate::{Mirror, Observed, Toolchain};

const NAME: &str = "actionscript";
const NEEDS_MIRROR: &str =
    "`covlens run` cannot record ActionScript; use `covlens instrument --out DIR`";

pub(crate) struct ActionScript;

impl Toolchain for ActionScript {
    fn name(&self) -> &'static str {
        NAME
    }

    fn review(&self, launch: &Launch, _status: u8, observed: &mut Observed) {
        observed.note_unobserved(launch.job.files, NAME, NEEDS_MIRROR);
    }

    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()> {
        mirror::instrument(mirror)
    }

    fn mirror_advice(&self) -> Option<&'static str> {
        Some(
            "ActionScript writes its hits to the trace log, or in JavaScript to the console. Save \
             that to a file, and import the file",
        )
    }

    fn has_agent(&self) -> bool {
        true
    }

    fn workflow_steps(&self, _checkout: &Checkout) -> Result<Vec<Step>> {
        bail!(
            "the workflows use `covlens run`, which cannot record ActionScript. To have them for \
             other languages, add \"*.as\" and \"*.mxml\" to `ignore` in covlens.toml"
        )
    }

    fn advice(&self, _runtime_started: bool) -> &'static str {
        NEEDS_MIRROR
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        matches!(
            path.file_name(),
            "asconfig.json" | ".actionScriptProperties"
        ) || path.file_name().ends_with("-config.xml")
            || path.extension() == "swc"
    }
}
