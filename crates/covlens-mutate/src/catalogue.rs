//! Lists the mutants of a file, and gives each its id.

use std::collections::HashMap;

use covlens_lang::{Edit, MAX_SOURCE_BYTES, Unreadable};
use covlens_model::{ContentHash, FileRecord, Mutant, MutantId, Verdict};

use crate::SourceFile;

/// In the order of the text. All but the skipped ones are pending.
pub fn catalogue(
    file: &FileRecord,
    source: &SourceFile,
) -> Result<Vec<(Mutant, Edit)>, Unreadable> {
    if source.text.len() > MAX_SOURCE_BYTES {
        let reason = format!("larger than {} MiB", MAX_SOURCE_BYTES >> 20);
        return Err(Unreadable { line: 1, reason });
    }
    let edits = source.language.edits(file.path.extension(), source.text)?;
    let text = source.language.text(source.text);
    let file_hash = ContentHash::of(source.text);
    let mut twins: HashMap<ContentHash, u32> = HashMap::new();
    let mut mutants = Vec::new();
    for edit in edits {
        let function = file.outline.places().function_at(edit.span.start);
        let place = function.map(|it| format!("{} {}", it.name, it.namesakes_before));
        let original = &text[edit.bytes.start as usize..edit.bytes.end as usize];
        let description = [
            file.path.as_str(),
            &place.unwrap_or_default(),
            edit.mutator.name(),
            &without_layout(original),
            &without_layout(&edit.replacement),
        ];
        let kind = ContentHash::of_parts(description.map(str::as_bytes));
        let twins_before = twins.entry(kind).or_default();
        let hash = ContentHash::of_parts([&kind.0[..], &twins_before.to_le_bytes()]);
        *twins_before += 1;

        let function = function.filter(|_| !edit.runs_at_definition);
        let skipped = edit.skipped.map(|reason| Verdict::Skipped {
            reason: reason.to_owned(),
            is_wanted: true,
        });
        let mutant = Mutant {
            id: MutantId(std::array::from_fn(|index| hash.0[index])),
            path: file.path.clone(),
            span: edit.span,
            mutator: edit.mutator,
            replacement: edit.replacement.clone(),
            surroundings: function.map_or(file_hash, |it| it.body_hash),
            verdict: skipped.unwrap_or(Verdict::Pending),
        };
        mutants.push((mutant, edit));
    }
    Ok(mutants)
}

fn without_layout(code: &str) -> String {
    code.split_whitespace().collect()
}
