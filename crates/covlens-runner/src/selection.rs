//! What selecting tests needs to know about their runners.

use std::collections::BTreeSet;
use std::path::Path;

use covlens_model::{ProjectPath, Suite, Test};

use crate::{TOOLCHAINS, Toolchain};

/// What a run may leave out. It names what to skip, so that a test that nobody knew of runs.
#[derive(Debug, Default)]
pub struct Skipping {
    /// Ids as the runner gives them on this machine.
    pub tests: BTreeSet<String>,
    /// Files of tests that need not even be loaded. All their tests are among `tests`.
    pub files: BTreeSet<ProjectPath>,
}

/// A test that a file declares, and that the record lacks.
pub struct NewTest<'a> {
    pub root: &'a Path,
    pub suite: &'a Suite,
    pub path: &'a ProjectPath,
    /// Outermost first. Without any, it stands for all tests of the file.
    pub titles: &'a [String],
    /// The recorded test of the suite that lies nearest to it.
    pub neighbour: Option<&'a Test>,
}

fn toolchain(runtime: &str) -> Option<&'static dyn Toolchain> {
    TOOLCHAINS.into_iter().find(|it| it.name() == runtime)
}

/// The runtimes whose tests a change to this file may all affect.
pub fn is_setting_of(path: &ProjectPath) -> Vec<&'static str> {
    let toolchains = TOOLCHAINS.into_iter().filter(|it| it.is_setting(path));
    toolchains.map(Toolchain::name).collect()
}

/// The runtime whose type checker runs this file of tests, if any.
pub fn is_type_test_of(path: &ProjectPath) -> Option<&'static str> {
    let toolchain = TOOLCHAINS.into_iter().find(|it| it.is_type_test(path));
    toolchain.map(Toolchain::name)
}

/// Whether the tests ran with this setting as it is after the run, and not as it was before.
pub fn is_kept_by_build(path: &ProjectPath) -> bool {
    TOOLCHAINS.into_iter().any(|it| it.keeps_up_to_date(path))
}

/// The ids that the tests around this one would have.
pub fn parent_ids<'a>(runtime: &str, id: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let separator = toolchain(runtime).and_then(Toolchain::subtest_separator);
    let ends = separator.into_iter().flat_map(|it| id.match_indices(it));
    ends.map(|(end, _)| &id[..end])
}

pub fn isolates_files(runtime: &str) -> bool {
    toolchain(runtime).is_some_and(Toolchain::isolates_files)
}

pub fn new_test_id(runtime: &str, test: &NewTest) -> String {
    toolchain(runtime).map_or(test.path.to_string(), |it| it.new_test_id(test))
}

/// Words that make the suite's runner run at least these tests.
pub fn arguments(runtime: &str, suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
    toolchain(runtime).map_or(Vec::new(), |it| it.arguments(suite, tests, left_out))
}

/// A path from the root as one from the suite's folder.
pub(crate) fn from_suite_folder(suite: &Suite, path: &ProjectPath) -> String {
    let folder = Path::new(suite.dir.as_ref().map_or("", ProjectPath::as_str));
    let mut ways_up = folder.ancestors().enumerate();
    let relative = ways_up.find_map(|(steps, above)| {
        let rest = Path::new(path.as_str()).strip_prefix(above).ok()?;
        Some(format!("{}{}", "../".repeat(steps), rest.display()))
    });
    relative.unwrap_or_else(|| path.to_string())
}
