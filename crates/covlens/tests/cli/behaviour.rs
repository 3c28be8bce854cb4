//! A program does the same with and without us.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{ABCD, EVERY_PYTHON, MAIN_PYTHON, Output, Project};

/// Both streams in one, in the order that they were written, less covlens's own last lines.
fn transcript(project: &Project, prefix: &[&str], arguments: &[&str]) -> Output {
    let mut command = project.command("sh");
    command
        .args(["-c", "exec \"$@\" 2>&1", "sh"])
        .args(prefix)
        .arg("python")
        .args(arguments);
    let mut output = Output::of(&mut command);
    if !prefix.is_empty() {
        let find = |text| output.stdout.find(text);
        let summary = find("covlens: warning: not measured").or(find("covlens: recorded"));
        let summary = summary.expect(&output.stdout);
        output.stdout.truncate(summary);
    }
    output
}

fn check_traps(version: &str) {
    let minor = |version: &str| version[2..].parse::<u32>().unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traps/python");
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let needed = text.split("# Needs Python ").nth(1).map(|rest| &rest[..4]);
        if needed.is_some_and(|needed| minor(needed) > minor(version)) {
            continue;
        }
        let project = Project::with(&[("trap.py", &text)]).on_python(version);
        let expected = transcript(&project, &[], &["trap.py"]);
        // The second run takes its code from the cache.
        for flags in [
            &["run", "--"][..],
            &["run", "--"],
            &["run", "--counts", "--"],
            &["run", "--paths", "--"],
        ] {
            let prefix = [&[crate::support::COVLENS], flags].concat();
            let recorded = transcript(&project, &prefix, &["trap.py"]);
            assert_eq!(recorded, expected, "{path:?} on {version} with {flags:?}");
            let skipped = project.json("report")["skipped"].to_string();
            assert!(!skipped.contains("as it is"), "{path:?}: {skipped}");
        }
    }
}

#[test]
fn traps_behave_the_same() {
    check_traps(MAIN_PYTHON);
}

#[test]
fn traps_behave_the_same_on_every_python() {
    EVERY_PYTHON
        .into_iter()
        .filter(|it| *it != MAIN_PYTHON)
        .for_each(check_traps);
}

#[test]
fn tracebacks_through_imports_are_the_same() {
    let project = Project::with(&[
        ("app/__init__.py", ""),
        ("app/__main__.py", "import sys\n__import__(sys.argv[1])\n"),
        ("raises.py", "value = 1\nvalue and value / 0\n"),
        ("unparsable.py", "def broken(:\n"),
    ]);
    for module in ["raises", "unparsable", "absent"] {
        let expected = project.plain(&format!("python -m app {module}")).exits(1);
        let recorded = project
            .covlens(&format!("run -- python -m app {module}"))
            .exits(1);
        assert_eq!(
            recorded.stderr.split("covlens: ").next().unwrap(),
            expected.stderr
        );
    }
}

/// Random operands log each test of their truth, so any change in evaluation shows.
#[test]
fn random_expressions_evaluate_the_same_on_every_python() {
    fn expression(random: &mut fastrand::Rng, depth: u32) -> String {
        let choice = if depth == 0 { 0 } else { random.u8(..8) };
        if choice == 0 {
            return format!("V({}, {})", random.u8(..), random.u8(..2));
        }
        let [a, b, c] = [(); 3].map(|()| expression(random, depth - 1));
        match choice {
            1 => format!("({a} and {b})"),
            2 => format!("({a} or {b})"),
            3 => format!("({a} and {b} or {c})"),
            4 => format!("({a} if {b} else {c})"),
            5 => format!("(not {a})"),
            6 => format!("(lambda: {a})()"),
            _ => format!("({a} or {b} or {c})"),
        }
    }

    /// Whether 3.9 tests an operand a second time depends on the size of the code.
    fn steps<'a>(line: &'a str, version: &str) -> Vec<&'a str> {
        let mut steps: Vec<_> = line.split(' ').collect();
        if version == "3.9" {
            steps.dedup();
        }
        steps
    }

    let mut random = fastrand::Rng::with_seed(7);
    let mut program = "from values import V\n".to_owned();
    for _ in 0..150 {
        let tested = expression(&mut random, 3);
        program +=
            &format!("def case():\n    print({tested})\n    if {tested}: print('yes')\ncase()\n");
    }
    let values = "\
class V:
    def __init__(self, name, truth): self.name, self.truth = name, truth
    def __bool__(self): print(self.name, end='? '); return self.truth == 1
    def __repr__(self): return str(self.name)
";
    for version in EVERY_PYTHON {
        let project =
            Project::with(&[("main.py", &program), ("values.py", values)]).on_python(version);
        let expected = project.plain("python main.py").exits(0);
        let recorded = project.covlens("run -- python main.py").exits(0);
        assert_eq!(
            recorded.stdout.lines().count(),
            expected.stdout.lines().count()
        );
        for (ours, plain) in recorded.stdout.lines().zip(expected.stdout.lines()) {
            assert_eq!(steps(ours, version), steps(plain, version), "on {version}");
        }
        assert_eq!(project.lines("main.py", "missed"), [0_u64; 0]);
    }
}

fn files_below(folder: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            found.insert(path.clone(), fs::read(path).unwrap());
        } else if !path.ends_with(".covlens") {
            files_below(&path, found);
        }
    }
}

#[test]
fn no_file_of_the_user_is_written_and_no_cache_holds_probes() {
    let test = "import lib, plugin\ndef test_a(): assert lib.a() == plugin.a()\n";
    let project = Project::with(&[("lib.py", ABCD), ("plugin.py", ABCD), ("test_lib.py", test)]);
    let (mut before, mut after) = Default::default();
    files_below(&project.root, &mut before);
    project
        .covlens("run -- python -m pytest -p plugin")
        .exits(0);
    project
        .covlens("run -- python -m compileall -q lib.py")
        .exits(0);
    files_below(&project.root, &mut after);

    assert!(
        after.len() > before.len(),
        "Python wrote no cache, so this checks nothing"
    );
    for (path, content) in &after {
        assert_eq!(before.get(path).unwrap_or(content), content);
        assert!(
            !String::from_utf8_lossy(content).contains("covlens probe"),
            "{path:?}"
        );
    }
}

#[test]
fn the_command_keeps_its_input_output_and_status() {
    let echo = "import sys\nprint(input())\nprint('oops', file=sys.stderr)\nsys.exit(5)\n";
    let project = Project::with(&[("echo.py", echo), ("input", "hello\n")]);
    let mut command = project.command(crate::support::COVLENS);
    command.args(["run", "--", "python", "echo.py"]);
    command.stdin(fs::File::open(project.root.join("input")).unwrap());
    let output = Output::of(&mut command).exits(5);
    assert_eq!(output.stdout, "hello\n");
    assert!(
        output
            .stderr
            .starts_with("oops\ncovlens: recorded no tests")
    );
}

#[test]
fn the_users_own_sitecustomize_and_modules_still_come_first() {
    let mut project = Project::with(&[
        ("hooks/sitecustomize.py", "print('customised')\n"),
        ("hooks/mmap.py", "print('my mmap')\n"),
        (
            "main.py",
            "import os, mmap\nprint(os.environ['PYTHONPATH'])\n",
        ),
    ]);
    project.env.insert("PYTHONPATH", "hooks".to_owned());
    let output = project.covlens("run -- python main.py").exits(0);
    assert_eq!(output.stdout, "customised\nmy mmap\nhooks\n");
}
