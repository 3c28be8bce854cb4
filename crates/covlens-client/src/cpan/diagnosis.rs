//! What the output of a build or of the tests says went wrong.

use super::fields::plain;

const MOST_TESTS: usize = 20;

/// The most telling first: a module that does not load also makes tests fail.
const SIGNS_OF_ERROR: [&str; 7] = [
    "Can't locate ",
    "--this is only ",
    "syntax error",
    " error: ",
    "Failed test",
    "Bailout called",
    "No tests defined",
];

/// From the harness's summary, which also lists files whose only news is a TODO that passed.
pub fn failed_tests(output: &str) -> Vec<String> {
    let mut failed = Vec::new();
    let mut in_doubt = None;
    for line in output.lines() {
        match line.split_once("(Wstat: ") {
            Some((file, status)) if status.starts_with("0 ") && status.contains("Failed: 0)") => {
                in_doubt = Some(file);
            }
            Some((file, _)) => {
                failed.push(file);
                in_doubt = None;
            }
            None if line.contains("Parse errors:") => failed.extend(in_doubt.take()),
            None => {}
        }
    }
    failed.into_iter().take(MOST_TESTS).map(plain).collect()
}

pub fn message(output: &str) -> Option<String> {
    let first_with = |sign: &&str| output.lines().find(|it| it.contains(sign));
    let is_from_die = |line: &&str| line.contains(" at ") && line.contains(" line ");
    let line = SIGNS_OF_ERROR.iter().find_map(first_with);
    let line = line.or_else(|| output.lines().find(is_from_die))?;
    // Perl goes on to list all of the tester's folders.
    let line = line.split(" (@INC ").next()?;
    Some(plain(line.trim_start_matches(['#', ' '])))
}
