//! Those of a build's pages that the static dashboard has too.

use anyhow::Result;
use axum::response::Response;
use covlens_analysis::builds::file_changes;
use covlens_formats::Snapshot;
use covlens_model::{ProjectPath, Verdict};
use covlens_site::links::{self, TESTS_PAGE};
use covlens_site::{ChangedCode, Duplication, Material, Suspicion};
use covlens_store::Sources;

use super::Opened;
use crate::builds::figures::Figures;
use crate::builds::{listing, sources};
use crate::http::call::Call;
use crate::http::replies::{self, HTML};
use crate::pages::assets::SCRIPT;
use crate::refusal::absent;

const BUILDS_IN_TREND: i64 = 59;
const BUILDS_IN_SPARKLINES: usize = 20;

pub fn front_page(call: &mut Call, opened: &Opened) -> Result<Response> {
    let (project, record) = (opened.project, &opened.build.record);
    let earlier = listing::before(&mut call.db, project, &opened.listed, BUILDS_IN_TREND)?;
    let mut history = Vec::from_iter(earlier.iter().map(|it| it.snapshot()));
    let recent = history.iter_mut().zip(&earlier).rev();
    for (snapshot, build) in recent.take(BUILDS_IN_SPARKLINES) {
        let files = Figures::load(&mut call.db, project, build.id)?
            .0
            .into_iter();
        snapshot.files = files
            .map(|(path, it)| (path.to_string(), it.totals.gated()))
            .collect();
    }

    let mutants = record.mutation.iter().flat_map(|it| &it.mutants);
    let survivors = mutants.filter(|it| matches!(it.verdict, Verdict::Survived));
    let shown = survivors.filter_map(|it| record.file(&it.path)?.source);
    let texts = sources::load(&mut call.db, project.id, shown)?;
    let page = with_material(opened, &texts, &history, covlens_site::front_page)?;
    Ok(replies::of(HTML, page))
}

pub fn source_page(call: &mut Call, opened: &Opened, address: &str) -> Result<Response> {
    let record = &opened.build.record;
    let paths = record.files.iter().map(|it| &it.path);
    let mut paths = paths.chain(record.reported_mutation.iter().map(|it| &it.path));
    let path: Option<&ProjectPath> = paths.find(|it| links::source_page(it) == address);
    let path = path.ok_or_else(|| absent("file"))?;

    let changed = opened.build.change.iter().flat_map(|it| &it.files);
    let old_text = changed
        .filter(|it| it.path == *path)
        .find_map(|it| it.old_text);
    let shown = record
        .file(path)
        .and_then(|it| it.source)
        .into_iter()
        .chain(old_text);
    let texts = sources::load(&mut call.db, opened.project.id, shown)?;
    let page = with_material(opened, &texts, &[], |it| {
        covlens_site::source_page(it, path)
    })?;
    Ok(replies::of(HTML, page.ok_or_else(|| absent("file"))?))
}

pub fn tests_file(opened: &Opened, address: &str) -> Result<Response> {
    let render = |material: &Material| covlens_site::tests_file(material, address);
    let content = with_material(opened, &Sources::new(), &[], render)?;
    let media_type = if address == TESTS_PAGE { HTML } else { SCRIPT };
    Ok(replies::of(
        media_type,
        content.ok_or_else(|| absent("page"))?,
    ))
}

fn with_material<T>(
    opened: &Opened,
    texts: &Sources,
    history: &[Snapshot],
    render: impl FnOnce(&Material) -> Result<T>,
) -> Result<T> {
    let record = &opened.build.record;
    let change = opened.build.change.as_ref().map(|change| ChangedCode {
        base: change.base_name.clone(),
        files: file_changes(record, change, texts),
        unjudged: change.unjudged.len(),
    });
    render(&Material {
        title: &opened.project.name,
        record,
        texts,
        caveats: &opened.caveats,
        change: &change.map_err(String::clone),
        suspicion: &Suspicion::default(),
        mutation: record.mutation.as_ref(),
        duplication: &Duplication::default(),
        history,
        current: &opened.listed.snapshot(),
        cpan_testers: None,
        graph: None,
        host: Some(&opened.host),
    })
}
