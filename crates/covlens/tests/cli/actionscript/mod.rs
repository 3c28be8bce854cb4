//! ActionScript and MXML, built by Apache Royale.

mod behaviour;
mod flexcover;
mod logs;
mod mxml;
mod testing;

use std::path::PathBuf;

use crate::support::{Output, Project, repository};

/// With a timer and a network as Flash has them, and no global object that looks like JavaScript's.
pub const AS_IN_FLASH: &str = "\
const later = setTimeout;
Object.defineProperty(globalThis, 'setTimeout', { value: undefined });
class URLLoader {
  listeners = {};
  addEventListener(type, listener) { this.listeners[type] = listener; }
  load({ url, method, data }) {
    require('node:http').request(url, { method }, (reply) => {
      const type = reply.resume().statusCode === 200 ? 'complete' : 'ioError';
      this.listeners[type]({ type });
    }).end(data);
  }
}
const definitions = {
  'flash.utils.setTimeout': (work, delay) => +later(work, delay),
  'flash.net.URLRequest': class { constructor(url) { this.url = url; } },
  'flash.net.URLLoader': URLLoader,
};
process.findDefinition = (name) => definitions[name] ?? require('node:assert').fail(name);
";

pub fn royale() -> PathBuf {
    let home = ".tools/javascript/royale/node_modules/@apache-royale/royale-js/royale-asjs";
    let home = repository().join(home);
    assert!(home.exists(), "Royale is not set up: run scripts/test");
    home
}

/// `line` names the compiler, and may have `$ROYALE` in it. It has to give no warning, and
/// the runtime must not need Royale's helpers.
#[track_caller]
pub fn compile(project: &Project, folder: &str, line: &str) {
    let line = format!("$ROYALE/js/bin/{line}").replace("$ROYALE", royale().to_str().unwrap());
    let words = Vec::from_iter(line.split(' '));
    let mut compiler = project.command(words[0]);
    compiler
        .args(&words[1..])
        .current_dir(project.root.join(folder));
    let output = Output::of(&mut compiler).exits(0);
    assert!(!output.stderr.contains("Warning"), "{}", output.stderr);
    let runtime = project.root.join(folder).join("bin/js-debug/Covlens.js");
    let runtime = std::fs::read_to_string(runtime).unwrap_or_default();
    let mut helpers = runtime.lines().filter(|it| it.contains("Language."));
    assert_eq!(helpers.find(|it| !it.contains("trace")), None);
}

#[track_caller]
fn mirror(project: &Project, line: &str) {
    project
        .covlens("instrument --out ../mirror")
        .exits(0)
        .says("trace log");
    compile(project, "../mirror", line);
}

const MIRRORED_PROGRAM: &str = "node ../mirror/bin/js-debug/index.js";

#[track_caller]
fn import(project: &Project, log: &str) -> Output {
    project.write("../trace.log", log);
    project.covlens("import ../trace.log")
}

fn functions(project: &Project, path: &str, is_covered: bool) -> Vec<String> {
    let report = project.json(&format!("report {path}"));
    let all = report["files"][0]["functions"].as_array().unwrap().iter();
    let wanted = all.filter(|it| it["covered"] == is_covered);
    wanted
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}
