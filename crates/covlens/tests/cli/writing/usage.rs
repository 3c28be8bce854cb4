//! What holds for the other formats of `report` holds for these.

use std::process::Stdio;

use super::{recorded_shop, shop};
use crate::support::{COVLENS, Output, Project};

const FORMATS: [&str; 6] = ["lcov", "cobertura", "go", "istanbul", "junit", "sonarqube"];

#[test]
fn gates_and_warnings_work_and_the_output_is_the_same_each_time() {
    let project = shop();
    project.write("broken.py", "def (:\n");
    project.covlens("run -- python -m pytest").exits(0);
    for format in FORMATS {
        let report = |gate| project.covlens(&format!("report --format {format} {gate}"));
        let plain = report("").exits(0).says("not measured: broken.py:1");
        assert!(!plain.stdout.contains("broken"), "{format}");
        assert_eq!(report("--fail-under 99").exits(1).stdout, plain.stdout);
    }
    let alone = project.covlens("report broken.py --format lcov").exits(0);
    assert_eq!(alone.stdout, "");

    project.write("idle.py", "x = 2\n");
    (project.covlens("report --format lcov").exits(0)).says("the record is stale");
}

#[test]
fn one_file_can_be_written_alone() {
    let output = recorded_shop().covlens("report idle.py --format lcov");
    assert_eq!(
        output.exits(0).stdout,
        "TN:\nSF:idle.py\nFNF:0\nFNH:0\nBRF:0\nBRH:0\nDA:1,0\nLF:1\nLH:0\nend_of_record\n"
    );
}

#[test]
fn counts_are_real_only_if_they_were_measured() {
    let project = recorded_shop();
    (project.covlens("report --format lcov")).prints("DA:9,1\n");
    project.covlens("run --counts -- python -m pytest").exits(0);
    (project.covlens("report --format lcov"))
        .prints("FNDA:3,sign\n")
        .prints("DA:9,3\n");
}

#[test]
fn a_closed_pipe_is_no_error_and_leaves_the_gate_in_force() {
    let project = Project::with(&[("main.py", "x = 1\n")]);
    project.write("long.py", "x = 1\n".repeat(2000));
    project.covlens("run -- python main.py").exits(0);
    for format in FORMATS {
        for (required, status) in [("0", 0), ("99", 1)] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let mut command = project.command(COVLENS);
            command.args(["report", "--format", format, "--fail-under", required]);
            let output = Output::of(command.stdout(Stdio::from(writer))).exits(status);
            assert!(!output.stderr.contains("pipe"), "{}", output.stderr);
        }
    }
}
