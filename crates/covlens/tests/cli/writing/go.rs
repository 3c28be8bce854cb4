//! Profiles, for `go tool cover`.

use super::{our_figure, read, save_report};
use crate::go::project;
use crate::support::Project;

const SHAPES: &str = "\
package shapes

func Sign(x int) int {
	if x < 0 { return -1 }
	apply := func(y int) int { if y > 9 { return 9 }; return y }
	return apply(
		x,
	)
}

func Unused() string { return \"é\" }
";
const TESTS: &str = "\
package shapes
import \"testing\"
func TestSign(t *testing.T) { Sign(1); Sign(2); Sign(3) }
";

fn shapes() -> Project {
    project(&[
        ("shapes/shapes.go", SHAPES),
        ("shapes/shapes_test.go", TESTS),
    ])
}

#[test]
fn go_tool_cover_gives_our_figures() {
    let project = shapes();
    project.covlens("run -- go test ./...").exits(0);
    let profile = save_report(&project, "go", "cover.out");
    assert!(profile.starts_with("mode: set\nexample.com/m/shapes/shapes.go:4.2,4.12 1 1\n"));

    assert_eq!(our_figure(&project, "statements"), (5, 8));
    let table = project.plain("go tool cover -func cover.out").exits(0);
    let cells = table.stdout.split_whitespace();
    let percentages = Vec::from_iter(cells.filter(|it| it.ends_with('%')));
    assert_eq!(percentages, ["71.4%", "0.0%", "62.5%"]);

    (project.plain("go tool cover -html cover.out -o cover.html")).exits(0);
    let page = read(&project, "cover.html");
    let missed = page.split("<span class=\"cov0\" title=\"0\">").skip(1);
    let missed = Vec::from_iter(missed.map(|it| it.split("</span>").next().unwrap()));
    assert_eq!(missed, ["return -1", "return 9", "return \"é\""]);
    assert_eq!(page.matches("class=\"cov8\" title=\"1\"").count(), 5);
}

#[test]
fn counts_are_real_and_each_module_has_its_own_import_path() {
    let project = shapes();
    project.write("shapes/go.mod", "module \"other.org/x\" // inner\n");
    project.write("tool.py", "x = 1\n");
    (project.covlens("run --counts -- go -C shapes test")).exits(0);
    (project.covlens("report --format coverprofile").exits(0))
        .prints("mode: count\nother.org/x/shapes.go:4.2,4.12 1 3\n")
        .says("left out files that are not Go: tool.py");
}
