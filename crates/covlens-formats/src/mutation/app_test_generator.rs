//! The mutation.json of Perl's App::Test::Generator.

use anyhow::{Context, Result, bail};
use covlens_model::{MutantStatus, ReportedMutant};
use serde::Deserialize;

use super::files::{MutantsByPath, checked_line};
use crate::format::Reader;
use crate::syntax::json::Shape;
use crate::syntax::quoted;
use crate::{Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "app-test-generator",
    kind: Kind::Mutation,
    reader: Reader::Json { recognises, read },
};

fn recognises(shape: &Shape) -> bool {
    let lists_survivors = matches!(shape.member("survived"), Some(Shape::List(_)));
    lists_survivors && ["killed", "score", "total"].iter().all(|it| shape.has(it))
}

#[derive(Deserialize)]
struct Document {
    killed: Vec<Mutant>,
    survived: Vec<Mutant>,
    total: usize,
}

#[derive(Deserialize)]
struct Mutant {
    id: String,
    file: String,
    line: u32,
    description: Option<String>,
    hint: Option<String>,
    difficulty: Option<String>,
}

/// What the first versions wrote.
#[derive(Deserialize)]
struct Counted {
    killed: u64,
}

fn read(text: &str, report: &mut Report) -> Result<()> {
    // The survivors alone would make for a score of zero.
    if let Ok(Counted { killed }) = serde_json::from_str(text) {
        bail!(
            "`killed` is only a count ({killed}), with no files or lines; make the report again \
             with a later App::Test::Generator"
        );
    }
    let document: Document = serde_json::from_str(text)?;
    let killed = (document.killed.into_iter()).map(|it| (it, MutantStatus::Killed));
    let survived = (document.survived.into_iter()).map(|it| (it, MutantStatus::Survived));
    let mut mutants = Vec::from_iter(killed.chain(survived));
    if mutants.len() != document.total {
        let (total, listed) = (document.total, mutants.len());
        let warning = format!("its total is {total} mutants, but it lists {listed}");
        report.warnings.insert(warning);
    }
    // Only the id tells like mutants of one line apart, so their order must not hang on their fate.
    mutants.sort_by(|(a, _), (b, _)| a.id.cmp(&b.id));
    let mut files = MutantsByPath::default();
    for (mutant, status) in mutants {
        let line = checked_line(mutant.line, report);
        let reported = ReportedMutant {
            line: line.with_context(|| format!("the mutant {}", quoted(&mutant.id)))?,
            mutator: mutator_of(&mutant.id).to_owned(),
            description: mutant.description,
            status,
            id: Some(mutant.id),
            // Only survivors have a hint, so in the description it would set a mutant apart from
            // itself once it is killed.
            reason: match (mutant.hint, mutant.difficulty) {
                (Some(hint), Some(level)) => Some(format!("{hint}; difficulty {level}")),
                (hint, _) => hint,
            },
            ..ReportedMutant::default()
        };
        files.add(mutant.file, reported);
    }
    files.add_to(report, |_| "perl");
    Ok(())
}

/// An id is the mutator's name and then the place, as in `COND_INV_12_3`.
fn mutator_of(id: &str) -> &str {
    let mut ends = id.match_indices('_').map(|(index, _)| index);
    let end = ends.find(|&it| id[it + 1..].starts_with(|next: char| next.is_ascii_digit()));
    end.map_or(id, |it| &id[..it])
}
