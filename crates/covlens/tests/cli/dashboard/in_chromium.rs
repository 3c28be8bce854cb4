//! Each test builds a site, and hands it to a script in `browser/`.

use serde_json::json;

use crate::diff::on_topic;
use crate::support::{Output, Project, repository};

const CART: &str = "\
class Cart:
    def __init__(self, prices):
        self.prices = prices

    def total(self):
        return sum(self.prices)

    def discount(self):
        if self.total() > 100:
            return 10
        return 0
";

const CART_TESTS: &str = "\
from shop.cart import Cart
from shop import tax
def test_total(): assert Cart([1, 2]).total() == 3
def test_discount(): assert Cart([1]).discount() == 0
def test_idle(): assert Cart
def test_tax(): assert tax.added(Cart([10]).total()) == 12
";

const COPIED: &str = "\
def summary(rows):
    count = 0
    longest = None
    for row in rows:
        if not row:
            continue
        count += len(row.split())
        if longest is None or len(row) > len(longest):
            longest = row
    while count > 100:
        count //= 2
    return count, longest
";

pub const HOSTILE: &str = "<img src=x onerror=alert(1)>\"'&amp;<script>alert(2)";

#[track_caller]
pub fn browse(project: &Project, script: &str) {
    run_in_chromium(project, &format!("dashboard/browser/{script}"));
}

#[track_caller]
pub fn run_in_chromium(project: &Project, script: &str) {
    let packages = repository().join(".tools/javascript/browser/node_modules");
    assert!(packages.exists(), "no {packages:?}: run scripts/test");
    let folder = repository().join("crates/covlens/tests/cli");
    let mut node = project.command("node");
    node.arg(folder.join(script))
        .env("NODE_PATH", packages)
        .env("SITE", project.root.join(".covlens/site"))
        .env("HOSTILE", HOSTILE);
    Output::of(&mut node).exits(0);
}

/// It has a snapshot, and then a change that breaks one test and adds untested copies.
fn shop() -> Project {
    let project = on_topic(Project::with(&[
        ("shop/cart.py", CART),
        ("shop/tax.py", "def added(price):\n    return price + 2\n"),
        ("test_shop.py", CART_TESTS),
    ]));
    project.covlens("run").exits(0);
    project.covlens("dashboard --snapshot").exits(0);
    project.write("shop/tax.py", "def added(price):\n    return price + 3\n");
    project.write("shop/text.py", COPIED);
    project.write("words.py", COPIED.replace("row", "line"));
    project.covlens("dashboard --all").exits(1);
    project
}

#[test]
fn a_reader_finds_all_that_is_known_of_a_failing_project() {
    browse(&shop(), "pages.cjs");
}

#[test]
fn tables_sort_filter_and_rearrange_also_past_their_first_rows() {
    let entry = |number: u32| {
        let lines = (1..=10).map(|line| format!("DA:{line},{}\n", u32::from(line <= number % 11)));
        let (folder, lines) = (
            ["lib", "app/lib"][number as usize % 2],
            String::from_iter(lines),
        );
        format!("TN:test{number}\nSF:{folder}/file{number}.c\n{lines}end_of_record\n")
    };
    let project = Project::with(&[("lcov.info", &String::from_iter((1..=700).map(entry)))]);
    project.covlens("import lcov.info").exits(0);
    project.covlens("dashboard").exits(0);
    browse(&project, "tables.cjs");
}

#[test]
fn hostile_names_and_sources_stay_text() {
    let text = json!(format!("</code></template>{HOSTILE}</script>"));
    let source = format!("def f(x):\r\n    return x == {text}  # \u{202e}\x1b\r\n");
    let tests = format!(
        "import glob, runpy, pytest
f = runpy.run_path(glob.glob('*/*#?%20.py')[0])['f']
@pytest.mark.parametrize('x', [{text}])
def test_passes(x): assert f(x)
@pytest.mark.parametrize('x', [{text}])
def test_fails(x):
    f(x)
    raise ValueError(x)
"
    );
    let path = format!("{HOSTILE}/{HOSTILE}#?%20.py");
    let project = Project::named(HOSTILE, &[(&path, &source), ("test_it.py", &tests)]);
    project.covlens("dashboard --all").exits(1);
    browse(&project, "hostile.cjs");
}

#[test]
fn imported_reports_have_pages_too() {
    let source = "int f(int é) {\n  return \"😀\" && é > 1;\n}\n";
    let at = |column: u32| json!({ "line": 2, "column": column });
    let mutant = |start: u32, status: &str| {
        let location = json!({ "start": at(start), "end": at(start + 1) });
        json!({ "id": status, "mutatorName": "Relational", "replacement": ">=", "location": location, "status": status })
    };
    let mutants = [mutant(20, "Survived"), mutant(900, "Killed")];
    let file = json!({ "language": "c", "source": source, "mutants": mutants });
    let stryker = json!({ "schemaVersion": "2", "thresholds": {}, "files": { "lib.c": file } });
    let project = Project::with(&[
        ("lib.c", source),
        (
            "lcov.info",
            "SF:lib.c\nDA:2,7\nend_of_record\nSF:gone.c\nDA:9000000,0\nend_of_record\n",
        ),
        ("mutation.json", &stryker.to_string()),
    ]);
    project.covlens("import lcov.info mutation.json").exits(0);
    project.covlens("dashboard").exits(0);
    browse(&project, "imported.cjs");
}
