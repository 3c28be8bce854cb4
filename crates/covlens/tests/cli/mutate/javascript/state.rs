//! What one trial leaves behind reaches neither the next one nor the user's files.

use std::fs;
use std::net::TcpListener;

use super::{Tools, mutate_under, project, project_on, verdicts};

#[test]
fn timers_patches_and_servers_of_a_failed_test_do_not_reach_the_next_trial() {
    let library = "exports.a = () => 1;\nexports.b = () => 3;\nexports.c = () => 5;";
    let tests = "const os = require('os');
        const { a, b, c } = require('./lib.js');
        it('tidies up only if it passes', async () => {
          const { hostname } = os;
          expect(hostname()).not.toBe('patched');
          os.hostname = () => 'patched';
          const timer = setInterval(() => { throw new Error('left over'); }, 1).unref();
          expect(a()).toBe(1);
          clearInterval(timer);
          os.hostname = hostname;

          const server = require('net').createServer().listen(`${os.tmpdir()}/${process.pid}`).unref();
          await require('events').once(server, 'listening');
          expect(b()).toBe(3);
          server.close();
          c();
        });";
    for tools in [Tools::Usual, Tools::Newer] {
        let project = project_on(tools, &[("lib.js", library), ("a.test.js", tests)]);
        let (report, starts) = mutate_under(&project, "jest");
        let expected = ["Killed 1: 1 => 2", "Killed 2: 3 => 4", "Survived 3: 5 => 6"];
        assert_eq!(verdicts(&report), expected, "{tools:?}");
        assert_eq!(starts, 2, "only the server takes a new process");
    }
}

#[test]
fn code_that_ran_before_the_tests_gets_a_run_of_its_own_and_finds_its_port_free() {
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let set_up = format!(
        "module.exports = () => {{
          require('net').createServer().listen({port}, '127.0.0.1').unref();
          process.env.WORD = require('../lib.js').word();
        }};"
    );
    let project = project(&[
        (
            "package.json",
            r#"{"jest": {"globalSetup": "./test/setup.js"}}"#,
        ),
        ("lib.js", "exports.word = () => 'a';"),
        ("test/setup.js", &set_up),
        (
            "a.test.js",
            "it('has it', () => expect(process.env.WORD).toBe('a'));",
        ),
    ]);
    let (report, _) = mutate_under(&project, "jest");
    assert_eq!(verdicts(&report), ["Killed 1: 'a' => ''"]);
}

#[test]
fn no_trial_writes_a_snapshot_even_if_the_command_would() {
    let tests = "it('matches', () => {
          const word = require('./lib.js').word();
          expect(word).toMatchSnapshot();
          expect(word).toMatchInlineSnapshot(`\"a\"`);
        });";
    for command in ["jest -u", "vitest run --globals -u"] {
        let project = project(&[
            ("lib.js", "exports.word = () => 'a';"),
            ("a.test.js", tests),
        ]);
        let (report, _) = mutate_under(&project, command);
        assert_eq!(verdicts(&report), ["Survived 1: 'a' => ''"], "{command}");
        for path in ["a.test.js", "__snapshots__/a.test.js.snap"] {
            let text = fs::read_to_string(project.root.join(path)).unwrap();
            assert!(text.contains("`\"a\"`"), "{command}: {text}");
        }
    }
}

#[test]
fn a_status_that_a_mutant_sets_kills_even_if_the_tests_leave_a_timer() {
    let library = "exports.check = (isBad) => { if (isBad) process.exitCode = 1; };";
    let tests =
        "it('checks', () => { require('./lib.js').check(false); setTimeout(() => {}, 50); });";
    let project = project(&[("lib.js", library), ("a.test.js", tests)]);
    let (report, _) = mutate_under(&project, "jest");
    assert_eq!(report.with_status("Killed").len(), 1);
    report.agrees_with_real_edits(&project, "jest");
}
