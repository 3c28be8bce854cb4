use super::*;
use crate::actionscript::{AS_IN_FLASH, compile};

const MAIN: &str = "\
package { public class Main { private function a():String {
return 'a'; } private function b():String {
return 'b';
} public function Main() {
    if (process['findDefinition'])
        Covlens.useFlash(process['findDefinition']);
    trace(a());
} } }
";

#[test]
fn a_mirror_reports_from_node_and_through_flashs_loader() {
    let server = Database::sqlite().serve();
    let project = server.welcomes(Project::with(&[
        ("src/Main.as", MAIN),
        ("../flash.cjs", AS_IN_FLASH),
    ]));
    project
        .covlens("instrument --out ../mirror --project shop")
        .exits(0);
    compile(&project, "../mirror", "asnodec -debug=true src/Main.as");

    let output = project
        .plain("node ../mirror/bin/js-debug/index.js")
        .exits(0);
    assert_eq!(output.stdout, "a\n");
    assert_eq!(covered(&project, "", "src/Main.as"), Some(vec![2, 5, 7]));

    let flash = ["-r", "../flash.cjs", "../mirror/bin/js-debug/index.js"];
    let _running = Service::start(project.command("node").args(flash));
    wait_until("the loader has reported", || {
        covered(&project, "", "src/Main.as") == Some(vec![2, 5, 6, 7])
    });
}
