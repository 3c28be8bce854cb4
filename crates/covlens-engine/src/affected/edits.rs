//! The files that a change has edited, with what they held before.

use covlens_model::ProjectPath;
use covlens_store::Sources;

use crate::differences::Difference;

#[derive(Default)]
pub struct Edits {
    pub since_record: Vec<Difference>,
    pub since_base: Vec<Difference>,
    pub texts: Sources,
}

impl Edits {
    /// A file may come twice. Its text is empty if it is new, or if no record has kept it.
    pub fn earlier(&self) -> impl Iterator<Item = (&ProjectPath, &[u8])> {
        let recorded = self.since_record.iter().map(|it| (&it.path, it.recorded));
        let at_base = self.since_base.iter().map(|it| (&it.path, it.other));
        recorded.chain(at_base).map(|(path, version)| {
            let text = version.and_then(|it| self.texts.get(&it.hash));
            (path, text.map_or(&[][..], Vec::as_slice))
        })
    }
}
