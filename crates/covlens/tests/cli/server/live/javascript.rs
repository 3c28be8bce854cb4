//! Scripts from a mirror, and from the npm package's plugins.

use std::os::unix::fs::symlink;

use super::*;
use crate::javascript::{Tools, project_on};
use crate::support::repository;

pub const SERVICE: &str = "\
const lib = { a() {
  return 'a'; },
b() {
  return 'b'; },
c() {
  return 'c'; },
d() {
  return 'd'; } };
const input = process.getBuiltinModule('readline').createInterface(process.stdin);
input.on('line', (name) => console.log(lib[name]()));
";

/// With the npm package installed beside the project.
fn with_package(server: &Server, files: &[(&str, &str)]) -> Project {
    let mut project = server.welcomes(project_on(Tools::Usual, files));
    let installed = project.root.with_file_name("node_modules");
    std::fs::create_dir(&installed).unwrap();
    symlink(
        repository().join("packages/covlens"),
        installed.join("covlens"),
    )
    .unwrap();
    project.env.insert("COVLENS_BINARY", COVLENS.to_owned());
    project
}

/// Returns what it becomes.
#[track_caller]
fn with_babel(project: &Project, path: &str) -> Output {
    let script =
        "process.stdout.write(require('@babel/core').transformFileSync(process.argv[1]).code)";
    Output::of(project.command("node").args(["--eval", script, path]))
}

const BABEL: &str = r#"{
  "presets": [["@babel/preset-env", {"targets": "ie 11"}], "@babel/preset-typescript"],
  "plugins": [["covlens/babel", {"project": "shop"}]]
}"#;

#[test]
fn a_mirror_reports_from_node_wherever_it_is_moved() {
    let (database, address) = (Database::sqlite(), free_address());
    let start = || database.serve_with(ADMIN, &["--listen", &address]);
    let server = start();
    let project = server.welcomes(Project::with(&[("lib.mjs", SERVICE)]));
    project
        .covlens("instrument --project shop --out ../mirror")
        .exits(0)
        .says("/lanes/default");
    std::fs::rename(
        project.root.with_file_name("mirror"),
        project.root.with_file_name("moved"),
    )
    .unwrap();
    let mut service = Service::start(project.command("node").arg("../moved/lib.mjs"));
    tells_cases_apart(
        &server,
        &mut service,
        ("default", "lib.mjs"),
        Duration::ZERO,
    );
    drop(server);
    service.calls("d");
    let _server = start();
    shows(&project, "", "lib.mjs", "abcd");
    assert_eq!(service.ends(), "");
    project
        .covlens("import ../moved")
        .exits(2)
        .says("no mirror that logs");
}

#[test]
fn the_babel_plugin_reports_from_node_also_as_it_exits() {
    let database = Database::sqlite();
    let server = database.serve();
    let typed = format!("\u{feff}{SERVICE}export const limit: number = 1;\n").replace('\n', "\r\n");
    let files = [
        ("babel.config.json", BABEL),
        ("lib.ts", &typed),
        ("plain.js", SERVICE),
    ];
    let mut project = with_package(&server, &files);
    for (path, function) in [("lib.ts", "a"), ("plain.js", "b")] {
        project.write("dist/out.js", with_babel(&project, path).exits(0).stdout);
        let mut service = Service::start(project.command("node").arg("dist/out.js"));
        service.calls(function);
        assert_eq!(service.ends(), "");
        shows(&project, "", path, function);
    }

    project.write(
        "ends.js",
        "process.on('exit', () => {\n  console.log('a');\n});\n",
    );
    project.write("exits.js", "process.exit(0);\n");
    for (path, lines) in [("ends.js", vec![1, 2]), ("exits.js", vec![1])] {
        project.write("dist/out.js", with_babel(&project, path).exits(0).stdout);
        project.plain("node dist/out.js").exits(0);
        assert_eq!(covered(&project, "", path), Some(lines));
    }

    // What a loader's cache would hold is of no use to the next build, even after a kill.
    let script =
        "const { externalDependencies } = require('@babel/core').transformFileSync('plain.js');
                  console.log(...externalDependencies); process.kill(process.pid, 'SIGKILL')";
    let stamp = Output::of(project.command("node").args(["--eval", script]))
        .prints("covlens-")
        .stdout;
    wait_until("the stamp is gone", || {
        !std::path::Path::new(stamp.trim()).exists()
    });

    project.env.insert("JEST_WORKER_ID", "1".to_owned());
    assert!(
        !with_babel(&project, "plain.js")
            .exits(0)
            .stdout
            .contains("__cov")
    );
    project.env.remove("JEST_WORKER_ID");
    project.env.insert("COVLENS_TOKEN", "wrong".to_owned());
    with_babel(&project, "plain.js")
        .exits(1)
        .says("the token is wrong");
    project.env.remove("COVLENS_SERVER");
    assert!(
        !with_babel(&project, "plain.js")
            .exits(0)
            .stdout
            .contains("__cov")
    );
}

#[test]
fn the_vite_plugin_follows_edits_and_reports_from_workers_and_closing_pages() {
    let database = Database::sqlite();
    let server = database.serve();
    let port = free_address();
    let files = [
        (
            "vite.config.mjs",
            "import covlens from 'covlens/vite';\nexport default { cacheDir: '.cache', plugins: [covlens({ project: 'shop' })] };\n",
        ),
        (
            "index.html",
            "<link rel=icon href=data:,><script type=module src=/main.ts></script>",
        ),
        (
            "main.ts",
            "import { lib } from './lib.js';\nimport text from './lib.js?raw';\nconst work = (): Worker => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });\nObject.assign(window, { lib, text, work });\n",
        ),
        ("worker.js", "import { lib } from './lib.js';\nlib.c();\n"),
        (
            "lib.js",
            &format!("export {}", SERVICE.split("const input").next().unwrap()),
        ),
    ];
    let mut project = with_package(&server, &files);
    server.admin("PUT /api/v1/projects/shop", Value::Null);
    server.configure("shop", json!({ "origins": [format!("http://{port}")] }));
    project
        .env
        .insert("PORT", port.rsplit_once(':').unwrap().1.to_owned());
    crate::dashboard::in_chromium::run_in_chromium(&project, "server/browser/vite.cjs");
}
