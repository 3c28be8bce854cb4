//! Edits to the code under test.

use std::fs;

use super::{NONE, catches_up, edit, recorded, selected, selected_by, selected_by_new};
use crate::support::Project;

const SHOP: &str = r#"package shop

import "example.com/m/units"

type Item struct{ Cents int }

var fee = baseFee()

var discounts = map[string]int{}

func init() { discounts["staff"] = 10 }

func baseFee() int { return 5 }

// Price is what the customer pays.
func Price(item Item) int {
	if item.Cents > 1000 {
		return item.Cents
	}
	return item.Cents + fee
}

func Euros(cents int) int { return cents / units.CentsPerEuro }

func Larger(a, b int) int { return max(a, b) }

func Unused() int { return 0 }
"#;

const SHOP_TESTS: &str = r#"package shop

import "testing"

func TestPrice(t *testing.T) {
	t.Run("cheap", func(t *testing.T) { Price(Item{1}) })
	t.Run("dear", func(t *testing.T) { Price(Item{2000}) })
}

func TestEuros(t *testing.T) { Euros(100) }

func TestLarger(t *testing.T) { Larger(1, 2) }
"#;

const TILL_TESTS: &str = r#"package till_test

import (
	"fmt"
	"testing"

	"example.com/m/shop"
)

func Example() {
	fmt.Println(shop.Euros(200))
	// Output: 2
}

func FuzzEuros(f *testing.F) {
	f.Add(100)
	f.Fuzz(func(t *testing.T, cents int) { shop.Euros(cents) })
}
"#;

const IMPORTERS_OF_SHOP: [&str; 8] = [
    "Example",
    "FuzzEuros",
    "FuzzEuros/seed#0",
    "TestEuros",
    "TestLarger",
    "TestPrice",
    "TestPrice/cheap",
    "TestPrice/dear",
];

fn shop() -> Project {
    recorded(&[
        (
            "units/units.go",
            "package units\nconst CentsPerEuro = 100\n",
        ),
        ("shop/shop.go", SHOP),
        ("shop/shop_test.go", SHOP_TESTS),
        ("till/till_test.go", TILL_TESTS),
    ])
}

#[test]
fn an_edit_in_a_function_selects_the_tests_that_get_to_it() {
    let project = shop();
    let by = |old, new| selected_by(&project, "shop/shop.go", old, new);
    assert_eq!(selected(&project), NONE);
    assert_eq!(by("+ fee", "- fee"), ["TestPrice", "TestPrice/cheap"]);
    assert_eq!(
        by("cents /", "cents *"),
        ["Example", "FuzzEuros", "FuzzEuros/seed#0", "TestEuros"]
    );
    assert_eq!(by("return 0", "return 1"), NONE);

    edit(
        &project,
        "shop/shop.go",
        "\n\nimport",
        "\nimport \"slices\"\nimport",
    );
    edit(
        &project,
        "shop/shop.go",
        "max(a, b)",
        "slices.Max([]int{a, b})",
    );
    assert_eq!(selected(&project), ["TestLarger"]);
    catches_up(&project);
}

#[test]
fn an_edit_to_what_a_package_declares_or_initialises_selects_all_that_import_it() {
    let project = shop();
    let edits = [
        ("units/units.go", "100", "10"),
        ("shop/shop.go", "Cents int", "Cents, Count int"),
        ("shop/shop.go", "= baseFee()", "= 6"),
        ("shop/shop.go", "return 5", "return 6"),
        ("shop/shop.go", "= 10 }", "= 20 }"),
        (
            "shop/shop.go",
            "package shop",
            "//go:build never\n\npackage shop",
        ),
        (
            "shop/shop.go",
            "\n\nimport",
            "\nimport _ \"image/png\"\nimport",
        ),
    ];
    for (path, old, new) in edits {
        let tests = selected_by(&project, path, old, new);
        assert_eq!(tests, IMPORTERS_OF_SHOP, "{new}");
    }
    let more = "package units\nfunc init() { panic(0) }\n";
    let tests = selected_by_new(&project, "units/more.go", more);
    assert_eq!(tests, IMPORTERS_OF_SHOP);

    fs::remove_file(project.root.join("units/units.go")).unwrap();
    assert_eq!(selected(&project), IMPORTERS_OF_SHOP);
}

#[test]
fn layout_and_plain_comments_select_nothing_but_directives_and_output_do() {
    let project = shop();
    let by = |old, new| selected_by(&project, "shop/shop.go", old, new);
    assert_eq!(by("the customer pays", "is paid"), NONE);
    assert_eq!(by("{ return 5 }", "{\n\treturn (5) // Cents.\n}"), NONE);
    assert_eq!(
        by("func Price", "//go:noinline\nfunc Price"),
        IMPORTERS_OF_SHOP
    );

    let by = |old, new| selected_by(&project, "till/till_test.go", old, new);
    assert_eq!(by("f.Add(100)", "f.Add(100) // One euro."), NONE);
    assert_eq!(by("Output: 2", "Output: 3"), ["Example"]);
}

#[test]
fn a_new_function_selects_only_the_code_whose_builtin_it_shadows() {
    let project = shop();
    let by = |new| selected_by(&project, "shop/shop.go", "func Unused", new);
    assert_eq!(by("func fresh() {}\nfunc Unused"), NONE);
    assert_eq!(
        by("func max(a, b int) int { return a }\nfunc Unused"),
        ["TestLarger"]
    );
}

#[test]
fn a_new_method_selects_the_tests_that_it_may_break_without_being_named() {
    let pets = r#"package m
type Animal struct{}
func (Animal) Sound() string { return "..." }
type Dog struct{ Animal }
type Size int
"#;
    let tests = r#"package m
import ("fmt"; "testing")
func TestSound(t *testing.T) { if (Dog{}).Sound() != "..." { t.Fail() } }
func TestPrint(t *testing.T) { if fmt.Sprint(Size(1)) != "1" { t.Fail() } }
"#;
    let project = recorded(&[("m.go", pets), ("m_test.go", tests)]);
    let shadowing = "func (Dog) Sound() string { return \"woof\" }\n";
    project.write("m.go", [pets, shadowing].concat());
    let output = project.covlens("affected --run").exits(1);
    output.prints("FAIL: TestSound");

    let satisfying = "func (Size) String() string { return \"small\" }\n";
    project.write("m.go", [pets, satisfying].concat());
    let output = project.covlens("affected --run").exits(1);
    output.prints("FAIL: TestPrint");
}

#[test]
fn a_file_counts_only_where_its_build_tag_lets_it_in() {
    let version = |tag: &str, speed: u8| {
        format!("//go:build {tag}\n\npackage m\nfunc Speed() int {{ return {speed} }}\n")
    };
    let tests = "package m\nimport \"testing\"\nfunc TestSpeed(t *testing.T) { Speed() }\n";
    let project = crate::go::project(&[
        ("fast.go", &version("fast", 2)),
        ("slow.go", &version("!fast", 1)),
        ("m_test.go", tests),
    ]);
    project.covlens("run -- go test -tags=fast").exits(0);
    assert_eq!(selected_by(&project, "slow.go", "1", "3"), NONE);
    assert_eq!(selected_by(&project, "slow.go", "!", ""), ["TestSpeed"]);

    edit(&project, "fast.go", "2", "3");
    assert_eq!(selected(&project), ["TestSpeed"]);
    project.covlens("affected --run").exits(0);
    assert_eq!(project.lines("fast.go", "covered"), [4]);
}
