//! The pipeline behind `covlens push`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use covlens_client::team::{Receipt, TeamServer};
use covlens_model::{Build, BuildChange, ChangedSource, ContentHash, Provenance, Record};
use covlens_store::{Sources, TestHits, parcel};

use super::tracing;
use crate::checkout::{checkout_of, has_uncommitted_code};
use crate::differences::load_texts;
use crate::{GitChange, Project, changed_sources, changed_tests, portable};

pub struct PushOptions {
    pub branch: Option<String>,
    pub label: Option<String>,
    pub base: Option<String>,
}

pub fn push(
    project: &Project,
    (server, name): (&TeamServer, &str),
    options: &PushOptions,
) -> Result<Receipt> {
    let mut texts = Sources::new();
    let record = project.current_record_as_stored(TestHits::Load)?;
    let is_stale = !changed_sources(project, &record)?.is_empty()
        || !changed_tests(project, &record).is_empty();
    let build = build(project, record, is_stale, options, &mut texts)?;
    let send = |parcel: &[u8]| server.upload(name, parcel);
    upload(project, (server, name), (&build, &mut texts), send)
}

/// Sends the build with those of its texts that the server lacks. `send` gives `None` if the server
/// misses one.
pub(crate) fn upload<T>(
    project: &Project,
    (server, name): (&TeamServer, &str),
    (build, texts): (&Build, &mut Sources),
    send: impl Fn(&[u8]) -> Result<Option<T>>,
) -> Result<T> {
    let all = Vec::from_iter(BTreeSet::from_iter(build.texts()));
    let mut send_with = |hashes: &[ContentHash]| {
        load_texts(project, hashes.iter().copied(), texts)?;
        send(&parcel::pack(build, hashes.iter().map(|it| &texts[it]))?)
    };
    let mut missing = server.missing_texts(name, &all)?;
    missing.retain(|it| all.binary_search(it).is_ok());
    match send_with(&missing)? {
        Some(receipt) => Ok(receipt),
        // Retention has removed a text in between.
        None => send_with(&all)?.context("the server misses a text that it was sent"),
    }
}

/// Adds to `texts` those of the base.
pub(crate) fn build(
    project: &Project,
    mut record: Record,
    is_stale: bool,
    options: &PushOptions,
    texts: &mut Sources,
) -> Result<Build> {
    let provenance = place_in_history(project, &mut record, is_stale)?;
    let origin = &mut record.origin;
    origin.branch = options.branch.clone().or(origin.branch.take());
    if let Some(label) = &options.label {
        // A record that was pulled may still name the platforms that went into it.
        origin.label = Some(label.clone());
        record.platforms.clear();
    }

    let change = match change(project, &record, &provenance, options, texts) {
        Err(error) if options.base.is_some() => return Err(error),
        change => change.map_err(|error| portable::public_error(&project.root, &error)),
    };
    if let Err(reason) = &change {
        project.warn(format!("the build has no changed lines: {reason}"));
    }
    Ok(Build {
        record,
        provenance,
        change,
    })
}

/// A fresh record stands for what is checked out, also if it was made before that was committed.
fn place_in_history(project: &Project, record: &mut Record, is_stale: bool) -> Result<Provenance> {
    let root = &project.root;
    let mut provenance = Provenance {
        is_stale,
        checkout: checkout_of(project),
        ..Provenance::default()
    };
    let Some(head) = covlens_git::head(root) else {
        return Ok(provenance);
    };
    provenance.default_branch = covlens_git::default_branch(root)?;
    if !provenance.is_stale {
        let in_ci = || covlens_git::branch_in_ci(provenance.default_branch.as_deref());
        record.origin.branch = head.branch.or_else(in_ci);
        provenance.has_edits = has_uncommitted_code(project, record)?;
        record.origin.commit = Some(head.commit);
    }
    if let Some(id) = &record.origin.commit
        && let Some(time) = covlens_git::commit_time(root, id)
    {
        provenance.commit_time = Some(time);
        provenance.subject = Some(covlens_git::commit(root, id)?.subject);
    }
    Ok(provenance)
}

fn change(
    project: &Project,
    record: &Record,
    provenance: &Provenance,
    options: &PushOptions,
    texts: &mut Sources,
) -> Result<BuildChange> {
    ensure!(
        !provenance.is_stale,
        "sources or tests changed between recording and pushing"
    );
    let mut in_git = GitChange::since(project, options.base.as_deref())?;
    let (branch, default_branch) = (&record.origin.branch, &provenance.default_branch);
    // Compared with itself, the main branch would never have a change.
    let is_of_last_commit = options.base.is_none()
        && in_git.base.commit == record.origin.commit
        && branch == default_branch
        && !provenance.has_edits;
    if is_of_last_commit && let Ok(last) = GitChange::since(project, Some("HEAD^")) {
        in_git = last;
    }
    let change = crate::change(project, record, in_git)?;
    let mut traces = covlens_git::Traces::default();
    let (mut features, mut latest_commits) = Default::default();
    // The last commit alone may hold only a part of a branch.
    if let Some(base) = change.base.commit.as_ref().filter(|_| !is_of_last_commit) {
        let trunks = [branch, default_branch].map(Option::as_deref);
        let trunks = Vec::from_iter(trunks.into_iter().flatten());
        traces = covlens_git::trace(&project.root, base, &trunks)?;
        let by_commit = &traces.branches_by_commit;
        features = tracing::features(project, record, (base, &change.files), by_commit)?;
        latest_commits = latest_commits_of_branch(project, base)?;
    }
    let files = change.files.into_iter().map(|file| {
        let old_text = (!file.diff.hunks.is_empty()).then(|| ContentHash::of(&file.old_text));
        let lines = file.numbers(|_| true);
        texts.extend(old_text.map(|hash| (hash, file.old_text)));
        ChangedSource {
            path: file.path,
            previous_path: file.previous_path,
            old_text,
            lines,
            lost_lines: file.lost_lines,
        }
    });
    Ok(BuildChange {
        base_name: change.base.name,
        base_commit: change.base.commit,
        base_record: change.base_record,
        files: files.collect(),
        skipped: change.skipped,
        unjudged: change.unjudged,
        features,
        is_integration: traces.is_integration,
        latest_commits,
    })
}

/// CI builds a pull request as its merge into the base, which is a commit of no branch.
fn latest_commits_of_branch(project: &Project, base: &str) -> Result<Vec<String>> {
    let head = covlens_git::head(&project.root).context("there is no commit")?;
    let parents = covlens_git::commit(&project.root, &head.commit)?.parents;
    let tip = match &parents[..] {
        [first, merged] if first == base && head.branch.is_none() => merged,
        _ => &head.commit,
    };
    covlens_git::latest_commits(&project.root, tip, base)
}
