//! Keeps tools' caches from replaying a plain run in ours, or ours in a plain one.
//!
//! Jest, tsx and ts-jest need nothing: they look up compiled code by the text that they were given.

use covlens_model::ContentHash;

use crate::Purpose;
use crate::launch::Launch;

const TASK_RUNNER_SETTINGS: [(&str, &str); 4] = [
    ("NX_SKIP_NX_CACHE", "true"),
    ("NX_DAEMON", "false"),
    ("TURBO_FORCE", "true"),
    // Otherwise Turbo keeps our variables from its tasks.
    ("TURBO_ENV_MODE", "loose"),
];

pub fn set_aside(launch: &mut Launch) {
    for (name, value) in TASK_RUNNER_SETTINGS {
        launch.set_var(name, value);
    }

    if matches!(launch.job.purpose, Purpose::Edited(Some(_))) {
        // Each mutant would leave a cache that nothing reads again.
        launch.set_var("BABEL_DISABLE_CACHE", "1");
    }

    // @babel/register goes by a file's path and time, so it gets a cache for just these sources.
    let files = launch.job.files.iter();
    let parts = files.flat_map(|file| [file.path.as_str(), &file.code].map(str::as_bytes));
    let name = format!("babel-{}.json", ContentHash::of_parts(parts));
    launch.set_var("BABEL_CACHE_PATH", launch.job.cache_folder.join(name));
}
