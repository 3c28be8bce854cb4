//! The pipeline behind `covlens suspects`.

mod deep;
mod evidence;
mod history;
pub mod locators;
mod suspected_code;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use covlens_analysis::suspects::{Case, Inquiry, Level, Question, Rankings, Scene};
use covlens_model::{ProjectPath, Record};

pub use deep::{Deep, Depth};

use crate::{Progress, Project};
use evidence::Evidence;

#[derive(Default)]
pub struct SuspectsOptions {
    /// Files, folders or globs as they were typed. None means all sources.
    pub paths: Vec<String>,
    pub suite: Option<String>,
    pub locators: Vec<String>,
    pub formula: Option<String>,
    pub level: Level,
    pub top: usize,
    pub depth: Option<Depth>,
    /// Whether the findings will be put to other locators, which may need more clues.
    pub will_ask_again: bool,
}

pub struct Findings<'a> {
    pub case: &'a Case<'a>,
    pub rankings: Rankings<'a>,
    /// For further questions.
    pub(crate) inquiry: &'a Inquiry<'a>,
    /// As the user knows them.
    pub locators: Vec<String>,
    /// The texts of all files with suspects.
    pub texts: &'a HashMap<ProjectPath, Vec<u8>>,
    pub deep: Option<&'a Deep>,
    pub warnings: BTreeSet<String>,
}

/// `record` is the current one, with each test's hits.
pub fn with_suspects<T>(
    project: &Project,
    record: &Record,
    options: &SuspectsOptions,
    progress: &dyn Progress,
    show: impl FnOnce(&Findings) -> Result<T>,
) -> Result<T> {
    let mut warnings = BTreeSet::new();
    let mut chosen = locators::chosen(&project.settings, options)?;
    let evidence = Evidence::in_record(project, record, options.suite.as_deref(), &mut warnings)?;
    let witnesses = evidence.witnesses(record);
    let (files, test_code) = suspected_code::among(project, record, &options.paths)?;
    let mut case = Case {
        record,
        failing: evidence.failing,
        passing: evidence.passing,
        files,
        test_code,
        changed: Default::default(),
    };
    let weighs_clues = chosen.weighs_clues() || options.depth.is_some() || options.will_ask_again;
    if !case.failing.is_empty() && weighs_clues {
        history::note_changes(project, &mut case)?;
    }
    let texts = texts_of(project, &case)?;
    let scene = Scene::of(&case, &texts);
    let inquiry = Inquiry::new(&scene, witnesses.iter().collect());

    let mut deep = None;
    if let Some(depth) = options.depth.filter(|_| !case.failing.is_empty()) {
        let search = deep::Search {
            project,
            scene: &scene,
            inquiry: &inquiry,
            excused: &evidence.excused,
            suite: options.suite.as_deref(),
            depth,
            progress,
        };
        deep = Some(search.run(&chosen.locators, &mut warnings)?);
        chosen.turn_to_combined();
    }
    let question = Question {
        locators: &chosen.locators,
        level: options.level,
        top: options.top,
    };
    let effects = deep.as_ref().map_or(&[][..], |it| &it.effects);
    show(&Findings {
        case: &case,
        rankings: inquiry.rank(&question, effects),
        inquiry: &inquiry,
        locators: chosen.names,
        texts: &texts,
        deep: deep.as_ref(),
        warnings,
    })
}

fn texts_of(project: &Project, case: &Case) -> Result<HashMap<ProjectPath, Vec<u8>>> {
    let record = case.record;
    let files = case
        .files_involved()
        .into_iter()
        .map(|it| &record.files[it]);
    let hashes = files.filter_map(|it| Some((&it.path, it.source?)));
    let store = project.store()?;
    (hashes.map(|(path, hash)| Ok((path.clone(), store.source(hash)?)))).collect()
}
