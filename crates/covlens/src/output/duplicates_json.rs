use covlens_engine::{ClonePlace, CodeClone, ComparedFile, Duplication, Limit, Share};
use serde_json::{Value, json};

pub fn render(found: &Duplication) -> String {
    let total = Share::of(&found.files);
    let answer = json!({
        "schema": 1,
        "lines": total.lines,
        "duplicated_lines": total.duplicated_lines,
        "clones": found.clones.iter().map(clone).collect::<Value>(),
        "files": found.files.iter().map(file).collect::<Value>(),
        "skipped": found.skipped,
        "gates": found.limits.iter().map(gate).collect::<Value>(),
    });
    format!("{answer}\n")
}

fn clone(clone: &CodeClone) -> Value {
    json!({
        "lines": clone.lines,
        "places": clone.places.iter().map(place).collect::<Value>(),
        "unevenly_tested": clone.is_unevenly_tested(),
    })
}

fn place(place: &ClonePlace) -> Value {
    json!({
        "path": place.path,
        "start": place.start,
        "end": place.end,
        "coverage": place.coverage,
    })
}

fn file(file: &ComparedFile) -> Value {
    json!({
        "path": file.path,
        "lines": file.lines,
        "duplicated_lines": file.duplicated_lines,
    })
}

fn gate(limit: &Limit) -> Value {
    json!({
        "paths": limit.paths,
        "lines": limit.share.lines,
        "duplicated_lines": limit.share.duplicated_lines,
        "allowed": limit.allowed,
        "passed": limit.is_met(),
    })
}
