//! Values that one test makes, and later ones only use.

use super::{catches_up, edit, recorded, selected_by};

#[test]
fn the_users_of_a_kept_value_are_selected_with_the_test_that_made_it() {
    let source = r#"package m

import "sync"

var (
	once   sync.Once
	first  int
	table  = map[int]int{}
	shared sync.Map
)

func First() int {
	once.Do(func() { first = makeFirst() })
	return first
}

var Second = sync.OnceValue(makeSecond)

func Third(key int) int {
	if value, ok := table[key]; ok {
		return value
	}
	table[key] = makeThird()
	return table[key]
}

func Fourth() any {
	value, ok := shared.Load(0)
	if !ok {
		value = makeFourth()
		shared.Store(0, value)
	}
	return value
}

func makeFirst() int { return 1 }

func makeSecond() int { return 2 }

func makeThird() int { return 3 }

func makeFourth() int { return 4 }

func Twice() int { return 2 * Second() }
"#;
    let tests = r#"package m
import "testing"
func TestMakesFirst(t *testing.T) { First() }
func TestUsesFirst(t *testing.T) { First() }
func TestMakesSecond(t *testing.T) { Twice() }
func TestUsesSecond(t *testing.T) { Twice() }
func TestMakesThird(t *testing.T) { Third(0) }
func TestUsesThird(t *testing.T) { Third(0) }
func TestMakesFourth(t *testing.T) { Fourth() }
func TestUsesFourth(t *testing.T) { Fourth() }
"#;
    let project = recorded(&[("m.go", source), ("m_test.go", tests)]);
    for (value, name) in (1..).zip(["First", "Second", "Third", "Fourth"]) {
        let tests = selected_by(
            &project,
            "m.go",
            &format!("return {value} }}"),
            "return 0 }",
        );
        let expected = [format!("TestMakes{name}"), format!("TestUses{name}")];
        assert_eq!(tests, expected);
    }
}

#[test]
fn a_fixture_that_is_made_once_counts_for_the_whole_package() {
    let fixture = r#"package p
import ("sync"; "testing")
var fixture = sync.OnceValue(func() int { return Build() })
func TestMakes(t *testing.T) { fixture() }
"#;
    let helper = r#"package p
import "testing"
func doubled() int { return 2 * fixture() }
func TestHelper(t *testing.T) { doubled() }
"#;
    let user = "package p\nimport \"testing\"\nfunc TestUses(t *testing.T) { doubled() }\n";
    let project = recorded(&[
        ("p/p.go", "package p\nfunc Build() int { return 1 }\n"),
        ("p/a_test.go", fixture),
        ("p/b_test.go", helper),
        ("p/c_test.go", user),
    ]);
    assert_eq!(
        selected_by(&project, "p/p.go", "1", "2"),
        ["TestHelper", "TestMakes", "TestUses"]
    );
}

#[test]
fn a_file_that_is_read_once_counts_for_all_who_use_its_content() {
    let source = r#"package m
import ("os"; "sync")
var once sync.Once
var content []byte
func Settings() []byte {
	once.Do(func() { content, _ = os.ReadFile("settings.ini") })
	return content
}
"#;
    let tests = r#"package m
import "testing"
func TestReads(t *testing.T) { Settings() }
func TestUses(t *testing.T) { Settings() }
func TestOther(t *testing.T) {}
"#;
    let files = [
        ("m.go", source),
        ("m_test.go", tests),
        ("settings.ini", "a"),
    ];
    let tests = selected_by(&recorded(&files), "settings.ini", "a", "b");
    assert_eq!(tests, ["TestReads", "TestUses"]);
}

#[test]
fn a_cache_in_an_object_counts_only_for_tests_that_share_the_object() {
    let source = r#"package m

type Page struct {
	title string
	parts map[int]string
}

func NewPage() *Page { return &Page{parts: map[int]string{}} }

func (p *Page) Title(kind int) string {
	if p.title == "" {
		p.title = render(kind)
	}
	return p.title
}

func (p *Page) Part(kind int) string {
	if _, ok := p.parts[kind]; !ok {
		p.parts[kind] = render(kind)
	}
	return p.parts[kind]
}

func render(kind int) string {
	switch kind {
	case 1:
		return "one"
	case 2:
		return "two"
	}
	return "other"
}
"#;
    let tests = r#"package m
import "testing"
var titled, parted *Page
func TestMakesTitle(t *testing.T) { titled = NewPage(); titled.Title(1) }
func TestSharesTitle(t *testing.T) { titled.Title(1) }
func TestOwnTitle(t *testing.T) { NewPage().Title(0) }
func TestMakesPart(t *testing.T) { parted = NewPage(); parted.Part(2) }
func TestSharesPart(t *testing.T) { parted.Part(2); parted.Part(0) }
func TestOwnPart(t *testing.T) { NewPage().Part(0) }
"#;
    let project = recorded(&[("m.go", source), ("m_test.go", tests)]);
    let by = |word| selected_by(&project, "m.go", word, "changed");
    assert_eq!(by("one"), ["TestMakesTitle", "TestSharesTitle"]);
    // Any method of a shared object may look into its table.
    assert_eq!(
        by("two"),
        ["TestMakesPart", "TestSharesPart", "TestSharesTitle"]
    );

    let with_global = tests.replace("parted = NewPage();", "");
    let with_global = with_global.replace("parted *Page", "parted = NewPage(), NewPage()");
    project.write("m_test.go", with_global);
    project.covlens("run").exits(0);
    // A test with an object of its own may use the package's as well.
    let all = [
        "MakesPart",
        "MakesTitle",
        "OwnPart",
        "OwnTitle",
        "SharesPart",
        "SharesTitle",
    ];
    assert_eq!(by("two"), all.map(|it| format!("Test{it}")));
}

#[test]
fn the_next_user_makes_the_value_when_the_first_is_gone() {
    let source = r#"package m
import "sync"
var once sync.Once
var value int
func Get() int {
	once.Do(func() { value = compute() })
	return value
}
func compute() int { return 1 }
"#;
    let first = "func TestFirst(t *testing.T) { Get() }\n";
    let next = "func TestNext(t *testing.T) { Get() }\n";
    let tests = format!("package m\nimport \"testing\"\n{first}{next}");
    let project = recorded(&[("m.go", source), ("m_test.go", &tests)]);
    edit(&project, "m_test.go", first, "");
    catches_up(&project);
}
