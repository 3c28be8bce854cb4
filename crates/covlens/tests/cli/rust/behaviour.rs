use std::fs;

use super::{ABCD, MANIFEST, project, runs_the_same, skipped, skips_nothing, with_rust};
use crate::support::{Project, repository};

#[test]
fn trap_programs_print_the_same_with_and_without_probes() {
    let traps = fs::read_dir(repository().join("crates/covlens/tests/traps/rust")).unwrap();
    let traps: Vec<_> = traps.map(|entry| entry.unwrap().path()).collect();
    assert!(!traps.is_empty());
    for trap in traps {
        let project = project(&[("src/main.rs", &fs::read_to_string(&trap).unwrap())]);
        for flags in ["", "--paths"] {
            runs_the_same(&project, flags, "cargo run --quiet").exits(0);
            let mut skipped = skipped(&project);
            skipped.retain(|it| !it.contains("the paths of"));
            assert_eq!(skipped, [""; 0], "{trap:?} {flags}");
            assert!(
                !project.lines("src/main.rs", "covered").is_empty(),
                "{trap:?}"
            );
        }
    }
}

#[test]
fn temporaries_of_earlier_editions_are_dropped_at_the_same_time() {
    let trap = repository().join("crates/covlens/tests/traps/rust/temporaries_drop_order.rs");
    let source = fs::read_to_string(trap).unwrap();
    let source = source.replace("{both:?}\"", "{:?}\", both");
    let project = with_rust(Project::with(&[("main.rs", &source)]));
    for edition in ["2015", "2021"] {
        let command = format!("sh -c 'rustc --edition {edition} main.rs -o app && ./app'");
        runs_the_same(&project, "--paths", &command).exits(0);
        assert!(project.lines("main.rs", "covered").contains(&17));
    }
}

#[test]
fn warnings_and_errors_read_as_before() {
    let project = project(&[("src/main.rs", "fn main() { if true { let spare = 1; } }\n")]);
    runs_the_same(&project, "", "cargo run --quiet").says("unused variable");
    project.write(
        "src/main.rs",
        "#![deny(warnings)]\nfn main() { if true { let spare = 1; } }\n",
    );
    runs_the_same(&project, "", "cargo run --quiet").exits(101);
    project.write("src/main.rs", "fn main() { if true && missing() {} }\n");
    runs_the_same(&project, "", "cargo run --quiet").says("failed to build");
    assert!(!super::is_complete(&project));
}

#[test]
fn odd_folders_byte_order_marks_and_carriage_returns_move_no_line() {
    let source = "\u{feff}fn main() {\r\n    let text = \"a\\\r\n  b\";\r\n    // é\r\n    \
                  println!(\"{text} {} {}\", line!(), file!());\r\n}";
    let project = with_rust(Project::named(
        "a b'é",
        &[MANIFEST, ("src/main.rs", source)],
    ));
    runs_the_same(&project, "", "cargo run --quiet").prints("ab 5 src/main.rs");
    assert_eq!(project.lines("src/main.rs", "covered"), [2, 5]);
    let again = project.covlens("run -- cargo run").exits(0);
    assert!(!again.stderr.contains("Compiling"), "{}", again.stderr);
}

#[test]
fn a_crate_without_the_standard_library_and_an_allocator_can_be_measured() {
    let library = format!("#![no_std]\n#![forbid(unsafe_code)]\n#![deny(warnings)]\n{ABCD}");
    let main = "\
use std::alloc::{GlobalAlloc, Layout, System};
struct Own;
unsafe impl GlobalAlloc for Own {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 { unsafe { System.alloc(layout) } }
    unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { unsafe { System.dealloc(at, layout) } }
}
#[global_allocator]
static OWN: Own = Own;
fn main() { println!(\"{:?}\", vec![m::b()]); }
";
    let project = project(&[("src/lib.rs", &library), ("src/main.rs", main)]);
    runs_the_same(&project, "", "cargo run --quiet").prints("[2]");
    assert_eq!(project.lines("src/lib.rs", "covered"), [5]);
    assert_eq!(project.lines("src/main.rs", "covered"), [4, 5, 9]);
    skips_nothing(&project);
}

#[test]
fn a_source_that_is_taken_in_as_text_has_no_probes() {
    let main =
        "mod shown;\nfn main() { shown::a(); print!(\"{}\", include_str!(\"shown.rs\")); }\n";
    let project = project(&[("src/main.rs", main), ("src/shown.rs", "pub fn a() {}\n")]);
    runs_the_same(&project, "", "cargo run --quiet").exits(0);
    assert!(skipped(&project)[0].starts_with("src/shown.rs: `include_str!`"));
    assert_eq!(project.lines("src/main.rs", "covered"), [2]);
}

#[test]
fn a_file_that_compiles_only_without_probes_is_listed_on_every_run() {
    let clashing = "mod covlens_runtime {}\npub fn a() -> u8 { 1 }\n";
    let main = "mod clash;\nfn main() { println!(\"{}\", clash::a()); }\n";
    let project = project(&[("src/main.rs", main), ("src/clash.rs", clashing)]);
    for _ in 0..2 {
        runs_the_same(&project, "", "cargo run --quiet").prints("1");
        assert!(skipped(&project)[0].starts_with("src/clash.rs: it compiles only without probes"));
        assert_eq!(project.lines("src/main.rs", "covered"), [2]);
    }
}
