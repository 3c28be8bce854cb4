//! Reports in other tools' formats, as those tools read them.

mod go;
mod junit;
mod nyc;
mod python;
mod setting;
mod usage;

use std::fs;

use crate::support::{Output, Project};

/// It has a decision on a continuation line, two on one line, a decorator, and namesakes.
const SHOP: &str = "\
import functools
@functools.cache
def price(count, member):
    if count > 10:
        return 0
    return (count *
            (2 if member else 3))
def sign(x):
    return -1 if x < 0 else 1 if x else 0
def unused():
    return 'é'
pair = (lambda: 1, lambda: 2)
";
const TESTS_OF_SHOP: &str = "\
from src import shop
def test_price():
    assert shop.price(1, True) == 2
def test_sign():
    assert [shop.sign(x) for x in (1, 2, 3)] == [1, 1, 1]
    assert shop.pair[1]() == 2
";

/// Covered and total.
type Figure = (u64, u64);

fn shop() -> Project {
    Project::with(&[
        ("src/shop.py", SHOP),
        ("idle.py", "x = 1\n"),
        ("test_shop.py", TESTS_OF_SHOP),
    ])
}

fn recorded_shop() -> Project {
    let project = shop();
    project.covlens("run -- python -m pytest").exits(0);
    project
}

#[track_caller]
fn run_tool(project: &Project, program: &str, arguments: &[&str]) -> Output {
    project.tool(program, arguments).exits(0)
}

/// Returns the report too.
#[track_caller]
fn save_report(project: &Project, format: &str, path: &str) -> String {
    let output = project.covlens(&format!("report --format {format}"));
    let report = output.exits(0).stdout;
    project.write(path, &report);
    report
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root.join(path)).unwrap()
}

#[track_caller]
fn our_figure(project: &Project, measure: &str) -> Figure {
    let ratio = &project.json("report")["totals"][measure];
    let number = |name| ratio[name].as_u64().unwrap();
    (number("covered"), number("total"))
}
