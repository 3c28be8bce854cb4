//! A record in the making: first its instrumented sources, then what their runs have seen.

use std::collections::{BTreeSet, HashMap};
use std::iter;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, bail};
use covlens_lang::Mode;
use covlens_model::{Group, Input, Origin, ProjectPath, Record, Suite, Test};
use covlens_runner::{Observed, ProbedFile};
use covlens_store::Sources;

use crate::cache::Cache;
use crate::inputs::{self, FoundInput};
use crate::sources::{self, Selection};
use crate::{Progress, Project, portable};

pub struct Draft {
    pub record: Record,
    /// The record's files as the runner needs them...
    pub files: Vec<ProbedFile>,
    /// ...and as the store does.
    pub texts: Sources,
    pub warnings: BTreeSet<String>,
}

impl Draft {
    pub fn instrument(
        project: &Project,
        patterns: Vec<String>,
        mode: Mode,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let Selection {
            mut sources,
            unreadable,
            ..
        } = select_sources(project, &patterns)?;
        let source_count = sources.len();
        let is_source =
            |path: &ProjectPath| sources.binary_search_by(|it| it.path.cmp(path)).is_ok();
        let found = inputs::find(&project.root, is_source);
        let mut inputs: Vec<Input> = found.iter().map(FoundInput::input).collect();
        // Tests and helpers run as they are, but their outlines show where they keep values.
        sources.extend(found.into_iter().filter_map(FoundInput::into_code));
        let modes = iter::repeat_n(mode, source_count).chain(iter::repeat(Mode::Plain));
        let orders = Vec::from_iter(sources.iter().zip(modes));
        let mut entries = Cache::open(project)?.instrument(&orders, progress)?;
        let unmeasured = sources
            .drain(source_count..)
            .zip(entries.drain(source_count..));
        let mut texts = Sources::new();
        for (input, (code, entry)) in inputs.iter_mut().filter(|it| it.has_text).zip(unmeasured) {
            let keepers = entry.outline.keepers.iter();
            input.keepers = keepers.filter(|it| it.is_cache).cloned().collect();
            texts.insert(code.hash, code.text);
        }

        let mut draft = Self {
            record: Record {
                origin: origin(project),
                scopes: vec![patterns],
                inputs: Some(inputs),
                ..Record::default()
            },
            files: Vec::new(),
            texts,
            warnings: unreadable
                .iter()
                .map(|it| format!("left out, since it cannot be read: {it}"))
                .collect(),
        };
        let record = &mut draft.record;
        for (source, entry) in sources.into_iter().zip(entries) {
            let first_slot = record.slot_count();
            record.push_file(
                source.path.clone(),
                Some(source.hash),
                Arc::clone(&entry.outline),
            );
            draft.files.push(ProbedFile {
                path: source.path,
                language: source.language.name().to_owned(),
                slots: first_slot..record.slot_count(),
                size: source.text.len() as u64,
                checksum: crc32fast::hash(&source.text),
                code: entry.code(),
            });
            draft.texts.insert(source.hash, source.text);
        }
        Ok(draft)
    }

    /// A suite without a name gets the one that detection would give it, so that either way of
    /// running can add to the other. Returns the suite as the record has it.
    pub fn add(&mut self, project: &Project, suite: &Suite, observed: Observed) -> Suite {
        let portable = |text: &str| portable::text(&project.root, text);
        let record = &mut self.record;
        let mut suite = portable::suite(&project.root, suite);
        if suite.name.is_empty() {
            let runtime = observed.tests.first().map(|test| &test.suite);
            let runtime = runtime.or(observed.runtimes.first());
            let runtime = runtime.map_or("command", String::as_str);
            suite.name = covlens_runner::suite_name(runtime, suite.dir.as_ref());
        }

        let mut occurrences: HashMap<String, u32> = HashMap::new();
        for test in observed.tests {
            let id = portable::test_id(&project.root, &test.id);
            let earlier = occurrences.entry(id.clone()).or_default();
            record.tests.push(Test {
                suite: suite.name.clone(),
                id,
                occurrence: *earlier,
                message: test.message.as_deref().map(portable),
                group: record.groups.len() as u32 + test.group,
                ..test
            });
            *earlier += 1;
        }
        for group in observed.groups {
            let suite = suite.clone();
            record.groups.push(Group { suite, ..group });
        }
        if record.suite(&suite.name).is_none() {
            record.suites.push(suite.clone());
        }
        if let Some(sums) = &mut record.counts {
            for (slot, count) in observed.counts {
                sums.add(slot, count);
            }
        }
        record
            .gaps
            .extend(observed.gaps.iter().map(|gap| portable(gap)));
        for mut skipped in observed.unobserved {
            skipped.reason = portable(&skipped.reason);
            record.unobserved.push(skipped);
        }
        self.warnings.extend(observed.notes);
        suite
    }
}

pub fn measured_nothing(observed: &Observed) -> bool {
    observed.groups.iter().all(|group| group.hits.is_empty())
        && observed.tests.iter().all(|test| test.hits.is_empty())
}

/// Finds at least one source, or fails.
fn select_sources(project: &Project, patterns: &[String]) -> Result<Selection> {
    let selection = sources::select(project, patterns)?;
    let root = project.root.display();
    if let Some(pattern) = selection.unmatched.first() {
        bail!("`{pattern}` matches no source file in {root}; give a file, a folder or a glob");
    }
    if selection.sources.is_empty() {
        let languages: Vec<_> = covlens_lang::languages()
            .iter()
            .map(|it| it.name())
            .collect();
        bail!(
            "nothing to measure: found no source file ({}) in {root}. Tests and ignored, vendored \
             or generated files do not count, unless `--source` names them",
            languages.join(", ")
        );
    }
    Ok(selection)
}

pub fn origin(project: &Project) -> Origin {
    let head = covlens_git::head(&project.root);
    let (commit, branch) = head.map(|it| (it.commit, it.branch)).unzip();
    Origin {
        unix_time: SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs(),
        commit,
        branch: branch.flatten(),
        label: None,
    }
}
