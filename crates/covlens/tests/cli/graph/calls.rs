//! Which function a call reaches.

use super::*;

#[test]
fn go_calls_follow_packages_receivers_embedding_interfaces_and_values() {
    let store = "package store
type Base struct{}
func (Base) Close() {}
type Disk struct{ Base }
func (*Disk) Save() {}
type Cloud struct{}
func (Cloud) Save() {}
type Letter struct{}
func (Letter) Save() {}
func Open() *Disk { return &Disk{} }
";
    let main = r#"package main
import db "example.com/m/store"
type saver interface{ Save() }
func keep(s saver) { s.Save() }
func twice(f func()) { f(); f() }
func tick() {}
func shadow() { tick := 1; _ = tick }
func main() {
	disk := db.Open()
	disk.Close()
	keep(disk)
	keep(db.Cloud{})
	twice(tick)
}
"#;
    assert_calls(
        &Project::with(&[GO_MODULE, ("store/store.go", store), ("main.go", main)]),
        &[
            "main -> Open",
            "main -> Base.Close",
            "main -> keep",
            "main -> twice",
            "main ~> tick",
            "twice ~> tick",
            "keep ~> Disk.Save",
            "keep ~> Cloud.Save",
        ],
    );
}

#[test]
fn python_calls_follow_imports_reexports_and_classes_and_no_namesake() {
    let shapes = "\
class Shape:
    def describe(self): return self.area()
    def area(self): return 0
class Square(Shape):
    def __init__(self): pass
    def area(self): return super().area()
class Field:
    def describe(self): pass
def load(): pass
";
    let app = "\
from lib import Box
import lib.shapes as shapes
def load(): pass
def main():
    Box().describe()
    shapes.load()
def shadowed(load): return load()
";
    let project = Project::with(&[
        ("lib/__init__.py", "from .shapes import Square as Box\n"),
        ("lib/shapes.py", shapes),
        ("app.py", app),
    ]);
    assert_calls(
        &project,
        &[
            "main -> Square.__init__",
            "main -> Shape.describe",
            "main -> load",
            "Shape.describe ~> Shape.area",
            "Shape.describe ~> Square.area",
            "Square.area -> Shape.area",
        ],
    );
    let graph = project.json("graph");
    assert!(items(&graph["calls"]).all(|it| it["to"] != "app.py::load"));
    let unresolved = Vec::from_iter(items(&graph["unresolved"]).map(|it| text(&it["from"])));
    assert_eq!(unresolved, ["app.py::shadowed"]);
    assert!(items(&graph["functions"]).any(|it| it["signature"] == "shadowed(load)"));
}

#[test]
fn script_calls_follow_both_kinds_of_module_aliases_and_types() {
    let cart = "\
export interface Priced { price(): number }
export class Book implements Priced { price() { return 1; } }
export class Clock { price() { return 2; } }
export default function total(item: Priced) { return item.price(); }
";
    let main = "\
import { sum, Book } from '@/index.js';
const { log } = require('./legacy.cjs');
function step() { this.done(); }
const job = { done() {} };
export function main() { log(sum(new Book())); step.bind(job)(); }
";
    let settings = r#"{ "compilerOptions": { "paths": { "@/*": ["src/*"], }, /* why */ } }"#;
    assert_calls(
        &Project::with(&[
            ("tsconfig.json", settings),
            ("src/cart.ts", cart),
            (
                "src/index.ts",
                "export { default as sum } from './cart';\nexport * from './cart';\n",
            ),
            ("legacy.cjs", "exports.log = function () {};\n"),
            ("main.ts", main),
        ]),
        &[
            "main -> log",
            "main -> total",
            "main -> step",
            "step -> job.done",
            "total ~> Book.price",
        ],
    );
}

#[test]
fn a_record_confirms_the_possible_calls_that_were_made() {
    let lib = "\
def double(x):
    return 2 * x
def halve(x):
    return x / 2
STEPS = {'double': double, 'halve': halve}
def apply(name):
    return STEPS[name](4)
";
    let test = "import lib\ndef test_it(): assert lib.apply('double') == 8\n";
    let project = Project::with(&[("lib.py", lib), ("test_lib.py", test)]);
    assert_calls(&project, &["apply ~> double", "apply ~> halve"]);
    project.covlens("run").exits(0);
    assert_calls(&project, &["apply -> double", "apply ~> halve"]);
}

#[test]
fn an_edit_and_a_damaged_cache_give_what_a_fresh_start_does() {
    let project = Project::with(&[("a.py", "def f(): g()\ndef g(): pass\n")]);
    assert_calls(&project, &["f -> g"]);
    project.write("a.py", "\u{feff}def f(): pass\r\ndef g(): f()\r\n");
    assert_calls(&project, &["g -> f"]);
    let mut cache = std::fs::read(project.root.join(".covlens/graph.cache")).unwrap();
    let late = cache.len() - 20;
    cache[late] ^= 0xff;
    project.write(".covlens/graph.cache", cache);
    assert_calls(&project, &["g -> f"]);

    project.write("broken.py", "def (:\n");
    project.covlens("graph").exits(0).says("broken.py:1");
}

#[test]
fn dot_keeps_odd_names_within_their_quotes() {
    let project = Project::with(&[("a\"b.js", "function f() { g(); }\nfunction g() {}\n")]);
    let edge = r#""a\"b.js::f" -> "a\"b.js::g" [style=solid];"#;
    project.covlens("graph --format dot").exits(0).prints(edge);
}

#[test]
fn a_table_past_the_limit_is_listed_as_unresolved() {
    for (count, unresolved) in [(150, 0), (300, 1)] {
        let steps = (0..count).map(|it| format!("def step{it}(): pass\nSTEPS.append(step{it})\n"));
        let code = format!(
            "STEPS = []\n{}def run(): STEPS[0]()\n",
            String::from_iter(steps)
        );
        let graph = Project::with(&[("a.py", &code)]).json("graph");
        assert_eq!(items(&graph["unresolved"]).count(), unresolved);
        assert!(
            items(&graph["calls"])
                .filter(|it| it["from"] == "a.py::run")
                .count()
                >= 150
        );
    }
}

#[test]
fn a_language_that_the_graph_lacks_is_named() {
    let project = Project::with(&[("lib/A.pm", "sub a { 1 }\n"), ("a.py", "")]);
    let graph = project.covlens("graph").exits(0);
    graph.says("leaves out the code in perl");
}
