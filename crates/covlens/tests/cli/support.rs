use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub const COVLENS: &str = env!("CARGO_BIN_EXE_covlens");
pub const MAIN_PYTHON: &str = "3.11";
pub const EVERY_PYTHON: [&str; 6] = ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"];

/// A source with one line per function, so that a test can tell them apart: `a` returns on line 2,
/// `b` on line 4, `c` on line 6 and `d` on line 8.
pub const ABCD: &str = "\
def a():
    return 'a'
def b():
    return 'b'
def c():
    return 'c'
def d():
    return 'd'
";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

pub fn python_environment(version: &str) -> PathBuf {
    let environment = repository().join(format!(".tools/python{version}"));
    assert!(
        environment.exists(),
        "Python {version} is not set up: run scripts/test"
    );
    environment
}

pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub struct Project {
    pub root: PathBuf,
    pub env: BTreeMap<&'static str, String>,
    _folder: TempDir,
}

#[derive(Debug, PartialEq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::named("project", files)
    }

    pub fn named(name: &str, files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join(name);
        fs::create_dir(&root).unwrap();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let env = [
            ("LANG", "C.UTF-8".to_owned()),
            ("NO_NETWORK_TESTING", "1".to_owned()),
            ("XDG_CACHE_HOME", cache.display().to_string()),
        ];
        let project = Self {
            root,
            env: env.into(),
            _folder: folder,
        };
        for (path, text) in files {
            project.write(path, text);
        }
        project.on_python(MAIN_PYTHON)
    }

    pub fn on_python(mut self, version: &str) -> Self {
        let bin = python_environment(version).join("bin");
        self.env.insert(
            "PATH",
            format!("{}:{}", bin.display(), env::var("PATH").unwrap()),
        );
        self
    }

    /// The one way to turn fetching on, so that no test reaches the real service.
    pub fn fetching_from(mut self, server: SocketAddr) -> Self {
        assert!(server.ip().is_loopback());
        let settings = format!("[cpan_testers]\napi = \"http://{server}/v3\"\n");
        self.write("covlens.toml", settings);
        self.env.remove("NO_NETWORK_TESTING");
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::null());
        command
    }

    /// A command line as a shell would split it, without covlens.
    pub fn plain(&self, line: &str) -> Output {
        let words = shlex::split(line).unwrap();
        Output::of(self.command(&words[0]).args(&words[1..]))
    }

    /// Runs a program that `scripts/test` installs in `.tools/`.
    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Output {
        let program = repository().join(".tools").join(program);
        assert!(program.exists(), "no {program:?}: run scripts/test");
        Output::of(self.command(program.to_str().unwrap()).args(arguments))
    }

    pub fn covlens(&self, arguments: &str) -> Output {
        Output::of(self.command(COVLENS).args(shlex::split(arguments).unwrap()))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let output = self.covlens(&format!("{arguments} --format json")).exits(0);
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// The names of the tests that reached a line, without their files and classes, sorted.
    #[track_caller]
    pub fn tests_at(&self, place: &str) -> Vec<String> {
        let mut names: Vec<_> = self.tests(&format!("tests {place}")).into_keys().collect();
        names.sort();
        names
    }

    /// The outcome of each test, by its name.
    pub fn outcomes(&self) -> Vec<String> {
        let tests = self.tests("tests").into_iter();
        tests
            .map(|(name, test)| format!("{name} {}", test["outcome"].as_str().unwrap()))
            .collect()
    }

    #[track_caller]
    pub fn tests(&self, arguments: &str) -> BTreeMap<String, Value> {
        let answer = self.json(arguments);
        let tests = answer["tests"].as_array().unwrap().iter().map(|test| {
            let id = test["id"].as_str().unwrap();
            let name = id.rfind("test_").map_or(id, |start| &id[start..]);
            (name.to_owned(), test.clone())
        });
        tests.collect()
    }

    #[track_caller]
    pub fn lines(&self, path: &str, state: &str) -> Vec<u64> {
        let report = self.json(&format!("report {path}"));
        let lines = report["files"][0][format!("{state}_lines")]
            .as_array()
            .unwrap();
        lines.iter().map(|line| line.as_u64().unwrap()).collect()
    }

    pub fn paths(&self) -> Vec<String> {
        let report = self.json("report");
        let files = report["files"].as_array().unwrap().iter();
        files
            .map(|file| file["path"].as_str().unwrap().to_owned())
            .collect()
    }
}
