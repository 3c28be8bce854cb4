//! Which of the project's files a report's path means.

use super::{ABC, import, lcov, matched, sources};
use crate::support::{Output, Project};

#[track_caller]
fn import_paths(project: &Project, arguments: &str, paths: &[&str]) -> Output {
    let records = paths.iter().map(|path| lcov(path, &[2]));
    import(project, arguments, String::from_iter(records))
}

fn jacoco(package: &str, file: &str) -> String {
    format!(
        "<report name='app'><package name='{package}'><sourcefile name='{file}'>\
         <line nr='2' mi='0' ci='1' mb='0' cb='0'/></sourcefile></package></report>"
    )
}

#[test]
fn paths_of_other_machines_lead_to_the_projects_files() {
    let project = sources(&["src/Main.c", "src/util/io.c", "vendor/util/io.c"]);
    for paths in [
        ["/ci/job/src/Main.c", "/ci/job/src/util/io.c"],
        ["file:///ci/src/Main.c", "file:///ci/src/util/io.c"],
        [r"C:\Job\SRC\main.c", r"c:\Job\src\Util\IO.C"],
        [r"src\main.c", r".\src\util\io.c"],
        ["./src/Main.c", "src/util/../util/io.c"],
        ["../src/Main.c", "../src/util/io.c"],
    ] {
        let output = import_paths(&project, "lcov.info", &paths);
        assert_eq!(
            matched(&project),
            ["src/Main.c", "src/util/io.c"],
            "{paths:?}"
        );
        assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    }
}

#[test]
fn letter_case_counts_in_a_path_that_is_not_from_windows() {
    let project = sources(&["src/Main.c"]);
    import_paths(&project, "lcov.info", &["src/main.c"]).says("unmatched");
    assert_eq!(matched(&project), ["?src/main.c"]);
}

#[test]
fn a_built_or_installed_copy_stands_for_its_original() {
    let project = sources(&["lib/My/Mod.pm", "blib/lib/My/Mod.pm", "src/shop/cart.py"]);
    let paths = [
        "blib/lib/My/Mod.pm",
        "/ci/.tox/lib/site-packages/shop/cart.py",
    ];
    import_paths(&project, "lcov.info", &paths);
    assert_eq!(matched(&project), ["lib/My/Mod.pm", "src/shop/cart.py"]);
}

#[test]
fn a_dependencys_file_is_not_taken_for_its_namesake() {
    let project = sources(&[
        "src/a.c",
        "src/b.c",
        "src/util.h",
        "index.js",
        "src/shop/utils.py",
    ]);
    for foreign in [
        "/usr/include/util.h",
        "/ci/node_modules/left/index.js",
        "/venv/site-packages/requests/utils.py",
    ] {
        import_paths(
            &project,
            "lcov.info",
            &["/ci/src/a.c", "/ci/src/b.c", foreign],
        );
        let mut own = matched(&project);
        own.retain(|it| !it.starts_with('?'));
        assert_eq!(own, ["src/a.c", "src/b.c"], "{foreign}");
    }
}

#[test]
fn a_file_from_outside_is_not_guessed_to_be_ours_from_a_likeness() {
    let project = sources(&[
        "src/a.c",
        "src/b.c",
        "util.h",
        "app/__init__.py",
        "app/six.py",
    ]);
    for paths in [
        ["/ci/src/a.c", "/usr/include/util.h"],
        ["src/a.c", "../sibling/src/b.c"],
        ["/ci/src/a.c", "/venv/site-packages/six.py"],
    ] {
        import_paths(&project, "lcov.info", &paths).says("1 of 2 paths are unmatched");
        assert!(matched(&project).contains(&"src/a.c".to_owned()));
    }
}

#[test]
fn built_files_are_not_taken_for_their_sources() {
    let project = sources(&["src/a.js", "src/b.js", "dist/a.js", "dist/b.js"]);
    project.write(".gitignore", "dist\n");
    for paths in [
        ["dist/a.js", "dist/b.js"],
        ["/ci/dist/a.js", "/ci/dist/b.js"],
    ] {
        import_paths(&project, "lcov.info", &paths);
        assert_eq!(matched(&project), ["?dist/a.js", "?dist/b.js"]);
    }
    import_paths(&project, "lcov.info", &["/mounted/a.js", "/mounted/b.js"]);
    assert_eq!(matched(&project), ["src/a.js", "src/b.js"]);
}

#[test]
fn go_import_paths_go_through_the_innermost_module() {
    let project = sources(&["x/a.go", "tools/x/a.go"]);
    project.write("go.mod", "module example.com/m/v2\n");
    project.write("tools/go.mod", "module example.com/tools\n");
    let paths = ["example.com/m/v2", "example.com/tools", "other.org/m"];
    let blocks = paths.map(|it| format!("{it}/x/a.go:2.3,2.11 1 1\n"));
    import(
        &project,
        "cover.out",
        format!("mode: set\n{}", blocks.concat()),
    )
    .says("1 of 3");
    assert_eq!(
        matched(&project),
        ["?other.org/m/x/a.go", "tools/x/a.go", "x/a.go"]
    );
}

#[test]
fn a_jvm_package_leads_to_the_file_that_declares_it() {
    let project = Project::with(&[
        ("app/src/main/java/com/x/Cart.java", "package com.x;\n\n"),
        (
            "app/src/main/java/org/com/x/Cart.java",
            "package org.com.x;\n\n",
        ),
        ("app/src/main/kotlin/Till.kt", "package com.x\n\n"),
        ("app/src/main/kotlin/y/Till.kt", "package com.y\n\n"),
        ("app/src/main/java/com/x/Main.java", "package com.x;\n\n"),
    ]);
    for (package, file, path) in [
        ("com/x", "Cart.java", "app/src/main/java/com/x/Cart.java"),
        ("com/x", "Till.kt", "app/src/main/kotlin/Till.kt"),
        ("com/z", "Till.kt", "?com/z/Till.kt"),
        ("", "Main.java", "?Main.java"),
    ] {
        import(&project, "jacoco.xml", jacoco(package, file));
        assert_eq!(matched(&project), [path]);
    }
}

#[test]
fn coberturas_source_settles_which_namesake_is_meant_despite_white_space() {
    let project = sources(&["api/util.c", "web/util.c"]);
    let report = "<coverage line-rate='1'><sources><source>\n\t /ci/job/web \r\n</source></sources>\
        <packages><package><classes><class filename='util.c'><lines><line number='2' hits='1'/>\
        </lines></class></classes></package></packages></coverage>";
    import(&project, "coverage.xml", report);
    assert_eq!(matched(&project), ["web/util.c"]);
}

#[test]
fn an_ambiguous_path_is_reported_until_a_folder_settles_it() {
    let project = sources(&["api/src/main.c", "web/src/main.c"]);
    for path in ["src/main.c", "/app/src/main.c"] {
        import_paths(&project, "lcov.info", &[path])
            .says("ambiguous")
            .says("may be api/src/main.c, web/src/main.c");
        assert!(matched(&project)[0].starts_with('?'));

        import_paths(&project, "lcov.info --within web", &[path]);
        assert_eq!(matched(&project), ["web/src/main.c"]);
        import_paths(&project, "api/coverage/lcov.info", &[path]);
        assert_eq!(matched(&project), ["api/src/main.c"]);
    }
    (project.covlens("import lcov.info --within ..").exits(2)).says("no folder of the project");
}

#[test]
fn absent_sources_still_count() {
    let project = Project::with(&[("src/here.c", ABC)]);
    import_paths(&project, "lcov.info", &["/ci/src/here.c", "/ci/src/gone.c"])
        .says("1 of 2 paths are unmatched");
    assert_eq!(matched(&project), ["?src/gone.c", "src/here.c"]);
    assert_eq!(project.lines("src/gone.c", "missed"), [5, 8]);
    assert_eq!(project.json("report")["stale"], false);
}
