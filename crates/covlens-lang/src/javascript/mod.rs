use crate::{Instrumented, Language, Unreadable};
use covlens_model::ProjectPath;
use std::path::Path;
pub(crate) struct JavaScript;
impl Language for JavaScript {
    fn name(&self) -> &'static str {
        "javascript"
    }
    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }
    fn interpreter(&self) -> Option<&'static str> {
        None
    }
    fn is_test_or_generated(&self, _: &Path, _: &ProjectPath) -> bool {
        false
    }
    fn is_foreign_folder(&self, _: &Path) -> bool {
        false
    }
    fn instrument(&self, _: &str, _: &[u8]) -> Result<Instrumented, Unreadable> {
        unreachable!("it claims no file")
    }
}
