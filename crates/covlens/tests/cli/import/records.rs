//! An imported record outlives a bad file, travels, and can be written in other formats.

use std::fs;

use super::{import, junit, lcov, lcov_by_test, sources, stryker};
use crate::support::Project;

fn imported() -> Project {
    let project = sources(&["lib.c"]);
    let details = "SF:lib.c\nFN:1,a\nFN:4,b\nFNDA:1,a\nDA:2,1\nBRDA:2,0,0,1\nBRDA:2,0,1,0\n";
    let coverage = lcov_by_test(&[("test_a", 2), ("test_b", 5)]) + details + "end_of_record\n";
    project.write("junit.xml", junit(&[("test_a", ""), ("test_b", "wrong")]));
    project.write("mutants.json", stryker("lib.c", &[(2, "Survived")]));
    import(
        &project,
        "lcov.info junit.xml mutants.json --label a",
        coverage,
    );
    import(
        &project,
        "gone.info --label b --append",
        lcov("gone.c", &[8]),
    );
    project
}

#[test]
fn a_bad_report_is_named_with_place_and_cause_and_the_record_stays() {
    let project = imported();
    let before = project.json("report");
    for (content, place, cause) in [
        (
            "SF:lib.c\nDA:2,1\nDA:5,many\nend_of_record\n",
            "line 3",
            "many",
        ),
        ("SF:lib.c\nDA:2,1\n", "line 2", "end_of_record"),
        (
            "<testsuite>\n<testcase name='a'>\n</testsuite>",
            "line 3",
            "ill-formed XML",
        ),
        (
            "mode: set\nm/a.go:1.1,2.2 1\n",
            "line 2",
            "is not of the form",
        ),
        ("Dear reader\n", "", "format"),
    ] {
        project.write("bad", content);
        for options in ["", "--append"] {
            (project
                .covlens(&format!("import gone.info bad {options}"))
                .exits(2))
            .says("cannot import bad")
            .says(place)
            .says(cause);
        }
    }
    (project.covlens("import --from jacoco lcov.info").exits(2)).says("cannot import lcov.info");
    assert_eq!(project.json("report"), before);
}

#[test]
fn an_imported_record_travels_whole() {
    let origin = imported();
    origin.covlens("export out").exits(0);
    let elsewhere = sources(&["lib.c"]);
    import(
        &elsewhere,
        "out",
        fs::read(origin.root.join("out")).unwrap(),
    );
    for question in [
        "report",
        "report lib.c",
        "tests lib.c:5",
        "suspects",
        "mutate --imported",
    ] {
        assert_eq!(
            elsewhere.json(question),
            origin.json(question),
            "{question}"
        );
    }
}

#[test]
fn what_is_written_of_an_imported_record_reads_back_the_same() {
    let origin = imported();
    let expected = origin.json("report");
    let elsewhere = sources(&["lib.c"]);
    let through = |format| {
        let written = origin
            .covlens(&format!("report --format {format}"))
            .exits(0);
        import(&elsewhere, "written", written.stdout);
        elsewhere.json("report")
    };
    for format in ["lcov", "cobertura", "istanbul"] {
        let report = through(format);
        for measure in ["lines", "branches", "functions"] {
            assert_eq!(
                report["totals"][measure], expected["totals"][measure],
                "{format}"
            );
        }
        assert_eq!(elsewhere.lines("lib.c", "partial"), [2], "{format}");
    }
    assert_eq!(through("junit")["tests"], expected["tests"]);
}

#[test]
fn an_export_whose_lines_are_out_of_order_or_zero_is_refused() {
    let project = imported();
    project.covlens("export out").exits(0);
    let good = fs::read(project.root.join("out")).unwrap();
    let unpacked = zstd::decode_all(&good[19..]).unwrap();
    // As they are encoded: three lines with their number, and a function's line and name.
    let edits: [(&[u8], &[u8]); 4] = [
        (&[3, 2, 5, 8], &[3, 8, 5, 2]),
        (&[3, 2, 5, 8], &[3, 0, 5, 8]),
        (&[3, 2, 5, 8], &[3, 2, 5, 255, 255, 255, 255, 15]),
        (&[4, 1, b'b'], &[0, 1, b'b']),
    ];
    for (old, new) in edits {
        let start = unpacked
            .windows(old.len())
            .position(|it| it == old)
            .unwrap();
        let edited = [&unpacked[..start], new, &unpacked[start + old.len()..]].concat();
        project.write(
            "bad",
            [&good[..19], &zstd::encode_all(&edited[..], 1).unwrap()].concat(),
        );
        project.covlens("import bad").exits(2).says("is damaged");
    }
}
