//! The tests that a change affects through the file's bytes, whatever its language.

use std::path::Path;

use covlens_model::{ProjectPath, Suite};

use super::marks::Marks;
use super::mentions::{Mention, Places};
use super::{Change, ChangeKind, Rank, Reason, imports};

/// Code in a language that may be built into a program without covlens seeing it.
const FOREIGN_CODE: [&str; 27] = [
    "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "m", "s", "f", "f90", "rs", "zig", "pyx", "pxd",
    "pxi", "proto", "so", "dylib", "pyd", "node", "wasm", "syso", "vue", "svelte", "coffee",
    "astro",
];
/// Bundlers replace these by an import of each file that matches.
const PATTERN_IMPORTS: [&str; 2] = ["import.meta.glob", "require.context"];
const PROSE: [&str; 5] = ["md", "rst", "adoc", "markdown", "mdx"];
const FOR_EVERY_SUITE: [&str; 3] = ["covlens.toml", "Makefile", ".env"];

pub fn mark(marks: &mut Marks, change: &Change) {
    let record = marks.subject.record;
    let path = &change.path;
    let verb = match (change.kind, change.is_backwards) {
        (ChangeKind::Edited, _) => "changed",
        (ChangeKind::Added, false) | (ChangeKind::Removed, true) => "is new",
        _ => "is gone",
    };
    let reading = Reason::new(Rank::Reads, format!("reads {path}, which {verb}"));
    marks.read(path.as_str(), &reading);
    if change.is_output {
        return;
    }
    if change.kind != ChangeKind::Edited {
        let listing = Reason::new(
            Rank::Reads,
            format!("lists a folder in which {path} {verb}"),
        );
        for folder in Path::new(path.as_str()).ancestors().skip(1) {
            marks.read(&folder.to_string_lossy(), &listing);
        }
        for word in PATTERN_IMPORTS {
            mark_namers(
                marks,
                word.to_owned(),
                format!("imports by a pattern, and {path} {verb}"),
            );
        }
    }
    for &runtime in change.setting_of.iter().filter(|_| change.may_matter()) {
        marks.language(runtime, format!("{path} {verb}, and may affect any test"));
    }
    for embedder in change.embedded_by.iter() {
        let text = format!("loads {embedder}, which embeds {path}");
        if (marks.subject.is_test_of_package)(embedder) {
            marks.tests_near(embedder, &Reason::new(Rank::Reads, text));
            continue;
        }
        let beside = (0..).zip(&record.files);
        let beside = beside.filter(|(_, it)| it.path.folder() == embedder.folder());
        let traceable: Vec<_> = beside.filter(|(_, it)| !it.slots().is_empty()).collect();
        if traceable.is_empty() || record.file(embedder).is_none() {
            marks.everything(&Reason::new(
                Rank::Unknown,
                format!("{embedder} embeds {path}"),
            ));
        }
        for (index, _) in traceable {
            marks.loaded(index, &Reason::new(Rank::Shares, text.as_str()));
        }
    }
    match &change.code {
        None => mark_data(marks, change, verb),
        Some(code) if FOREIGN_CODE.contains(&path.extension()) && change.may_matter() => {
            mark_other_runtimes(marks, code.language, path, verb);
        }
        Some(_) => {}
    }
}

/// Their tests may use a library or a program that was built from it beforehand.
fn mark_other_runtimes(marks: &mut Marks, language: &str, path: &ProjectPath, verb: &str) {
    let text = format!("{path} {verb}, and may be built into what other languages use");
    let reason = Reason::new(Rank::Unknown, text);
    for (index, group) in marks.subject.record.groups.iter().enumerate() {
        if group.runtime != language && !group.is_suite_wide {
            marks.group(index, &reason);
        }
    }
}

fn mark_data(marks: &mut Marks, change: &Change, verb: &str) {
    let path = &change.path;
    let extension = path.extension().to_ascii_lowercase();
    if FOR_EVERY_SUITE.contains(&path.as_str()) {
        let text = format!("{path} {verb}, and may affect any test");
        return marks.everything(&Reason::new(Rank::Unknown, text));
    }
    for (index, group) in marks.subject.record.groups.iter().enumerate() {
        if is_named_by(&group.suite, path) && !marks.homes.has(path) {
            let text = format!("runs by a command that names {path}, which {verb}");
            marks.group(index, &Reason::new(Rank::Shares, text));
        }
    }
    // A file of doctests, or the like.
    let rank = match (change.kind, change.is_backwards) {
        (ChangeKind::Removed, false) => Rank::Gone,
        _ => Rank::Edited,
    };
    marks.tests_of(path, &Reason::new(rank, format!("{path} {verb}")));
    let is_prose = is_prose(path);
    if !is_prose {
        let text = format!("starts a program that may read {path}");
        marks.read_unseen(&Reason::new(Rank::Mentions, text));
    }
    let was_read = marks.was_read(path);
    if !was_read && FOREIGN_CODE.contains(&&*extension) {
        let text = format!("{path} {verb}, and covlens cannot follow its language");
        return marks.everything(&Reason::new(Rank::Unknown, text));
    }
    // Native code reads files unseen, and a test may only ask whether one exists.
    if !was_read || is_prose || change.kind != ChangeKind::Edited {
        mark_namers(
            marks,
            path.file_name().to_owned(),
            format!("names {path}, which {verb}"),
        );
    }
    let folder = imports::folder_name(path);
    if change.kind == ChangeKind::Removed && !(was_read || is_prose || folder.is_empty()) {
        for word in [
            format!("'{folder}'"),
            format!("\"{folder}\""),
            format!("{folder}/"),
        ] {
            mark_namers(
                marks,
                word,
                format!("names the folder of {path}, which {verb}"),
            );
        }
    }
}

pub fn is_prose(path: &ProjectPath) -> bool {
    PROSE.contains(&&*path.extension().to_ascii_lowercase())
}

fn is_named_by(suite: &Suite, path: &ProjectPath) -> bool {
    let mut words = suite.command.iter().flat_map(|it| it.split([' ', '=']));
    words.any(|word| word.rsplit('/').next() == Some(path.file_name()))
}

fn mark_namers(marks: &mut Marks, word: String, text: String) {
    marks.mention(Mention {
        word,
        language: None,
        places: Places::Anywhere,
        except: None,
        reason: Reason::new(Rank::Mentions, text),
    });
}
