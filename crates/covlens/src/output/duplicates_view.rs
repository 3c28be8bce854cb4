//! The clones with their places, and each file's share of duplicated lines.

use std::cmp::Reverse;

use covlens_engine::{ClonePlace, CodeClone, ComparedFile, Duplication, Share};
use covlens_model::Ratio;

use super::figures::{self, counted};
use super::table::{Align, Table};
use super::terminal::{BAD, FAINT, FAIR, STRONG, inert, styled};
use super::unmeasured;

const FILE_COLUMNS: [(&str, Align); 3] = [
    ("File", Align::Left),
    ("Duplicated", Align::Right),
    ("Share", Align::Right),
];

/// Shows at most `top` items of each list.
pub fn render(found: &Duplication, min_lines: u32, top: usize) -> String {
    let mut clones = Vec::from_iter(&found.clones);
    clones.sort_by_cached_key(|it| !it.is_unevenly_tested());
    let mut text = String::new();
    for clone in clones.iter().take(top) {
        text += &clone_with_places(clone, top);
    }
    if !clones.is_empty() {
        text.extend(left_out(clones.len(), top, "clone").map(|it| it + "\n\n"));
        text += &file_table(&found.files, top);
    }
    text + &summary(found, min_lines) + &unmeasured::list(&found.skipped)
}

/// Such as `25.0% (30/120)`.
pub fn share(share: Share) -> String {
    figures::share(Some(as_ratio(share)))
}

fn as_ratio(share: Share) -> Ratio {
    Ratio {
        covered: share.duplicated_lines,
        total: share.lines,
    }
}

fn clone_with_places(clone: &CodeClone, top: usize) -> String {
    let lines = counted(clone.lines as usize, "line");
    let mut text = styled(STRONG, format!("{lines} in {} places", clone.places.len()));
    if clone.is_unevenly_tested() {
        text += &format!(", {}", styled(FAIR, "unevenly tested"));
    }
    text.push('\n');

    let name = |it: &ClonePlace| {
        let path = inert(it.path.as_str());
        format!("{path}:{}", figures::range(it.start, it.end))
    };
    let shown = || clone.places.iter().take(top);
    let width = shown()
        .map(|it| name(it).chars().count())
        .max()
        .unwrap_or(0);
    for place in shown() {
        let name = name(place);
        let covered = format!("{} lines covered", figures::fraction(place.coverage));
        text += &match place.coverage {
            None => format!("  {name}\n"),
            Some(_) if clone.is_less_tested(place) => {
                format!(
                    "  {name:width$}  {}\n",
                    styled(BAD, format!("only {covered}"))
                )
            }
            Some(_) => format!("  {name:width$}  {covered}\n"),
        };
    }
    text.extend(left_out(clone.places.len(), top, "place").map(|it| format!("  {it}\n")));
    text + "\n"
}

fn file_table(files: &[ComparedFile], top: usize) -> String {
    let mut files = Vec::from_iter(files.iter().filter(|it| it.duplicated_lines > 0));
    files.sort_by_key(|it| Reverse(it.duplicated_lines));
    let mut table = Table::new(&FILE_COLUMNS);
    for &file in files.iter().take(top) {
        let ratio = Some(as_ratio(Share::of([file])));
        table.add([
            file.path.to_string(),
            figures::fraction(ratio),
            figures::percent(ratio),
        ]);
    }
    let mut text = table.render();
    text.extend(left_out(files.len(), top, "file").map(|it| it + "\n"));
    text + "\n"
}

fn summary(found: &Duplication, min_lines: u32) -> String {
    let files = counted(found.files.len(), "file");
    if found.clones.is_empty() {
        let lines = counted(min_lines as usize, "line");
        return format!("No copies of {lines} or more in {files}.\n");
    }
    let mut clones = counted(found.clones.len(), "clone");
    let uneven = found.clones.iter().filter(|it| it.is_unevenly_tested());
    if let count @ 1.. = uneven.count() {
        clones += &format!(" ({count} unevenly tested)");
    }
    let share = share(Share::of(&found.files));
    format!("Compared {files} and found {clones}. {share} of the lines are duplicated.\n")
}

fn left_out(count: usize, top: usize, noun: &str) -> Option<String> {
    let more = counted(count.saturating_sub(top), &format!("more {noun}"));
    (count > top).then(|| styled(FAINT, format!("and {more}; raise --top to see them")))
}
