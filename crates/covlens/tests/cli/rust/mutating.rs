use super::project;
use crate::mutate::mutate;

const LIBRARY: &str = "\
use std::time::{Duration, Instant};
const ADULT: u32 = 18;
pub fn is_adult(age: u32) -> bool {
    age >= ADULT
}
pub fn untested(price: u32) -> u32 {
    price + 2
}
pub fn wait(start: Instant, end: Instant) -> Duration {
    end - start
}
pub fn count_up(limit: u8) -> Vec<u8> {
    let mut all = Vec::new();
    while all.len() < limit as usize {
        all.push(limit);
    }
    all
}
/// ```
/// assert!(m::is_short(\"ab\"));
/// ```
pub fn is_short(text: &str) -> bool {
    text.len() < 3
}
";

const TESTS: &str = "\
#[test] fn test_adult() { assert!(m::is_adult(30) && !m::is_adult(3)); }
#[test] fn test_wait() { let now = std::time::Instant::now(); m::wait(now, now); }
#[test] fn test_count() { assert_eq!(m::count_up(2), [2, 2]); }
";

#[test]
fn verdicts_are_those_of_real_edits() {
    let project = project(&[("src/lib.rs", LIBRARY), ("tests/it.rs", TESTS)]);
    let report = mutate(&project, "");
    assert_eq!(report.giving("age > ADULT").status(), "Survived");
    assert_eq!(report.giving("age < ADULT").killer(), "m::it::test_adult");
    assert_eq!(report.giving("= 19").status(), "Survived");
    assert_eq!(report.giving("price - 2").status(), "NoCoverage");
    assert_eq!(report.giving("end + start").status(), "CompileError");
    assert_eq!(report.giving("if false { all.push").status(), "Timeout");
    assert_eq!(report.giving("len() >= 3").killer(), "m::doctests");
    report.agrees_with_real_edits(&project, "cargo test");
}

#[test]
fn what_the_compiler_works_out_is_mutated_for_real() {
    let library = "\
const fn half(n: usize) -> usize {
    n >> 1
}
pub const SIZE: usize = half(8);
pub fn first_word(text: &str) -> usize {
    let words: Vec<&str> = text.split(' ').collect();
    if words.len() > SIZE {
        drop(words);
        return SIZE;
    }
    words[0].len()
}
#[test] fn test_size() { assert_eq!((SIZE, first_word(\"a b c d e\")), (4, 4)); }
";
    let project = project(&[("src/lib.rs", library)]);
    project.covlens("run -- cargo nextest run").exits(0);
    let report = mutate(&project, "");
    assert_eq!(report.giving("n >> 2").killer(), "m::test_size");
    assert_eq!(report.giving("if false { return").status(), "CompileError");
    assert_eq!(report.giving("len() <= SIZE").killer(), "m::test_size");
    assert_eq!(report.giving("len() >= SIZE").status(), "Survived");
}

#[test]
fn a_script_that_builds_a_program_is_run_for_each_mutant() {
    let main =
        "fn main() {\n    assert!(is_small(1));\n}\nfn is_small(n: u8) -> bool {\n    n < 5\n}\n";
    let project = project(&[("src/main.rs", main)]);
    project
        .covlens("run -- sh -c 'cargo build && target/debug/m'")
        .exits(0);
    let report = mutate(&project, "");
    assert_eq!(report.giving("n >= 5").status(), "Killed");
    assert_eq!(report.giving("n <= 5").status(), "Survived");
}
