use crate::launch::Launch;
use crate::{Mirror, Survey, Toolchain};
use anyhow::Result;
use covlens_model::Suite;
pub(crate) struct Go;
impl Toolchain for Go {
    fn name(&self) -> &'static str {
        "go"
    }
    fn detect(&self, _: &Survey) -> Result<Vec<Suite>> {
        Ok(Vec::new())
    }
    fn prepare(&self, _: &mut Launch) -> Result<()> {
        Ok(())
    }
    fn instrument_mirror(&self, _: &Mirror) -> Result<()> {
        Ok(())
    }
    fn advice(&self, _: bool) -> &'static str {
        ""
    }
}
