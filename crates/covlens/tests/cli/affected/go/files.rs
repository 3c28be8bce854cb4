//! Data files, embedded files, and child processes.

use super::{NONE, catches_up, edit, recorded, selected, selected_by, selected_by_new};

#[test]
fn a_data_file_selects_the_tests_that_read_list_or_look_for_it() {
    let tests = r#"package p
import ("os"; "path/filepath"; "testing")
var atStart, _ = os.ReadFile("../shared" + ".txt")
func TestReads(t *testing.T) { os.ReadFile("testdata/in" + ".txt") }
func TestLists(t *testing.T) { filepath.Glob("cases/*") }
func TestLooks(t *testing.T) { os.Stat("optional" + ".txt") }
func TestMoves(t *testing.T) { os.Chdir("testdata"); os.ReadFile("other" + ".txt") }
"#;
    let project = recorded(&[
        ("p/p_test.go", tests),
        ("p/testdata/in.txt", "a"),
        ("p/testdata/other.txt", "a"),
        ("p/testdata/unused.txt", "a"),
        ("p/cases/one.txt", "a"),
        ("shared.txt", "a"),
    ]);
    let by = |path| selected_by(&project, path, "a", "b");
    assert_eq!(by("p/testdata/in.txt"), ["TestReads"]);
    assert_eq!(by("p/testdata/other.txt"), ["TestMoves"]);
    assert_eq!(by("p/testdata/unused.txt"), NONE);
    assert_eq!(
        by("shared.txt"),
        ["TestLists", "TestLooks", "TestMoves", "TestReads"]
    );
    let by_new = |path| selected_by_new(&project, path, "a");
    assert_eq!(by_new("p/cases/two.txt"), ["TestLists"]);
    assert_eq!(by_new("apart/notes.txt"), NONE);
    assert!(by_new("p/optional.txt").contains(&"TestLooks".to_owned()));
}

#[test]
fn a_first_seed_file_selects_its_fuzz_test() {
    let tests = r#"package m
import "testing"
func FuzzIt(f *testing.F) { f.Fuzz(func(*testing.T, int) {}) }
func TestOther(t *testing.T) {}
"#;
    let project = recorded(&[("m_test.go", tests)]);
    let seed = "testdata/fuzz/FuzzIt/found";
    project.write(seed, "go test fuzz v1\nint(7)\n");
    assert_eq!(selected(&project), ["FuzzIt"]);
    catches_up(&project);
    assert_eq!(
        selected_by(&project, seed, "7", "8"),
        ["FuzzIt", "FuzzIt/found"]
    );
}

#[test]
fn an_embedded_file_selects_the_tests_that_are_built_with_it() {
    let source = "package web\nimport \"embed\"\n//go:embed pages\nvar Pages embed.FS\n";
    let tests = r#"package app
import (_ "embed"; "testing"; "example.com/m/web")
//go:embed *.golden
var expected string
func TestPages(t *testing.T) { web.Pages.ReadDir(".") }
"#;
    let project = recorded(&[
        ("web/web.go", source),
        ("web/pages/index.html", "a"),
        ("app/app_test.go", tests),
        ("app/page.golden", "a"),
    ]);
    let by = |path| selected_by(&project, path, "a", "b");
    assert_eq!(by("web/pages/index.html"), ["TestPages"]);
    let tests = selected_by_new(&project, "web/pages/more/new.html", "a");
    assert_eq!(tests, ["TestPages"]);
    assert_eq!(by("app/page.golden"), ["TestPages"]);
}

#[test]
fn what_a_child_process_runs_or_reads_counts_for_its_test() {
    let tool = r#"package main
const greeting = "hello"
func main() { println(greeting, 1) }
"#;
    let tests = r#"package m
import ("os"; "os/exec"; "testing")
func run(t *testing.T, words ...string) {
	if err := exec.Command(words[0], words[1:]...).Run(); err != nil { t.Fatal(err) }
}
func TestTool(t *testing.T) { run(t, "go", "run", "./tool") }
func TestShell(t *testing.T) { run(t, "sh", "-c", "cat *.txt") }
func TestItself(t *testing.T) { run(t, os.Args[0], "-test.run=Child") }
func TestOther(t *testing.T) {}
"#;
    let child = "package m\nimport \"testing\"\nfunc TestChild(t *testing.T) { t.Log(1) }\n";
    let project = recorded(&[
        ("tool/main.go", tool),
        ("m_test.go", tests),
        ("child_test.go", child),
        ("in.txt", "a"),
    ]);
    let by = |path, old, new| selected_by(&project, path, old, new);
    assert_eq!(by("tool/main.go", "1", "2"), ["TestTool"]);
    assert_eq!(by("tool/main.go", "hello", "bye"), ["TestTool"]);
    assert_eq!(by("in.txt", "a", "b"), ["TestShell", "TestTool"]);
    assert_eq!(by("child_test.go", "1", "2"), ["TestChild", "TestItself"]);

    edit(&project, "tool/main.go", "1", "2");
    catches_up(&project);
}

#[test]
fn a_server_that_outlives_its_test_counts_for_the_whole_package() {
    let server = r#"package main
import "fmt"
func main() {
	var word string
	for _, err := fmt.Scanln(&word); err == nil; _, err = fmt.Scanln(&word) {
		fmt.Println(word + "!")
	}
}
"#;
    let tests = r#"package m
import ("fmt"; "io"; "os/exec"; "testing")
var server = exec.Command("go", "run", "./server")
var questions io.WriteCloser
var answers io.Reader
func ask() { var answer string; fmt.Fprintln(questions, "hello"); fmt.Fscanln(answers, &answer) }
func TestStarts(t *testing.T) {
	questions, _ = server.StdinPipe()
	answers, _ = server.StdoutPipe()
	server.Start()
	ask()
}
func TestAsks(t *testing.T) { ask(); questions.Close(); server.Wait() }
"#;
    let project = recorded(&[("server/main.go", server), ("m_test.go", tests)]);
    let tests = selected_by(&project, "server/main.go", "!", "?");
    assert_eq!(tests, ["TestAsks", "TestStarts"]);
}
