//! The pages of a graph that is no pleasure to show.

use super::*;
use crate::dashboard::in_chromium::{HOSTILE, browse};

#[test]
fn hostile_names_stay_text_and_a_large_system_stays_readable() {
    let callers = (0..500).map(|it| format!("function caller{it}() {{ helper(); }}\n"));
    let app = format!(
        "const app = require('express')();\nfunction helper() {{}}\napp.get({:?}, () => helper());\n{}",
        format!("/{}", HOSTILE.replace(' ', "/")),
        String::from_iter(callers)
    );
    let settings = format!(
        "[[service]]\nname = {HOSTILE:?}\n[[case]]\nname = {HOSTILE:?}\napis = {HOSTILE:?}\n"
    );
    let project = Project::with(&[("app.js", &app), ("covlens.toml", &settings)]);
    project.covlens("dashboard").exits(0);
    browse(&project, "large_atlas.cjs");
}
