//! Child processes, worker threads and sudden ends.

use super::{A, ALL_TOOLS, B, C, assert_complete, common_js_library, project, project_on};

#[test]
fn children_and_workers_count_for_the_test_that_started_them() {
    let tests = r#"
        const { execFileSync, execSync, spawn } = require('child_process');
        const { Worker } = require('worker_threads');
        const { once } = require('events');
        const calling = (name) => `require('./lib.js').${name}()`;
        it('test_copied_env', () => {
          execFileSync(process.execPath, ['-e', calling('a')], { env: { ...process.env } });
        });
        it('test_empty_env', async () => {
          await once(spawn(process.execPath, ['-e', calling('b')], { env: {} }), 'exit');
        });
        it('test_worker', async () => {
          await once(new Worker(calling('c'), { eval: true, execArgv: [] }), 'exit');
        });
        it('test_python', () => { execSync('python tool.py'); });"#;
    let library = common_js_library();
    for tools in ALL_TOOLS {
        let files = [
            ("lib.js", &*library),
            ("tool.py", "print(1)\n"),
            ("a.test.js", tests),
        ];
        let project = project_on(tools, &files);
        for command in ["jest", "mocha --timeout 0 a.test.js"] {
            project.covlens(&format!("run -- {command}")).exits(0);
            assert_eq!(project.tests_at(A), ["test_copied_env"], "{command}");
            assert_eq!(project.tests_at(B), ["test_empty_env"], "{command}");
            assert_eq!(project.tests_at(C), ["test_worker"], "{command} {tools:?}");
            assert_eq!(project.tests_at("tool.py:1"), ["test_python"], "{command}");
        }
    }
}

#[test]
fn hits_outlast_any_way_of_dying() {
    let endings = [
        ("process.exit(3)", 3),
        ("process.kill(process.pid, 'SIGTERM'); for (;;);", 143),
        ("process.kill(process.pid, 'SIGKILL')", 137),
        ("throw 1", 1),
    ];
    for (ending, status) in endings {
        let main = format!("require('./lib.js').a();\n{ending}");
        let project = project(&[("lib.js", &common_js_library()), ("main.js", &main)]);
        project.covlens("run -- node main.js").exits(status);
        assert_eq!(project.lines("lib.js", "covered"), [2, 13], "{ending}");
    }
}

#[test]
fn a_terminated_worker_keeps_its_hits_but_not_its_counts() {
    let main = "
        const worker = new (require('worker_threads').Worker)('./busy.js');
        worker.on('message', () => worker.terminate());";
    let busy = "require('worker_threads').parentPort.postMessage(1);\n";
    let project = project(&[("main.js", main), ("busy.js", &format!("{busy}for (;;);"))]);
    project.covlens("run -- node main.js").exits(0);
    assert!(project.lines("busy.js", "covered").contains(&1));
    assert_complete(&project);

    project.covlens("run --counts -- node main.js").exits(0);
    assert_eq!(project.json("report")["complete"], false);
}

#[test]
fn a_runner_that_dies_keeps_its_finished_tests() {
    for (ending, last_test_at_b) in [
        ("process.exit(0)", vec!["test_dies"]),
        ("process.kill(process.pid, 'SIGKILL')", vec![]),
    ] {
        let tests = format!(
            "const lib = require('./lib.js');
            it('test_first', () => {{ lib.a(); }});
            it('test_dies', () => {{ lib.b(); {ending}; }});"
        );
        let project = project(&[("lib.js", &common_js_library()), ("test.js", &tests)]);
        project.covlens("run -- mocha test.js");
        assert_eq!(
            project.outcomes(),
            ["test_dies interrupted", "test_first passed"]
        );
        assert_eq!(project.tests_at(A), ["test_first"]);
        assert_eq!(project.tests_at(B), last_test_at_b);
        assert_eq!(project.json("report")["complete"], false);
    }
}
