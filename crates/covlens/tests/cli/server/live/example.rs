//! The example of a staging system, in Chromium.

use super::*;
use crate::dashboard::in_chromium::run_in_chromium;
use crate::support::repository;

#[test]
fn testers_watch_their_lines_turn_green_through_a_redeploy() {
    let mut project = crate::go::project(&[]);
    for name in ["SERVER_PORT", "SHOP_PORT", "COUNTERS_PORT"] {
        project
            .env
            .insert(name, free_address().rsplit_once(':').unwrap().1.to_owned());
    }
    let example = repository().join("examples/staging/start");
    // npm has to find its settings and its cache.
    let inherited = std::env::vars().filter(|(name, _)| {
        name == "HOME" || name.to_lowercase().starts_with("npm_") || name.contains("CERT")
    });
    project.env.extend([
        (
            "COVLENS_SERVER",
            format!("http://127.0.0.1:{}", project.env["SERVER_PORT"]),
        ),
        ("COVLENS_BINARY", COVLENS.to_owned()),
        ("EXAMPLE", example.display().to_string()),
        ("INHERITED", Value::from_iter(inherited).to_string()),
    ]);
    run_in_chromium(&project, "server/browser/staging.cjs");
}
