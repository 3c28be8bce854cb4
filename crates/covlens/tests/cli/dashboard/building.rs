use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{assert_shows, page, section};
use crate::support::{ABCD, Project};

const ADULT: &str = "def is_adult(age):\n    return age >= 18\n";
const ADULT_TEST: &str = "\
import lib
def test_adult():
    assert lib.is_adult(30)
";

fn adult() -> Project {
    Project::with(&[("lib.py", ADULT), ("test_lib.py", ADULT_TEST)])
}

#[test]
fn each_section_without_data_names_the_command_that_fills_it() {
    let project = adult();
    project
        .covlens("dashboard")
        .exits(0)
        .prints(".covlens/site/index.html")
        .says("nothing is recorded");
    for (id, command) in [
        ("failing-tests", "covlens run"),
        ("survivors", "covlens mutate"),
        ("untested-changes", "covlens dashboard --base"),
        ("risky-functions", "covlens run"),
        ("coverage", "covlens import"),
        ("trend", "covlens dashboard --snapshot"),
        ("mutation", "covlens mutate"),
        ("duplication", "covlens duplicates"),
    ] {
        assert_shows(&project, id, command);
    }
}

#[test]
fn all_records_with_paths_and_tries_the_mutants() {
    let project = adult();
    let output = project.covlens("dashboard --all").exits(0);

    assert_eq!(output.stdout.lines().count(), 1, "{}", output.stdout);
    assert_eq!(project.json("report")["totals"]["paths"]["total"], 1);
    assert_shows(
        &project,
        "survivors",
        "lib.py:2 boundary return age &#62;= 18",
    );
    assert_shows(&project, "mutation", "TER3");
}

#[test]
fn all_runs_a_failing_suite_once_and_still_builds_the_site() {
    let counting = "def test_wrong():\n    open('../runs', 'a').write('x')\n    assert False\n";
    let project = adult();
    project.write("test_wrong.py", counting);

    project.covlens("dashboard --all").exits(1);

    assert_eq!(
        fs::read_to_string(project.root.join("../runs")).unwrap(),
        "x"
    );
    assert_shows(&project, "failing-tests", "test_wrong.py::test_wrong");
    assert_shows(&project, "survivors", "boundary");
}

#[test]
fn all_takes_a_command_and_shows_the_coverage_where_no_mutant_can_be_judged() {
    let project = adult();
    project.write("test_broken.py", "import missing\n");
    project
        .covlens("dashboard --all --source lib.py -- python -m pytest")
        .exits(1)
        .says("no mutant was tried");
    assert!(page(&project, "index.html").contains("the record is incomplete"));
}

#[test]
fn verdicts_outlast_a_new_run_only_while_they_hold() {
    let project = adult();
    project.covlens("mutate").exits(0);
    let first = section(&project, "mutation");

    project.covlens("run").exits(0);
    assert_eq!(section(&project, "mutation"), first);

    project.write("test_lib.py", ADULT_TEST.replace("30", "18"));
    project.covlens("run").exits(0);
    assert_shows(&project, "survivors", "No mutant has a verdict");
    assert_shows(
        &project,
        "mutation",
        "no verdict for these sources and tests",
    );
}

#[test]
fn a_score_of_some_files_is_marked() {
    let project = adult();
    project.write("other.py", ABCD);
    project.covlens("mutate lib.py").exits(0);
    assert_shows(&project, "mutation", "of some mutants only");

    project.covlens("mutate").exits(0);
    assert!(!section(&project, "mutation").contains("of some mutants only"));
}

#[test]
fn a_stale_record_is_shown_as_it_was_recorded_with_a_warning() {
    let project = adult();
    project.covlens("run").exits(0);
    project.write("lib.py", "edited = True\n");

    project.covlens("dashboard").exits(0).says("stale");

    let files = fs::read_dir(project.root.join(".covlens/site/files")).unwrap();
    let source = fs::read_to_string(files.last().unwrap().unwrap().path()).unwrap();
    assert!(source.contains("is_adult") && source.contains("the record is stale"));
}

#[test]
fn a_base_that_is_named_must_exist() {
    let project = crate::diff::on_topic(adult());
    project.covlens("run").exits(0);
    project
        .covlens("dashboard --base nowhere")
        .exits(2)
        .says("nowhere");
}

#[test]
fn the_site_tells_nothing_of_this_machine() {
    let project = adult();
    project.write(
        "test_path.py",
        "import lib, pytest\n\
         @pytest.mark.parametrize('path', [__file__])\n\
         def test_path(path): assert lib.is_adult(18) and not lib.is_adult(17)\n\
         def test_failing(): raise OSError(__file__)\n",
    );
    project.covlens("dashboard --all").exits(1);

    assert!(page(&project, "tests.html").contains("test_path[./test_path.py]"));
    let root = project.root.display();
    project
        .plain(&format!("grep -rF '{root}' .covlens/site"))
        .exits(1);
}

#[test]
fn a_new_site_replaces_the_old_one_and_follows_no_link() {
    let project = adult();
    project.write("../kept/file", "");
    project.covlens("run").exits(0);
    symlink("../../kept", project.root.join(".covlens/site")).unwrap();
    project.covlens("dashboard").exits(0);
    project.write(".covlens/site/files/old.html", "");

    project.covlens("dashboard").exits(0);

    assert_eq!(project.plain("ls ../kept").stdout, "file\n");
    assert!(!project.root.join(".covlens/site/files/old.html").exists());
}

#[test]
fn open_hands_the_front_page_to_the_browser() {
    let mut project = adult();
    project.write(
        "../browser",
        "#!/bin/sh\necho \"$1\" > \"$0.draft\" && mv \"$0.draft\" \"$0.log\"\n",
    );
    let browser = project.root.with_file_name("browser");
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    project.env.insert("BROWSER", browser.display().to_string());

    let front_page = project.covlens("dashboard --open").exits(0).stdout;

    let log = browser.with_extension("log");
    crate::support::wait_until("the browser starts", || log.exists());
    assert_eq!(fs::read_to_string(log).unwrap(), front_page);
}
