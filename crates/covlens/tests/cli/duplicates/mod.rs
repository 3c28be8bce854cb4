//! `covlens duplicates`.

mod choosing;
mod gates;
mod languages;
mod noise;
mod parts;
mod places;
mod random;
mod testedness;

use crate::support::Project;

/// Eleven lines, the least that is reported.
const TOTAL: &str = "\
def total(items, limit):
    result = 0
    for item in items:
        if item.price > limit:
            continue
        result += item.price * item.count
    while result > 1000:
        result = result // 2
    if not result:
        raise ValueError('empty')
    return round(result, 2)
";

/// One line that is like no line of the other samples.
const OTHER: &str = "assert __name__\n";

/// `TOTAL` with other names and values.
fn renamed() -> String {
    let changes = [
        ("total", "weight"),
        ("item", "box"),
        ("result", "sum"),
        ("1000", "-2.5"),
        ("'empty'", "f\"no {boxs}\""),
    ];
    let change = |text: String, (old, new)| text.replace::<&str>(old, new);
    changes.into_iter().fold(TOTAL.to_owned(), change)
}

/// Each clone as its places, such as `a.py:1-11 b.py:2-12`.
#[track_caller]
fn clones(project: &Project, arguments: &str) -> Vec<String> {
    let answer = project.json(&format!("duplicates {arguments}"));
    let clones = answer["clones"].as_array().unwrap().iter().map(|clone| {
        let places = clone["places"].as_array().unwrap().iter().map(|place| {
            let path = place["path"].as_str().unwrap();
            format!("{path}:{}-{}", place["start"], place["end"])
        });
        Vec::from_iter(places).join(" ")
    });
    clones.collect()
}

/// Each file with its duplicated lines, such as `a.py 11/12`.
#[track_caller]
fn shares(project: &Project, arguments: &str) -> Vec<String> {
    let answer = project.json(&format!("duplicates {arguments}"));
    let files = answer["files"].as_array().unwrap().iter().map(|file| {
        let path = file["path"].as_str().unwrap();
        format!("{path} {}/{}", file["duplicated_lines"], file["lines"])
    });
    files.collect()
}

#[track_caller]
fn assert_no_clones(project: &Project, arguments: &str) {
    assert_eq!(clones(project, arguments), Vec::<String>::new());
}
