//! `covlens dashboard`. What a reader does with the pages is tested in Chromium, by `browser/`.

mod building;
pub mod in_chromium;
mod snapshots;

use std::fs;

use crate::support::Project;

#[track_caller]
fn page(project: &Project, name: &str) -> String {
    fs::read_to_string(project.root.join(".covlens/site").join(name)).unwrap()
}

/// Builds the site, and returns the words of one section of the front page.
#[track_caller]
fn section(project: &Project, id: &str) -> String {
    project.covlens("dashboard").exits(0);
    let front = page(project, "index.html");
    let (_, rest) = front.split_once(&format!(" id=\"{id}\">")).expect(id);
    let end = ["</article>", "</section>"].map(|it| rest.find(it).unwrap_or(rest.len()));
    let pieces = rest[..end[0].min(end[1])].split('<');
    let texts = pieces.map(|it| it.split_once('>').map_or(it, |(_, text)| text));
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

#[track_caller]
pub fn assert_shows(project: &Project, id: &str, words: &str) {
    let text = section(project, id);
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}
