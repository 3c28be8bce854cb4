//! Perl, with any harness that is built on TAP::Harness. The runtime gets in through `PERL5OPT`.

mod detect;
mod mirror;
mod workflow;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use covlens_model::{ProjectPath, Suite, Test};

use crate::launch::Launch;
use crate::runtime_files::{self, RuntimeFile, runtime_file};
use crate::selection::from_suite_folder;
use crate::workflow::{Checkout, Step};
use crate::{Mirror, NewTest, Observed, ProjectTree, Toolchain};

const NAME: &str = "perl";
const SUBTEST_SEPARATOR: &str = " > ";

const RUNTIME: &[RuntimeFile] = &[
    runtime_file!("Covlens.pm"),
    runtime_file!("Covlens/Files.pm"),
    runtime_file!("Covlens/Folder.pm"),
    runtime_file!("Covlens/Harness.pm"),
    runtime_file!("Covlens/Log.pm"),
    runtime_file!("Covlens/Manifest.pm"),
    runtime_file!("Covlens/Mirror.pm"),
    runtime_file!("Covlens/Native.pm"),
    runtime_file!("Covlens/Probes.pm"),
    runtime_file!("Covlens/Script.pm"),
    runtime_file!("Covlens/SearchPath.pm"),
    runtime_file!("Covlens/Sources.pm"),
    runtime_file!("Covlens/TestFile.pm"),
    runtime_file!("Covlens/Tests.pm"),
];

const SETTINGS: [&str; 8] = [
    "Makefile.PL",
    "Build.PL",
    "cpanfile",
    "cpanfile.snapshot",
    "dist.ini",
    "minil.toml",
    ".proverc",
    ".perl-version",
];

pub(crate) struct Perl;

impl Toolchain for Perl {
    fn name(&self) -> &'static str {
        NAME
    }

    fn detect(&self, tree: &ProjectTree) -> Result<Vec<Suite>> {
        Ok(detect::suites(tree))
    }

    fn prepare(&self, launch: &mut Launch) -> Result<()> {
        let home = runtime_home(launch)?;
        let switches = [format!("-I{}", home.display()), "-MCovlens".to_owned()];
        let mut options = OsString::from(switches.join(" "));
        if let Some(theirs) = launch.var("PERL5OPT") {
            options.push(" ");
            options.push(theirs);
        }
        launch.set_var("PERL5OPT", options);
        // Taint mode ignores the variable, and a `-M` of the command's own would come before it.
        if is_perl(&launch.command[0]) {
            launch.command.splice(1..1, switches.map(OsString::from));
        }
        Ok(())
    }

    /// Perl cannot show what a program reads without changing how it does so.
    fn review(&self, _launch: &Launch, _status: u8, observed: &mut Observed) {
        for test in observed.tests.iter_mut().filter(|it| it.suite == NAME) {
            test.uses.read_unseen = true;
        }
    }

    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()> {
        mirror::instrument(mirror)
    }

    fn workflow_steps(&self, checkout: &Checkout) -> Result<Vec<Step>> {
        Ok(workflow::steps(checkout))
    }

    fn advice(&self, runtime_started: bool) -> &'static str {
        if runtime_started {
            "Perl ran, but loaded none of the project's sources. Check that the command finds your \
             tests and loads this checkout, as `prove -l` does"
        } else {
            "No Perl process took up the runtime. It needs Perl 5.14 or later, with our switches \
             in PERL5OPT: where a script or Makefile sets that, keep what it holds"
        }
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        SETTINGS.contains(&path.file_name())
            || matches!(path.extension(), "xs" | "PL")
            || path.file_name() == "typemap"
    }

    fn isolates_files(&self) -> bool {
        true
    }

    fn subtest_separator(&self) -> Option<&'static str> {
        Some(SUBTEST_SEPARATOR)
    }

    fn new_test_id(&self, test: &NewTest) -> String {
        from_suite_folder(test.suite, test.path)
    }

    fn arguments(&self, _suite: &Suite, tests: &[&Test], _left_out: &[&Test]) -> Vec<String> {
        let mut seen = HashSet::new();
        let mut words = Vec::new();
        for test in tests {
            let file = test.id.split(SUBTEST_SEPARATOR).next().unwrap_or_default();
            let start = if file.starts_with('-') { "./" } else { "" };
            if seen.insert(file) {
                words.push(format!("{start}{file}"));
            }
        }
        words
    }

    fn build_error(&self, _observed: &Observed, output: &str) -> Option<String> {
        let complaints = ["syntax error at ", "Global symbol \"", "Can't modify "];
        let is_complaint = |line: &&str| {
            complaints.iter().any(|it| line.starts_with(it)) && !line.contains("(eval ")
        };
        let complaint = output.lines().find(is_complaint);
        complaint
            .filter(|_| output.contains("ompilation "))
            .map(str::to_owned)
    }
}

fn is_perl(program: &OsString) -> bool {
    let name = Path::new(program).file_name().and_then(|it| it.to_str());
    let version = name.and_then(|it| it.strip_prefix("perl"));
    version.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// Perl splits `PERL5OPT` at spaces, and the harness reads quotes in it.
fn runtime_home(launch: &mut Launch) -> Result<PathBuf> {
    let is_one_word = |path: &Path| {
        let needs_quotes = |it: char| it.is_whitespace() || "\"'\\".contains(it);
        path.to_str().is_some_and(|it| !it.contains(needs_quotes))
    };
    let home = runtime_files::unpack(launch, RUNTIME)?;
    if is_one_word(&home) {
        return Ok(home);
    }
    let link = launch.temporary_folder()?.join("perl");
    ensure!(
        is_one_word(&link),
        "Perl cannot be given a folder with spaces or quotes in its path; set TMPDIR to another"
    );
    covlens_system::symlink(home, &link)?;
    Ok(link)
}
