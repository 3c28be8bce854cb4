//! A report cannot bring a file from outside the project into the record.

use std::fs;
use std::os::unix::fs::symlink;

use super::{import, lcov, matched, sources, stryker};

const SECRET: &str = "the_secret = 1\nthe_secret = 2\n";

#[test]
fn no_path_publishes_a_file_that_is_outside_hidden_or_ignored() {
    let project = sources(&["lib.c"]);
    for path in ["../private/key.py", ".env", "ignored.py"] {
        project.write(path, SECRET);
    }
    project.write(".gitignore", "ignored.py\n");
    symlink("../private/key.py", project.root.join("link.py")).unwrap();
    symlink("../private", project.root.join("folder")).unwrap();
    let absolute = project.root.with_file_name("private").join("key.py");
    let through_root = project.root.join("../private/key.py");

    for path in [
        "../private/key.py",
        r"..\private\key.py",
        absolute.to_str().unwrap(),
        through_root.to_str().unwrap(),
        "link.py",
        "folder/key.py",
        ".env",
        "ignored.py",
    ] {
        import(
            &project,
            "lcov.info",
            format!("TN:test_a\n{}", lcov(path, &[2])),
        );
        import(&project, "mutants.json", stryker(path, &[(2, "Survived")]));
        let recorded = matched(&project).remove(0);
        let recorded = recorded.strip_prefix('?').expect(path);

        let questions = [
            &format!("report {recorded}"),
            "mutate --imported",
            "mutate --imported --format json",
        ];
        let mut published = questions
            .map(|it| project.covlens(it).exits(0).stdout)
            .concat();
        project.covlens("export out").exits(0);
        let export = fs::read(project.root.join("out")).unwrap();
        published += &String::from_utf8_lossy(&zstd::decode_all(&export[19..]).unwrap());
        assert!(!published.contains("the_secret"), "{path}: {published}");
    }
}

#[test]
fn a_link_that_stays_in_the_project_leads_to_its_target() {
    let project = sources(&["src/lib.c"]);
    symlink("src", project.root.join("alias")).unwrap();
    import(&project, "lcov.info", lcov("alias/lib.c", &[2]));
    assert_eq!(matched(&project), ["src/lib.c"]);
}
