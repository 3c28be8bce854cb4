//! Completions and the schema of the settings.

use std::fs;

use crate::support::{COVLENS, Output, Project, repository};

#[test]
fn bash_completes_commands_flags_and_values_even_with_broken_settings() {
    let project = Project::with(&[("covlens.toml", "not toml")]);
    let script = "source <(\"$0\" completions bash); COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))
        _covlens covlens \"${@: -1}\" \"${@: -2:1}\"; echo \"${COMPREPLY[@]}\"";
    for (typed, expected) in [
        ("sus", "suspects"),
        ("diff --fail", "--fail-under"),
        ("graph --format d", "dot"),
    ] {
        let mut bash = project.command("bash");
        bash.args(["-c", script, COVLENS, "covlens"])
            .args(typed.split(' '));
        assert_eq!(Output::of(&mut bash).stdout.trim(), expected);
    }
}

#[test]
fn the_schema_takes_what_covlens_takes() {
    let project = Project::with(&[]);
    project.write("../schema.json", project.covlens("schema").exits(0).stdout);
    let verdicts = |settings: &str| {
        project.write("covlens.toml", settings);
        let check = project.tool(
            "readers/bin/check-jsonschema",
            &["--schemafile", "../schema.json", "covlens.toml"],
        );
        [
            check.status == 0,
            !project.covlens("tests").stderr.contains("cannot use"),
        ]
    };
    for page in ["settings", "graph"] {
        let text = fs::read_to_string(repository().join(format!("docs/{page}.md"))).unwrap();
        let blocks = text
            .split("```toml")
            .skip(1)
            .map(|it| it.split("```").next().unwrap());
        assert_eq!(verdicts(&String::from_iter(blocks)), [true; 2], "{page}");
    }
    for wrong in [
        "source = []",
        "[[threshold]]\ntotal = 101",
        "[[suite]]\ndir = 'a'",
        "ignore = 'a'",
    ] {
        assert_eq!(verdicts(wrong), [false; 2], "{wrong}");
    }
}
