//! The runtime's files, and the calls to them that are spliced into the standard library.

use std::fs;
use std::path::Path;

use super::sources::string_literal;
use crate::runtime_files::{RuntimeFile, runtime_file};

/// The standard package that the probes join.
pub const HOST_PACKAGE: &str = "container/ring";

const PROBES: &[RuntimeFile] = &[
    runtime_file!("ring", "count.go"),
    runtime_file!("ring", "count_race.go"),
    runtime_file!("ring", "probes.go"),
    runtime_file!("ring", "recorder.go"),
    runtime_file!("ring", "system.go"),
    runtime_file!("ring", "system_other.go"),
    runtime_file!("ring", "text.go"),
];

/// They are part of a recording too, so that Go compiles the standard packages once for both.
const SWITCHES: &[RuntimeFile] = &[
    runtime_file!("ring/standard", "mutants.go"),
    runtime_file!("ring/standard", "operations.go"),
];

/// What reports a mirror's hits to the server. It is a package below the probes'.
pub const AGENT: &[RuntimeFile] = &[
    runtime_file!("agent", "agent.go"),
    runtime_file!("agent", "backlog.go"),
    runtime_file!("agent", "pushing.go"),
    runtime_file!("agent", "serving.go"),
];
/// What joins the probes for it.
pub const AGENTS_WAY_IN: RuntimeFile = runtime_file!("ring", "live.go");

/// A file's path, and its text.
pub type GoFile = (String, String);

pub struct Settings<'a> {
    pub capacity: u32,
    pub counting: bool,
    pub default_folder: &'a str,
}

/// The probes' files, to be put in `folder`.
pub fn probes(folder: &str, settings: &Settings) -> Vec<GoFile> {
    let constants = format!(
        "package ring\n\nconst (\n\tcovlensCapacity      = {}\n\tcovlensCounting      = {}\n\t\
         covlensDefaultFolder = {}\n)\n",
        settings.capacity,
        settings.counting,
        string_literal(settings.default_folder),
    );
    added(folder, PROBES)
        .chain(added(folder, &[("settings.go", &constants)]))
        .collect()
}

/// The files that mutants need besides the probes.
pub fn switches() -> impl Iterator<Item = GoFile> {
    added(HOST_PACKAGE, SWITCHES)
}

fn added(folder: &str, files: &[(&str, &str)]) -> impl Iterator<Item = GoFile> {
    let files = files.iter();
    files.map(move |(name, text)| (format!("{folder}/covlens_{name}"), text.to_string()))
}

/// Changes to a standard package. They add no line, so its tracebacks stay as they were.
pub struct Hooks {
    pub package: &'static str,
    /// What the user loses without them.
    pub loss: &'static str,
    files: &'static [RuntimeFile],
    /// Files that join the probes, and that would break the package without these changes.
    host_files: &'static [RuntimeFile],
    /// A file, text that it holds once, and what goes there, with `$` for that text.
    splices: &'static [(&'static str, &'static str, &'static str)],
}

#[rustfmt::skip]
pub const HOOKS: [Hooks; 3] = [
    Hooks {
        package: "testing",
        loss: "tests are not told apart",
        files: &[
            runtime_file!("testing", "failures.go"),
            runtime_file!("testing", "homes.go"),
            runtime_file!("testing", "hooks.go"),
            runtime_file!("testing", "lasting.go"),
            runtime_file!("testing", "orders.go"),
            runtime_file!("testing", "process.go"),
            runtime_file!("testing", "skipping.go"),
            runtime_file!("testing", "turns.go"),
        ],
        host_files: &[],
        splices: &[
            ("testing.go", "type common struct {", "$ covlens *covlensTest;"),
            ("testing.go", "\tm.before()", "$; m.covlensBeginSession(); defer covlensEndSession()"),
            ("testing.go", "func tRunner(t *T, fn func(t *T)) {", "$ fn = t.covlensStart(fn);"),
            ("testing.go", "func (t *T) report() {", "$ t.covlensEnd();"),
            ("testing.go", "t.signal <- true ", "t.covlensDetach(); defer t.covlensResume(); $"),
            ("testing.go", "close(t.barrier)", "t.covlensPause(); $"),
            ("testing.go", "err := t.runCleanup(", "t.covlensResume(); $"),
            ("testing.go", "doPanic := func(err any) {", "$ t.covlensPanic(err);"),
            ("testing.go", "func (c *common) log(s string) {", "$ c.covlensLog(s);"),
            ("testing.go", "func (c *common) Fail() {", "$ c.covlensFail();"),
            ("fuzz.go", "func fRunner(f *F, fn func(*F)) {", "$ f.covlensBegin(fn);"),
            ("fuzz.go", "func (f *F) report() {", "$ f.covlensEnd();"),
            ("fuzz.go", "close(f.barrier)", "f.covlensPause(); $"),
            ("fuzz.go", "err := f.runCleanup(", "f.covlensResume(); $"),
            ("fuzz.go", "doPanic := func(err any) {", "$ f.covlensPanic(err);"),
            ("run_example.go", "func runExample(eg InternalExample) (ok bool) {", "$ covlensBeginExample(eg);"),
            ("example.go", "if fail != \"\" || !finished", "covlensEndExample(fail, finished, recovered, timeSpent); $"),
        ],
    },
    Hooks {
        package: "os/exec",
        loss: "child processes count for no test",
        files: &[runtime_file!("exec", "children.go")],
        host_files: &[],
        splices: &[("exec.go", "= os.StartProcess(", "= covlensStartProcess(")],
    },
    Hooks {
        package: "testing/internal/testdeps",
        loss: "any data file may affect any test",
        files: &[runtime_file!("testdeps", "logger.go")],
        host_files: &[runtime_file!("ring/standard", "reads.go")],
        splices: &[("deps.go", "testlog.SetLogger(&log)", "covlensSetLogger(&log)")],
    },
];

impl Hooks {
    /// The new and changed files below `library`. `None` if the package is not as we know it.
    pub fn apply(&self, library: &Path) -> Option<Vec<GoFile>> {
        let mut files = Vec::new();
        for splices in self.splices.chunk_by(|a, b| a.0 == b.0) {
            let path = format!("{}/{}", self.package, splices[0].0);
            let mut text = fs::read_to_string(library.join(&path)).ok()?;
            for (_, anchor, replacement) in splices {
                if text.matches(anchor).count() != 1 {
                    return None;
                }
                text = text.replace(anchor, &replacement.replace('$', anchor));
            }
            files.push((path, text));
        }
        files.extend(added(self.package, self.files));
        files.extend(added(HOST_PACKAGE, self.host_files));
        Some(files)
    }
}
