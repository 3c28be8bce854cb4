//! Mutants that hang, crash or eat memory.

use super::{mutate_under, project};

#[test]
fn an_endless_loop_is_stopped_by_its_steps_although_the_program_catches_everything() {
    let library = "\
exports.countTo = (last) => {
  let count = 0;
  try {
    while (count !== last) count++;
  } catch {}
};";
    let tests = "it('counts', () => { require('./lib.js').countTo(3); });";
    let project = project(&[("lib.js", library), ("a.test.js", tests)]);
    for command in ["jest", "mocha a.test.js"] {
        let (report, starts) = mutate_under(&project, command);
        let endless = report.giving("count--");
        assert_eq!(endless.status(), "Timeout", "{command}");
        assert!(endless.reason().contains("steps"), "{}", endless.reason());
        assert_eq!(report.giving("count = 1").status(), "Survived");
        assert_eq!(starts, 1, "{command}");
    }
}

#[test]
fn hangs_crashes_and_a_full_heap_are_noticed_and_the_next_mutant_is_tried() {
    let library = "\
exports.stop = (timer) => { clearInterval(timer); };
exports.isSafe = () => true;
exports.size = () => 1;
exports.unchecked = () => 'a';";
    let tests = "const { stop, isSafe, size, unchecked } = require('./lib.js');
        it('stops', () => stop(setInterval(() => {}, 1000)));
        it('lives', () => { if (!isSafe()) process.kill(process.pid, 'SIGKILL'); });
        it('fits', () => {
          const count = (size() - 1) * 300;
          Array.from({ length: count }, () => new Array(100_000).fill(0));
        });
        it('calls', () => { unchecked(); });";
    let project = project(&[("lib.js", library), ("a.test.js", tests)]);
    let (report, _) = mutate_under(&project, "mocha --max-old-space-size=48 a.test.js");
    assert_eq!(report.giving("{ ; }").status(), "Timeout");
    assert_eq!(report.giving("false").killer(), "a.test.js::lives");
    assert!(matches!(
        report.giving("=> 2").status(),
        "Killed" | "Timeout"
    ));
    assert_eq!(report.giving("''").status(), "Survived");
}
