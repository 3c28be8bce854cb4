//! Cargo's command line.

use std::ffi::OsString;
use std::path::Path;

const OPTIONS_WITH_VALUE: [&str; 4] = ["--config", "--color", "-Z", "-C"];

pub fn is_named(program: &OsString, name: &str) -> bool {
    Path::new(program).ends_with(name)
}

/// What follows the word `cargo`.
pub struct Arguments<'a>(pub &'a [OsString]);

impl Arguments<'_> {
    /// The subcommand, and the index after it. `nextest run` is one.
    fn subcommand(&self) -> Option<(&str, usize)> {
        let mut index = 0;
        loop {
            let word = self.0.get(index)?.to_str()?;
            index += 1 + usize::from(OPTIONS_WITH_VALUE.contains(&word));
            if word == "nextest" {
                let runs = self.0.get(index).is_some_and(|it| it == "run" || it == "r");
                return runs.then_some((word, index + 1));
            }
            if !word.starts_with(['-', '+']) {
                return Some((word, index));
            }
        }
    }

    fn has(&self, option: &str) -> bool {
        let own = self.0.iter().take_while(|&it| it != "--");
        let mut own = own.filter_map(|it| it.to_str());
        own.any(|it| it.split('=').next() == Some(option))
    }

    pub fn runs_tests(&self) -> bool {
        matches!(self.subcommand(), Some(("test" | "t" | "nextest", _))) && !self.has("--no-run")
    }

    pub fn stops_at_failure(&self) -> bool {
        !self.has("--no-fail-fast")
    }

    /// `None` if the user will look for the programs where Cargo usually puts them.
    pub fn building_in(&self, target: &Path) -> Option<Vec<OsString>> {
        let (subcommand, index) = self.subcommand()?;
        let runs_what_it_builds = self.runs_tests() || matches!(subcommand, "run" | "r" | "bench");
        if !runs_what_it_builds || self.has("--target-dir") || self.has("--archive-file") {
            return None;
        }
        let (before, after) = self.0.split_at(index);
        Some([before, &["--target-dir".into(), target.into()], after].concat())
    }
}

/// Whether the command is one that runs tests in a lane, and does nothing else.
pub fn only_runs_tests(command: &[OsString]) -> bool {
    let arguments = Arguments(&command[1..]);
    is_named(&command[0], "cargo")
        && arguments.runs_tests()
        && arguments.building_in(Path::new("")).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_lane(line: &str) -> Option<String> {
        let words = Vec::from_iter(line.split(' ').map(OsString::from));
        let words = Arguments(&words).building_in(Path::new("L"))?;
        Some(words.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn only_what_cargo_runs_itself_is_built_in_the_lane() {
        let moved = in_lane("+nightly --config a=1 test -- --target-dir");
        let expected = "+nightly --config a=1 test --target-dir L -- --target-dir";
        assert_eq!(moved.unwrap(), expected);
        assert_eq!(
            in_lane("nextest run -j1").unwrap(),
            "nextest run --target-dir L -j1"
        );
        for line in [
            "build",
            "test --no-run",
            "test --target-dir=x",
            "nextest list",
        ] {
            assert_eq!(in_lane(line), None, "{line}");
        }
    }
}
