//! The pipeline behind `covlens import`: read, match paths, merge, store.

mod assembled;
mod choice;
mod coverage;
mod functions;
mod mutation;
mod paths;
mod results;
mod sources;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use covlens_analysis::UNLABELLED_SUITE;
use covlens_formats::{Kind, Report};
use covlens_model::{ProjectPath, Record};
use covlens_runner::trace_log::is_trace_log;
use covlens_store::{Sources, archive};
use rayon::prelude::*;

pub use mutation::{ImportedMutants, imported_mutants, outdated_mutation};

use crate::draft::Draft;
use crate::ignored::Ignored;
use crate::saving::{Saving, save};
use crate::{Progress, Project, draft, inputs, mirror};
use paths::{Matches, ProjectFiles};
pub(crate) use results::Findings;

/// The name by which `--from` knows our own exports.
const OWN_FORMAT: &str = "covlens";

pub struct ImportOptions {
    pub files: Vec<PathBuf>,
    pub append: bool,
    pub label: Option<String>,
    pub format: Option<String>,
    /// The folder that holds all files that the reports tell of.
    pub within: Option<PathBuf>,
    /// Files, folders or globs as they were typed. The reports' coverage of others is left out.
    pub sources: Vec<String>,
}

pub struct Imported {
    pub record: Record,
    pub warnings: BTreeSet<String>,
}

enum Content {
    Record(Box<Record>, Sources),
    Report(Box<Report>),
    /// What a mirror has logged.
    Hits(Box<Draft>),
}

/// Another tool's report, and the project's files that it tells of.
struct Matched {
    report: Report,
    paths: Matches,
}

pub fn import_formats() -> Vec<&'static str> {
    [vec![OWN_FORMAT], covlens_formats::formats()].concat()
}

/// Nothing is stored unless every file can be read.
pub fn import(
    project: &Project,
    options: &ImportOptions,
    progress: &dyn Progress,
) -> Result<Imported> {
    let mut warnings = BTreeSet::new();
    let mut texts = Sources::new();
    let (mut records, mut names, mut reports) = (Vec::new(), Vec::new(), Vec::new());
    for (path, content) in read_all(project, options, progress)? {
        match content {
            Content::Record(record, sources) => {
                records.push(*record);
                names.push(path.display().to_string());
                texts.extend(sources);
            }
            Content::Hits(draft) => {
                records.push(draft.record);
                names.push(path.display().to_string());
                texts.extend(draft.texts);
                warnings.extend(draft.warnings);
            }
            Content::Report(report) => reports.push((path, *report)),
        }
    }
    covlens_formats::join_logs(&mut reports)?;
    let mut reports = with_paths(project, options, reports, &mut warnings)?;
    choice::narrow(project, &options.sources, &mut reports)?;

    let suite = options.label.as_deref().unwrap_or(UNLABELLED_SUITE);
    let ignored = Ignored::by_settings(project)?;
    let gaps = reports
        .iter()
        .flat_map(|it| it.report.gaps.clone())
        .collect();
    let mutation = mutation::gather(project, &mut reports, &ignored, &mut warnings);
    let (mut reports, mut others): (Vec<_>, Vec<_>) =
        (reports.into_iter()).partition(|it| it.report.format.kind == Kind::Coverage);
    let findings = Findings {
        results: results::gather(project, &mut others, suite),
        gaps,
        mutation,
        report_files: options
            .files
            .iter()
            .filter_map(|it| as_input(project, it))
            .collect(),
        // Files that are imported together merge, and none is the earlier one.
        replaces_earlier: !options.append && records.is_empty() && reports.is_empty(),
    };
    if !reports.is_empty() {
        let own_results = results::gather(project, &mut reports, suite);
        let mut record = coverage::record_of(project, reports, &ignored, suite, &mut texts)?;
        record.origin.label.clone_from(&options.label);
        // These go first, since a test pairs with one name at a time, and other tools have others.
        covlens_analysis::add_results(&mut record, own_results, false);
        // Selecting tests must know of every later change, and a merge keeps only what all know.
        if !record.tests.is_empty() || options.append || !records.is_empty() {
            note_inputs(project, &mut record, &mut texts);
        }
        records.push(record);
        names.push("the reports, which are taken to be of the work tree".to_owned());
    }

    let (mut record, saving) = match (records.is_empty(), options.append) {
        (true, _) => (
            Record {
                origin: draft::origin(project),
                ..Record::default()
            },
            Saving::Join(findings),
        ),
        (false, true) => (merged(records, &names)?, Saving::Merge(findings)),
        (false, false) => (merged(records, &names)?, Saving::Import(findings)),
    };
    record.origin.label = options.label.clone().or(record.origin.label);
    let record = save(project, record, texts, saving)?;
    warnings.extend(results::warning(&record));
    Ok(Imported { record, warnings })
}

fn read_all<'a>(
    project: &Project,
    options: &'a ImportOptions,
    progress: &dyn Progress,
) -> Result<Vec<(&'a Path, Content)>> {
    progress.begin("Importing", options.files.len());
    let contents = options.files.par_iter().map(|path| {
        let content = read(project, path, options.format.as_deref());
        progress.step();
        let content = content.with_context(|| format!("cannot import {}", path.display()))?;
        Ok((path.as_path(), content))
    });
    let contents: Vec<_> = contents.collect();
    progress.end();
    contents.into_iter().collect()
}

fn read(project: &Project, path: &Path, format: Option<&str>) -> Result<Content> {
    if path.is_dir() {
        return Ok(Content::Hits(mirror::read_logs(project, path)?.into()));
    }
    let mut file = BufReader::new(File::open(path)?);
    if !archive::is_archive(file.fill_buf()?) && format != Some(OWN_FORMAT) {
        return read_text(project, (path, file), format);
    }
    if let Some(format) = format.filter(|&it| it != OWN_FORMAT) {
        bail!("it is a record written by `covlens export`, and not {format}");
    }
    let (record, sources) = archive::read(file)?;
    Ok(Content::Record(record.into(), sources))
}

/// The other output in a trace log may look like any report, so all of it has to be searched.
fn read_text(
    project: &Project,
    (path, file): (&Path, BufReader<File>),
    format: Option<&str>,
) -> Result<Content> {
    let is_trace_log = || {
        let can_be_read_again = format.is_none() && path.is_file();
        can_be_read_again && File::open(path).and_then(is_trace_log).unwrap_or(false)
    };
    let of_trace_log = || Ok(Content::Hits(mirror::read_trace_log(project, path)?.into()));
    if mirror::has_mirror(project) && is_trace_log() {
        return of_trace_log();
    }
    match covlens_formats::read(file, format) {
        Err(_) if is_trace_log() => of_trace_log(),
        report => Ok(Content::Report(report?.into())),
    }
}

fn with_paths(
    project: &Project,
    options: &ImportOptions,
    reports: Vec<(&Path, Report)>,
    warnings: &mut BTreeSet<String>,
) -> Result<Vec<Matched>> {
    if reports.is_empty() {
        return Ok(Vec::new());
    }
    let files = ProjectFiles::find(project, within(project, options)?);
    let matched = reports.into_iter().map(|(path, report)| {
        let paths = paths::match_all(&files, &report, path);
        let is_empty =
            report.files.is_empty() && report.results.is_empty() && report.mutated.is_empty();
        let emptiness = is_empty.then(|| "it lists nothing".to_owned());
        let notes = report
            .warnings
            .iter()
            .cloned()
            .chain(paths.warnings())
            .chain(emptiness);
        warnings.extend(notes.map(|note| format!("{}: {note}", path.display())));
        let matched = Matched { report, paths };
        sources::check_versions(&project.root, &matched)
            .with_context(|| format!("cannot import {}", path.display()))?;
        Ok(matched)
    });
    matched.collect()
}

fn within(project: &Project, options: &ImportOptions) -> Result<Option<String>> {
    let Some(typed) = &options.within else {
        return Ok(None);
    };
    let folder = project
        .relative(typed)
        .filter(|it| project.root.join(it).is_dir());
    ensure!(
        folder.is_some(),
        "{} is no folder of the project",
        typed.display()
    );
    Ok(folder.map(|it| it.to_string_lossy().into_owned()))
}

fn as_input(project: &Project, report: &Path) -> Option<covlens_model::Input> {
    let path = ProjectPath::from_relative(&project.relative(report)?)?;
    Some(covlens_model::Input {
        is_output: true,
        ..inputs::read(&project.root, path, false)?.input()
    })
}

fn note_inputs(project: &Project, record: &mut Record, texts: &mut Sources) {
    let found = inputs::find(&project.root, |path| record.file(path).is_some());
    // Through a link, the text of a file outside the project would get into the record.
    let found = found.into_iter().map(|mut input| {
        input
            .text
            .take_if(|_| input.path.under(&project.root).is_symlink());
        input
    });
    let inputs = found.map(|found| {
        let input = found.input();
        texts.extend(found.text.map(|text| (found.hash, text)));
        input
    });
    record.inputs = Some(inputs.collect());
}

fn merged(records: Vec<Record>, names: &[String]) -> Result<Record> {
    let clash = covlens_analysis::clashing_shards(&records);
    let merged = covlens_analysis::merge(records).map_err(|conflict| {
        let (first, second) = conflict.records;
        anyhow!(
            "cannot merge {} and {}: they were recorded on different versions of {}",
            names[first],
            names[second],
            conflict.path
        )
    })?;
    if let Some((first, second)) = clash {
        bail!(
            "cannot merge {} and {}: they are shards of different runs of `covlens mutate`. Give \
             each shard the same sources, the same arguments and the same N",
            names[first],
            names[second],
        );
    }
    Ok(merged)
}
