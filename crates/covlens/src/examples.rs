//! The examples that end each `--help`.

/// Each starts with its command's name.
const EXAMPLES: &[&str] = &[
    "run",
    "run -- make test",
    "run --source src --paths -- python -m pytest -x",
    "report",
    "report cart/pricing.py",
    "report --format lcov > lcov.info",
    "report --fail-under 80",
    "tests",
    "tests cart/pricing.py:13",
    "affected",
    "affected --run --watch",
    "affected --base main --format json",
    "diff",
    "diff --base origin/main --fail-under 80",
    "diff --format markdown",
    "suspects",
    "suspects --level function --top 5",
    "suspects --deep --budget 60",
    "mutate cart/pricing.py",
    "mutate --changed --fail-under 80",
    "mutate --shard 2/4",
    "duplicates",
    "duplicates src --min-lines 6 --fail-over 5",
    "graph",
    "graph --format dot > calls.dot",
    "dashboard --open",
    "dashboard --all --snapshot",
    "cpan-testers",
    "cpan-testers Foo-Bar --release 1.02",
    "export shard-1.covlens",
    "import shard-1.covlens shard-2.covlens",
    "import lcov.info junit.xml",
    "import android.xml --label android --append",
    "instrument --out ../mirror",
    "instrument --out ../mirror --project shop",
    "deploy-workflows --target . --dry-run",
    "serve",
    "serve --listen 127.0.0.1:8000 --database team.db",
    "push --server http://127.0.0.1:7420 --project shop",
    "pull --server http://127.0.0.1:7420 --project shop --commit main",
    "completions bash > ~/.local/share/bash-completion/completions/covlens",
    "completions fish > ~/.config/fish/completions/covlens.fish",
    "schema > covlens.schema.json",
];
const FIRST_STEPS: [&str; 4] = ["run", "report", "affected --run", "dashboard --open"];

pub fn added_to(program: clap::Command) -> clap::Command {
    let program = program.after_help(section(FIRST_STEPS.iter()));
    program.mut_subcommands(|command| {
        let is_own = |it: &&&str| it.split(' ').next() == Some(command.get_name());
        let own = section(EXAMPLES.iter().filter(is_own));
        command.after_help(own)
    })
}

fn section<'e>(examples: impl Iterator<Item = &'e &'static str>) -> String {
    let lines = String::from_iter(examples.map(|it| format!("\n  covlens {it}")));
    format!("Examples:{lines}")
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::Arguments;

    #[test]
    fn each_command_has_examples_that_it_accepts() {
        for command in added_to(Arguments::command()).get_subcommands() {
            let help = command.get_after_help().unwrap().to_string();
            assert!(help.lines().count() > 1, "{}", command.get_name());
            for line in help.lines().skip(1) {
                let words = line.split_whitespace().take_while(|&it| it != ">");
                assert!(Arguments::try_parse_from(words).is_ok(), "{line}");
            }
        }
    }
}
