//! Changes to data and settings.

use std::fs;

use super::{ABC, NONE, abc, recorded, selected, selected_by};

const TESTS: &str = "\
import lib, pathlib
DATA = pathlib.Path(__file__).parent / 'data'
def test_reads(): assert (DATA / ('o' + 'ne.txt')).read_text() == '1'
def test_lists(): assert len(list(DATA.iterdir())) == 1
def test_other(): pass
";

#[test]
fn a_data_file_selects_its_readers_and_a_new_one_those_that_list_its_folder() {
    let project = recorded(&[
        ("lib.py", "x = 1\n"),
        ("data/one.txt", "1"),
        ("test_data.py", TESTS),
    ]);
    assert_eq!(
        selected_by(&project, "data/one.txt", "1", "2"),
        ["test_reads"]
    );
    project.write("data/two.txt", "2");
    assert_eq!(selected(&project), ["test_lists"]);
    fs::remove_file(project.root.join("data/one.txt")).unwrap();
    assert_eq!(selected(&project), ["test_lists", "test_reads"]);
}

#[test]
fn a_file_that_git_ignores_counts_once_a_test_reads_it() {
    let project = recorded(&[
        ("lib.py", "x = 1\n"),
        (".gitignore", "data/\n"),
        ("data/one.txt", "1"),
        ("test_data.py", TESTS),
    ]);
    assert_eq!(
        selected_by(&project, "data/one.txt", "1", "2"),
        ["test_reads"]
    );
}

#[test]
fn a_file_read_at_import_selects_all_tests_of_the_process() {
    let project = recorded(&[
        ("lib.py", "LIMIT = open('limit.json').read()\n"),
        ("limit.json", "1"),
        (
            "test_lib.py",
            "import lib\ndef test_limit(): assert lib.LIMIT == '1'\n",
        ),
    ]);
    assert_eq!(
        selected_by(&project, "limit.json", "1", "2"),
        ["test_limit"]
    );
}

#[test]
fn a_source_that_a_test_reads_as_text_selects_it_even_for_a_comment() {
    let tests = "import lib\ndef test_text(): assert 'TODO' not in open('lib.py').read()\ndef test_other(): pass\n";
    let project = recorded(&[("lib.py", "x = 1\n"), ("test_lib.py", tests)]);
    assert_eq!(
        selected_by(&project, "lib.py", "1", "1  # TODO"),
        ["test_text"]
    );
}

#[test]
fn a_test_that_starts_another_program_may_read_any_file() {
    let tests = "\
import lib, subprocess
def test_script(): subprocess.run(['sh', '-c', 'sh *.sh'], check=True)
def test_other(): pass
";
    let project = recorded(&[
        ("lib.py", "x = 1\n"),
        ("job.sh", "exit 0"),
        ("test_job.py", tests),
    ]);
    assert_eq!(selected_by(&project, "job.sh", "0", "1"), ["test_script"]);
}

#[test]
fn lock_files_and_runner_settings_select_everything() {
    let project = abc();
    for name in [
        "uv.lock",
        "requirements-dev.txt",
        "pytest.ini",
        "pyproject.toml",
    ] {
        project.write(name, "# new\n");
        let answer = project.json("affected");
        assert_eq!(answer["all"], true, "{name}");
        assert!(
            answer["tests"][0]["reason"]
                .as_str()
                .unwrap()
                .contains(name)
        );
        assert_eq!(selected(&project), ABC);
        fs::remove_file(project.root.join(name)).unwrap();
    }
}

#[test]
fn prose_that_no_test_reads_selects_nothing() {
    let project = abc();
    project.write("README.md", "Hello\n");
    project.write("docs/logo.svg", "<svg/>\n");
    assert_eq!(selected(&project), NONE);
}

#[test]
fn what_tests_write_selects_nothing() {
    let tests = "\
import lib, time
def test_writes():
    with open('log.txt', 'w') as log:
        log.write(str(time.time()))
    assert open('log.txt').read()
";
    let project = recorded(&[("lib.py", "x = 1\n"), ("test_log.py", tests)]);
    assert_eq!(selected(&project), NONE);
    project.covlens("run").exits(0);
    assert_eq!(selected(&project), NONE);
}

#[test]
fn a_removed_file_selects_code_that_names_its_folder() {
    let lib = "import os\ndef has(name):\n    return os.path.exists(f'pages/{name}.html')\n";
    let tests = "import lib\ndef test_has(): assert lib.has('a')\ndef test_other(): pass\n";
    let project = recorded(&[
        ("lib.py", lib),
        ("pages/a.html", ""),
        ("test_lib.py", tests),
    ]);
    fs::remove_file(project.root.join("pages/a.html")).unwrap();
    assert_eq!(selected(&project), ["test_has"]);
}

#[test]
fn a_snapshot_selects_the_test_that_created_it() {
    let tests = "\
import lib, pathlib
def test_snapshot():
    path = pathlib.Path('snap' + '.txt')
    if not path.exists():
        path.write_text('1')
    assert path.read_text() == '1'
def test_other(): pass
";
    let project = recorded(&[("lib.py", "x = 1\n"), ("test_lib.py", tests)]);
    assert_eq!(
        selected_by(&project, "snap.txt", "1", "2"),
        ["test_snapshot"]
    );
}
