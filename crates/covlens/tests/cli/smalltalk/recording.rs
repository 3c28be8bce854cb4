use std::fs;

use serde_json::json;

use super::{CART, amber, class, collect, edit, record, shop};
use crate::support::Project;

fn without_class(ids: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut names = Vec::from_iter(ids.into_iter().map(|it| it.replace("CartTest>>", "")));
    names.sort();
    names
}

/// `None` if all must run.
fn affected_by(project: &Project, from: &str, to: &str) -> Option<Vec<String>> {
    let original = fs::read(project.root.join(CART)).unwrap();
    edit(project, CART, from, to);
    let answer = project.json("affected");
    project.write(CART, original);
    let tests = answer["tests"].as_array().unwrap().iter();
    let ids = tests.map(|it| it["id"].as_str().unwrap().to_owned());
    (answer["all"] == false).then(|| without_class(ids))
}

#[test]
fn a_planted_fault_ranks_first() {
    let project = shop();
    record(&project, "");
    for flags in ["--level function", "--level function --locator ochiai", ""] {
        let suspects = &project.json(&format!("suspects {flags}"))["suspects"];
        let (first, second) = (&suspects[0], &suspects[1]);
        assert_eq!(first["function"], "Cart>>discount", "{suspects}");
        assert_eq!([&first["line"], &first["end_line"]], [9, 11]);
        assert_eq!([&first["failed"], &first["passed"]], [2, 1]);
        assert!(first["score"].as_f64() > second["score"].as_f64());
    }

    project.covlens("dashboard").exits(0);
    let blueprint = fs::read_to_string(project.root.join(".covlens/site/blueprint.html")).unwrap();
    for shown in [
        "<strong>Cart</strong>",
        "<strong>Cart class</strong>",
        "<span>discount</span>",
        "complexity 2, reached by 3 tests, 2 failing",
    ] {
        assert!(blueprint.contains(shown), "no {shown:?} in {blueprint}");
    }
}

#[test]
fn tests_end_as_they_do_without_probes() {
    let project = shop();
    let failing = "| result | result := TestResult new. \
                   CartTest buildSuite do: [ :it | result runCase: it ]. \
                   (result failures , result errors collect: [ :it | it selector ]) sorted join: ' '";
    let plain = amber(&project, &[], ".", failing).exits(0);
    assert_eq!(plain.stdout, "testDiscount testLarge");

    record(&project, "");
    let mut outcomes = without_class(project.outcomes());
    assert_eq!(outcomes.len(), 7);
    outcomes.retain(|it| !it.ends_with(" passed"));
    assert_eq!(outcomes, ["testDiscount failed", "testLarge failed"]);

    let read = |folder: &str| fs::read_to_string(project.root.join(folder).join(CART)).unwrap();
    assert_eq!(read("../mirror").lines().count(), read(".").lines().count());
}

#[test]
fn methods_are_reported_with_their_complexity_and_their_tests() {
    let project = shop();
    record(&project, "");
    assert_eq!(
        project.paths(),
        [CART, "src/Shop-Extras/Association.extension.st"]
    );
    let report = project.json(&format!("report {CART}"));
    let file = &report["files"][0];
    assert_eq!(
        file["totals"]["functions"],
        json!({"covered": 8, "total": 9})
    );
    assert_eq!(file["totals"]["lines"], json!(null));
    assert_eq!(file["complexity"], 11);
    let reaching = project.tests_at(&format!("{CART}:20"));
    assert_eq!(without_class(reaching), ["testLarge", "testSmall"]);
    let shown = project.covlens(&format!("report {CART}"));
    shown.prints("Cart >> unused [  <- Cart>>unused never called");
    let gate = project.covlens("report --fail-under 50").exits(2);
    gate.says("no line was measured");
}

#[test]
fn an_edit_selects_the_tests_of_its_method_and_any_other_change_all() {
    let project = shop();
    edit(&project, CART, "/ 5", "/ 10");
    record(&project, "--source src/Shop-Core");
    assert_eq!(project.paths(), [CART]);

    let selected = affected_by(&project, "sum - self", "sum + self");
    assert_eq!(selected.unwrap(), ["testLarge", "testSmall"]);
    assert_eq!(affected_by(&project, "Who asks?", "Who?"), Some(vec![]));
    for (from, to) in [
        ("[ 'prices' ]", "[ 'prices', 'owner' ]"),
        (
            "self discount\n",
            "self discount\n]\n\nCart >> = other [\n\t^ true\n",
        ),
        ("total [", "total [ <menu>"),
        ("Cart name", "Cart new"),
        ("total [", "total [ ("),
    ] {
        assert_eq!(affected_by(&project, from, to), None, "{to}");
    }
}

#[test]
fn errors_and_shared_resources_are_told_apart_from_failures_and_own_hits() {
    let project = shop();
    let resource = [
        ("class >> isAvailable", "^ Cart new unused"),
        ("class >> reset", ""),
    ];
    let tests = [
        (">> resources", "^ { Till }"),
        (">> testBroken", "Cart new total"),
    ];
    project.write(
        "src/Shop-Tests/Till.class.st",
        class("Till", "Object", &resource),
    );
    project.write(
        "src/Shop-Tests/TillTest.class.st",
        class("TillTest", "TestCase", &tests),
    );
    record(&project, "");
    assert!(
        project
            .outcomes()
            .contains(&"TillTest>>testBroken error".to_owned())
    );
    let reaching = project.json(&format!("tests {CART}:39"));
    assert_eq!(reaching["tests"], json!([]));
    assert_eq!(reaching["outside_tests"], true);
    collect(&project, "Shop-Core")
        .exits(1)
        .says("No tests are loaded in the package Shop-Core");
}

#[test]
fn a_path_stays_text_and_a_later_version_is_refused() {
    let project = shop();
    let odd = "src/Shop-Core/it's \"é\" ] COVLENS_COUNT.class.st";
    project.write(odd, class("Odd", "Object", &[(">> one", "^ 1")]));
    record(&project, "");
    assert!(project.paths().contains(&odd.to_owned()));

    edit(&project, CART, "/ 5", "/ 10");
    let import = project.covlens("import spectrum.json").exits(2);
    import.says("recorded on another version of src/Shop-Core/Cart.class.st");
}
