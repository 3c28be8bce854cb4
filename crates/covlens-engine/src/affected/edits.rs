//! The files that a change has edited, with what they held before.

use covlens_model::ProjectPath;
use covlens_store::Sources;

use crate::differences::Difference;
use crate::snapshot::Version;

#[derive(Default)]
pub struct Edits {
    pub since_record: Vec<Difference>,
    pub since_base: Vec<Difference>,
    pub texts: Sources,
}

impl Edits {
    /// By the record, and by the base. A text is empty if its file is new, or if no record has kept it.
    pub fn earlier(&self) -> [Vec<(&ProjectPath, &[u8])>; 2] {
        let text_of = |version: Option<Version>| {
            let text = version.and_then(|it| self.texts.get(&it.hash));
            text.map_or(&[][..], Vec::as_slice)
        };
        let recorded = self
            .since_record
            .iter()
            .map(|it| (&it.path, text_of(it.recorded)));
        let at_base = self
            .since_base
            .iter()
            .map(|it| (&it.path, text_of(it.other)));
        [recorded.collect(), at_base.collect()]
    }
}
