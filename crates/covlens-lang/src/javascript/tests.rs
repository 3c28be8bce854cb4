use std::process::Command;

use super::JavaScript;
use super::probes::CONNECTION;
use crate::{Language, Mode};

/// Runs the program, and tells for each of its loops whether it counts as finished.
fn finished_loops(program: &str) -> Vec<bool> {
    let instrumented = JavaScript
        .instrument("js", program.as_bytes(), Mode::Plain)
        .unwrap();
    let code = String::from_utf8(instrumented.code).unwrap();
    let code = code.replace(CONNECTION, "(probe=>console.log(String(probe)))");
    let output = Command::new("node").args(["-e", &code]).output().unwrap();
    assert!(output.status.success(), "{code}");
    let hits = String::from_utf8(output.stdout).unwrap();
    let arms = instrumented
        .outline
        .decisions
        .iter()
        .flat_map(|it| &it.arms);
    let ends = arms.filter(|it| it.label == "finished");
    ends.map(|arm| hits.lines().any(|it| it == arm.probe.to_string()))
        .collect()
}

#[test]
fn a_loop_that_an_ignored_break_leaves_has_not_finished() {
    let program = "\
for (const a of [1]) {
  void a
  if (a) break // covlens: ignore
}
for (const a of [1]) {
  /* istanbul ignore if */
  if (a) { break }
}
for (const a of [1]) {
  try { throw a }
  /* istanbul ignore next */ catch { break }
}
outer: for (const a of [1]) {
  for (const b of [1]) {
    void b
    break outer // covlens: ignore
  }
}";
    assert_eq!(finished_loops(program), [false; 5]);
}

#[test]
fn a_break_of_an_inner_statement_lets_the_loop_finish() {
    let program = "\
own: for (const a of [1]) {
  switch (a) { case 1: break }
  inner: { break inner }
  while (a) break
}";
    assert_eq!(finished_loops(program), [true, false]);
}
