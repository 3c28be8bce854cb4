//! The pages of the languages.

use super::*;
use crate::cpan::{scripts, server, testers};

const MAKE: &str = "test:\n\t";

#[test]
fn go() {
    let main = "package main\n\nfunc one() int { return 1 }\n\nfunc main() { one() }\n";
    let test = "package main\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) { one() }\n";
    let make = format!("{MAKE}go test ./...\n");
    let project = crate::go::project(&[
        ("main.go", main),
        ("main_test.go", test),
        ("cmd/tool/main.go", main),
        ("Makefile", &make),
    ]);
    let edit = "covlens run; sed -i s/1/2/ main.go; go test -tags=integration $(";
    follow(
        "docs/go.md",
        &project,
        &[("go test -tags=integration $(", edit)],
    );
}

#[test]
fn rust() {
    let manifest = "[package]\nname = \"app\"\nedition = \"2024\"\n";
    let main = "fn one() -> u8 { 1 }\nfn main() { one(); }\n#[test]\nfn test_one() { one(); }\n";
    let make = format!("{MAKE}cargo test\n");
    let project = crate::rust::project(&[
        ("Cargo.toml", manifest),
        ("src/main.rs", main),
        ("Makefile", &make),
    ]);
    let edit = "covlens run; sed -i s/1/2/ src/main.rs; cargo test --workspace";
    follow(
        "docs/rust.md",
        &project,
        &[("cargo test --workspace", edit)],
    );
}

#[test]
fn perl() {
    let test = "use Test::More; use One; ok One::one(); done_testing;\n";
    let project = Project::with(&[
        (
            "lib/One.pm",
            "package One;\nour $VERSION = 3;\nsub one { 1 }\n3;\n",
        ),
        ("t/one.t", test),
        ("xt/one.t", test),
        ("bin/tool", "#!/usr/bin/perl\nprint qq{help\\n};\n"),
        (
            "Makefile.PL",
            "use ExtUtils::MakeMaker; WriteMakefile(NAME => 'One');\n",
        ),
        (
            "Build.PL",
            "use Module::Build; Module::Build->new(module_name => 'One')->create_build_script;\n",
        ),
    ]);
    project
        .plain("sh -c 'perl Makefile.PL && make && perl Build.PL'")
        .exits(0);
    let edit = "covlens run -- prove -l t; sed -i s/1/2/ lib/One.pm; covlens affected";
    follow("docs/perl.md", &project, &[("covlens affected", edit)]);
}

#[test]
fn cpan_testers() {
    let server = server::Server::with(&[testers::Run::graded("fail")]);
    let fillings = [("Foo-Bar", "Acme-Cart"), ("GUID", &*server::guid(0))];
    follow(
        "docs/cpan-testers.md",
        &scripts::with_cpanm(&server),
        &fillings,
    );
}

#[test]
fn actionscript() {
    let main = "package { public class Main { public function Main() { trace(1); } } }";
    let compiler = crate::actionscript::royale()
        .join("js/bin/asnodec")
        .display()
        .to_string();
    follow(
        "docs/actionscript.md",
        &Project::with(&[("src/Main.as", main)]),
        &[("asnodec", &compiler)],
    );
}

#[test]
fn smalltalk_and_spectra() {
    let project = crate::smalltalk::shop();
    crate::smalltalk::record(&project, "");
    follow(
        "docs/smalltalk.md",
        &project,
        &[("/tmp/mirror", "../mirror")],
    );
    follow("docs/spectrum.md", &project, &[]);
}
