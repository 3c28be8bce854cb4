//! After only some tests have run again, `diff` says what it would after a full run.

use super::*;
use crate::go::with_go;

const SHOP: &str = "\
def price(count):
    if count > 9:
        return discounted(count)
    return count * 2
def discounted(count):
    return count
def name():
    return 'shop'
";

const SHOP_TESTS: &str = "\
import shop
def test_few(): shop.price(1)
def test_many(): shop.price(10)
def test_name(): shop.name()
";

fn recorded_shop() -> Project {
    let files = [
        ("pyproject.toml", ""),
        ("shop.py", SHOP),
        ("test_shop.py", SHOP_TESTS),
    ];
    let project = repository(&files);
    project.covlens("run").exits(0);
    project
}

/// Leaves the record as it was, so that the next edit builds on a carried one.
#[track_caller]
fn assert_same_as_full_run(project: &Project) {
    let answers = || ["diff", "report"].map(|command| project.json(command));
    let caught_up = answers();
    project.covlens("export ../caught-up").exits(0);
    project.covlens("run").exits(0);
    assert_eq!(caught_up, answers());
    project.covlens("import ../caught-up").exits(0);
}

#[test]
fn running_the_affected_tests_edit_after_edit() {
    let project = recorded_shop();
    let edits = [
        ("shop.py", "def price", "# Prices.\ndef price", None),
        (
            "shop.py",
            "count > 9",
            "count > 99",
            Some("partial 3 lost 4 7"),
        ),
        (
            "shop.py",
            "'shop'",
            "'shop' if name else ''",
            Some("partial 3 9 lost 4 7"),
        ),
        (
            "test_shop.py",
            "price(10)",
            "price(100)",
            Some("covered 3 partial 9"),
        ),
        (
            "test_shop.py",
            "def test_few(): shop.price(1)\n",
            "",
            Some("partial 3 9 lost 5"),
        ),
    ];
    for (path, old, new, expected) in edits {
        replace(&project, path, old, new);
        let expected = Vec::from_iter(expected.map(|it| format!("shop.py {it}")));
        assert_eq!(
            verdicts_after(&project, "affected --run"),
            expected,
            "{new}"
        );
        assert_same_as_full_run(&project);
    }
}

#[test]
fn running_the_affected_tests_after_a_rename() {
    let project = recorded_shop();
    git(&project, "mv shop.py store.py");
    replace(
        &project,
        "test_shop.py",
        "import shop",
        "import store as shop",
    );
    replace(&project, "store.py", "count * 2", "count * 3");
    assert_eq!(
        verdicts_after(&project, "affected --run"),
        ["store.py covered 4"]
    );
    assert_same_as_full_run(&project);
}

#[test]
fn appending_the_tests_that_an_edit_affects() {
    let project = recorded_shop();
    replace(&project, "shop.py", "discounted(count)\n", "0\n");
    assert_eq!(
        verdicts_after(&project, "run --append -- python -m pytest -k many"),
        ["shop.py covered 3 lost 6"]
    );
    project.covlens("diff --fail-under 100").exits(0);
    assert_same_as_full_run(&project);
}

#[test]
fn running_the_affected_tests_in_javascript() {
    let source = "\
class Shop {
  price(count) {
    if (count > 9) {
      return count;
    }
    return count * 2;
  }
  name() {
    return 'shop';
  }
}
module.exports = new Shop();
";
    let tests = "\
const { test } = require('node:test');
const shop = require('./shop.js');
test('few', () => { shop.price(1); });
test('many', () => { shop.price(10); });
test('name', () => { shop.name(); });
";
    let project = repository(&[
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
        ("shop.js", source),
        ("shop.test.js", tests),
    ]);
    project.covlens("run").exits(0);
    for (old, new) in [("count > 9", "count > 99"), ("name()", "name(long)")] {
        replace(&project, "shop.js", old, new);
        assert_eq!(
            verdicts_after(&project, "affected --run"),
            ["shop.js partial 3 lost 4"]
        );
        assert_same_as_full_run(&project);
    }
}

#[test]
fn running_the_affected_tests_in_go() {
    let source = "\
package m
func Price(count int) int {
	if count > 9 {
		return count
	}
	return count * 2
}
func Name() string {
	return \"shop\"
}
";
    let tests = "\
package m
import \"testing\"
func TestPrice(t *testing.T) { Price(1); Price(10) }
func TestName(t *testing.T) { Name() }
";
    let module = ("go.mod", "module example.com/m\n\ngo 1.22\n");
    let files = [module, ("m.go", source), ("m_test.go", tests)];
    let project = on_topic(with_go(Project::with(&files)));
    project.covlens("run").exits(0);
    replace(
        &project,
        "m.go",
        "\tif count > 9",
        "\t// Many.\n\tif count > 99",
    );
    assert_eq!(
        verdicts_after(&project, "affected --run"),
        ["m.go partial 4 lost 5"]
    );
    assert_same_as_full_run(&project);
}
