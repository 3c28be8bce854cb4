//! Finds a spectrum's functions in their source, which tells their extent and complexity.

use std::collections::HashSet;

use covlens_formats::SPECTRUM;
use covlens_lang::Mode;
use covlens_model::{Function, Granularity, Outline, ProjectPath, Sketch, SketchedFunction, Skip};

use crate::parsing::language_of;

/// With the sketch's probes. `None` unless it is all from spectra, and in a language that we know.
pub fn outline_of(
    path: &ProjectPath,
    text: &[u8],
    sketch: &Sketch,
) -> Option<Result<Outline, Skip>> {
    let language = language_of(path, None).filter(|_| sketch.dialect == SPECTRUM.name)?;
    let own = covlens_lang::instrument(language, path.extension(), text, Mode::Plain).outline;
    Some(narrowed(own, sketch.all_functions()))
}

/// A function that the spectrum does not list was not measured, and must not count as missed.
fn narrowed(own: Outline, listed: &[SketchedFunction]) -> Result<Outline, Skip> {
    let mut taken = HashSet::new();
    let functions = (0..).zip(listed).map(|(probe, wanted)| {
        let found = counterpart(&own.functions, wanted).filter(|it| taken.insert(it.span.start));
        let found = found.ok_or_else(|| Skip {
            line: wanted.line,
            reason: format!(
                "the report's function `{}` was not found, so it may be of another version",
                wanted.name
            ),
        })?;
        Ok(Function {
            statement: None,
            probe,
            ..found.clone()
        })
    });
    let functions: Vec<Function> = functions.collect::<Result<_, _>>()?;
    // Only where our own probes are for functions does it say why one of those has none.
    let mut skipped = own.skipped;
    skipped.retain(|skip| {
        own.granularity == Granularity::Functions && functions.iter().all(|it| it.line != skip.line)
    });
    Ok(Outline {
        granularity: Granularity::Functions,
        encoding: own.encoding,
        probe_count: functions.len() as u32,
        functions,
        skipped,
        ..Outline::default()
    })
}

/// Tools differ both in the name and in the line that they give a function.
fn counterpart<'f>(own: &'f [Function], wanted: &SketchedFunction) -> Option<&'f Function> {
    let only = |fits: &dyn Fn(&Function) -> bool| {
        let mut fitting = own.iter().filter(|it| fits(it));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let has_name = |it: &Function| it.name == wanted.name;
    // One that was listed without a line stands on the first.
    let is_line_known = wanted.line > 1 || wanted.end_line.is_some();
    let has_line =
        |it: &Function| is_line_known && (it.span.start.line..=it.line).contains(&wanted.line);
    (only(&|it| has_name(it) && has_line(it)))
        .or_else(|| only(&has_name))
        .or_else(|| only(&has_line))
}
