use std::fs;

use super::{ABCD, MANIFEST, is_complete, project, recorded, skips_nothing, tested};

const TEST_OF_A: &str = "#[test] fn test_a() { m::a(); }\n";

fn member(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}")
}

#[test]
fn the_users_build_stays_fresh_and_a_second_recording_builds_nothing() {
    let project = tested(TEST_OF_A);
    project.covlens("run").exits(0).says("Compiling m");
    assert!(!project.root.join("target").exists());
    project.plain("cargo test").exits(0);
    for command in ["run", "run -- cargo test --target-dir target"] {
        project.covlens(command).exits(0);
        assert_eq!(project.tests_at("src/lib.rs:1"), ["test_a"]);
    }
    for output in [project.covlens("run"), project.plain("cargo test")] {
        assert!(!output.stderr.contains("Compiling"), "{}", output.stderr);
    }
}

#[test]
fn other_probes_for_the_same_text_are_built_in() {
    let project = recorded(TEST_OF_A);
    project.covlens("run --paths").exits(0);
    assert_eq!(project.json("report")["totals"]["paths"]["covered"], 1);
    project.write("src/other.rs", "pub fn other() {}\n");
    project.covlens("run --source src/other.rs").exits(0);
    project.covlens("run").exits(0);
    assert_eq!(project.lines("src/lib.rs", "covered"), [1]);
    skips_nothing(&project);
}

#[test]
fn a_workspace_is_one_suite_and_its_macros_and_build_scripts_count_on_every_run() {
    let macros = "use proc_macro::TokenStream;\n#[proc_macro]\n\
                  pub fn same(input: TokenStream) -> TokenStream { input }\n";
    let needs = "[dependencies]\nbase.path = \"../base\"\nmacros.path = \"../macros\"\n\
                 [build-dependencies]\nbase.path = \"../base\"\n";
    let app = "#[path = \"../../shared.rs\"]\nmod shared;\n\
               #[test] fn test_a() { macros::same!(base::a()); shared::helper(); }\n";
    let project = project(&[
        (
            "Cargo.toml",
            "[workspace]\nresolver = \"2\"\nmembers = [\"app\", \"base\", \"macros\"]\n",
        ),
        ("base/Cargo.toml", &member("base", "")),
        ("base/src/lib.rs", ABCD),
        (
            "macros/Cargo.toml",
            &member("macros", "[lib]\nproc-macro = true\n"),
        ),
        ("macros/src/lib.rs", macros),
        ("app/Cargo.toml", &member("app", needs)),
        ("app/build.rs", "fn main() { base::c(); }\n"),
        ("app/src/lib.rs", app),
        ("shared.rs", "pub fn helper() -> u8 { 1 }\n"),
    ]);
    for _ in 0..2 {
        project.covlens("run").exits(0).says("--workspace");
        assert_eq!(project.tests_at("base/src/lib.rs:1"), ["test_a"]);
        assert_eq!(project.tests_at("shared.rs:1"), ["test_a"]);
        assert_eq!(project.lines("base/src/lib.rs", "covered"), [1, 3]);
        assert_eq!(project.lines("macros/src/lib.rs", "covered"), [3]);
        assert!(is_complete(&project));
        skips_nothing(&project);
    }
}

#[test]
fn a_script_finds_its_program_where_cargo_puts_it() {
    let project = tested(TEST_OF_A);
    project.write("src/main.rs", "fn main() { println!(\"{}\", m::b()); }\n");
    let script = "cargo build && target/debug/m && cargo test";
    project
        .covlens(&format!("run --counts -- sh -c '{script}'"))
        .exits(0)
        .prints("2\n");
    assert_eq!(project.lines("src/lib.rs", "covered"), [1, 2]);
    assert_eq!(project.tests_at("src/lib.rs:1"), ["test_a"]);

    project.plain("target/debug/m").exits(0).prints("2\n");
    project.covlens("run -- target/debug/m").exits(0);
    assert_eq!(project.lines("src/lib.rs", "covered"), [2]);
}

#[test]
fn an_optimised_build_records_the_same() {
    let project = tested(TEST_OF_A);
    project.write(
        "Cargo.toml",
        format!("{}[profile.release]\nlto = true\n", MANIFEST.1),
    );
    project
        .covlens("run -- cargo test --release --test it")
        .exits(0);
    assert_eq!(project.tests_at("src/lib.rs:1"), ["test_a"]);
    assert_eq!(project.lines("src/lib.rs", "missed"), [2, 3, 4]);
}

#[test]
fn a_mirror_records_itself_with_plain_cargo() {
    let project = tested("#[test] fn test_b() { m::b(); }\n");
    let mirror = project.root.with_file_name("mirror");
    project
        .covlens(&format!("instrument --out {}", mirror.display()))
        .exits(0);
    project.plain("sh -c 'cd ../mirror && cargo test'").exits(0);
    project.covlens("import ../mirror").exits(0);
    assert_eq!(project.lines("src/lib.rs", "covered"), [2]);
    assert_eq!(
        fs::read_to_string(project.root.join("src/lib.rs")).unwrap(),
        ABCD
    );
}
