//! Smalltalk with SUnit. No runtime can get into an image from outside, so it is recorded only in
//! a mirror, whose collector writes a spectrum.

mod mirror;

use anyhow::{Result, bail};
use covlens_model::ProjectPath;

use crate::launch::Launch;
use crate::workflow::{Checkout, Step};
use crate::{Mirror, Observed, Toolchain};

const NAME: &str = "smalltalk";
const NEEDS_MIRROR: &str =
    "`covlens run` cannot record Smalltalk; use `covlens instrument --out DIR`";

pub(crate) struct Smalltalk;

impl Toolchain for Smalltalk {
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
            "Smalltalk's hits are not in the mirror's logs. Load the package Covlens from its \
             folder .covlens-smalltalk, and then your own. Write the result of \
             `Covlens spectrumOfPackages: #('Your-Tests')` to a file, and import that file",
        )
    }

    fn workflow_steps(&self, _checkout: &Checkout) -> Result<Vec<Step>> {
        bail!(
            "the workflows use `covlens run`, which cannot record Smalltalk. To have them for \
             other languages, add \"*.st\" to `ignore` in covlens.toml"
        )
    }

    fn advice(&self, _runtime_started: bool) -> &'static str {
        NEEDS_MIRROR
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        path.file_name() == ".smalltalk.ston"
    }
}
