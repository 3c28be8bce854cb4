//! Which distribution, and which release of it, is asked about.

use serde_json::json;

use super::cart;
use super::server::{Server, UPLOADS, upload};
use super::testers::Run;
use crate::support::Project;

const DECLARATIONS: [(&str, &str); 9] = [
    (
        "META.json",
        "{\n\"prereqs\": {\"name\": \"X\"},\n\"name\": \"Acme-Cart\"\n}\n",
    ),
    ("META.yml", "---\nx:\n  name: X\nname: 'Acme-Cart'\n"),
    (
        "dist.ini",
        "name    = Acme-Cart ; ours\n[Plugin]\nname = X\n",
    ),
    ("minil.toml", "name = \"Acme-Cart\"\n"),
    (
        "Makefile.PL",
        "# NAME => 'X',\nWriteMakefile(\n  \"NAME\" => q{Acme::Cart},\n);\n",
    ),
    (
        "Makefile.PL",
        "WriteMakefile(NAME => 'X', DISTNAME => 'Acme-Cart');\n",
    ),
    (
        "Makefile.PL",
        "use inc::Module::Install;\nname 'Acme-Cart';\n",
    ),
    (
        "Makefile.PL",
        "WriteMakefile(\n  NAME => 'Acme::Cart'\n);\n",
    ),
    (
        "Build.PL",
        "Module::Build->new(module_name => 'Acme::Cart');\n",
    ),
];

#[test]
fn each_kind_of_build_file_names_the_distribution_also_with_crlf_and_a_bom() {
    let server = Server::with(&[]);
    for (file, text) in DECLARATIONS {
        for text in [
            text.to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let project = Project::with(&[(file, &text)]).fetching_from(server.address);
            assert_eq!(project.json("cpan-testers")["dist"], "Acme-Cart", "{text}");
        }
    }
}

#[test]
fn a_name_that_is_computed_is_not_guessed() {
    let server = Server::with(&[]);
    for text in [
        "NAME => 'Acme' . $rest,",
        "NAME => \"Acme::$rest\",",
        "NAME => $name,",
    ] {
        let project = Project::with(&[("Makefile.PL", text)]).fetching_from(server.address);
        let output = project.covlens("cpan-testers").exits(2);
        output.says("can be read from Makefile.PL; set `dist`");
    }
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn the_command_line_goes_before_the_settings_and_those_before_the_build_files() {
    let (server, other) = (Server::with(&[]), Server::with(&[]));
    let project = Project::with(&[("dist.ini", "name = Other\n")]).fetching_from(server.address);
    let api = format!("http://{}/v3/", other.address);
    project.json(&format!("cpan-testers Acme::Cart --api {api}"));
    assert_eq!(server.take_requests(), [""; 0]);

    let settings = format!("[cpan_testers]\napi = '{api}'\ndist = 'Acme-Cart'\n");
    project.write("covlens.toml", settings);
    assert_eq!(project.json("cpan-testers")["dist"], "Acme-Cart");
}

#[test]
fn what_is_no_name_version_or_address_is_refused() {
    let server = Server::with(&[]);
    let refuses = |arguments: &str| cart(&server).covlens(arguments).exits(2);
    refuses("cpan-testers ../x").says("such as Foo-Bar");
    refuses("cpan-testers --release 1/..").says("such as 1.23");
    refuses("cpan-testers --api v3").says("http:// or https://");
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn the_latest_release_is_the_highest_stable_one_unless_the_project_is_at_a_trial() {
    let server = Server::with(&[]);
    let made_up = json!({ "version": "99", "author": "", "filename": "" });
    let uploads = [
        upload("1.9", 1),
        upload("1.10", 2),
        upload("2.0_01", 3),
        made_up,
    ];
    server.reply(UPLOADS, 200, json!(uploads));
    let project = cart(&server);
    let output = project.covlens("cpan-testers").prints("Acme-Cart 1.9:");
    output.says("2.0_01 was uploaded later");
    assert_eq!(
        project.json("cpan-testers --release 1.10")["version"],
        "1.10"
    );

    project.write("lib/Acme/Cart.pm", "our $VERSION = '2.0_01';\n");
    assert_eq!(project.json("cpan-testers")["version"], "2.0_01");
}

#[test]
fn what_the_service_does_not_know_is_an_error_and_no_clean_bill() {
    let server = Server::with(&[Run::graded("fail")]);
    let project = cart(&server);
    let fails = |arguments: &str| project.covlens(arguments).exits(2);
    fails("cpan-testers Acme-Kart").says("knows no distribution Acme-Kart");
    fails("cpan-testers --release 7").says("knows no release Acme-Cart 7");

    server.reply(UPLOADS, 404, "");
    project.write("lib/Acme/Cart.pm", "our $VERSION = '1.11';\n");
    fails("cpan-testers").says("knows no release Acme-Cart 1.11");
    project.write("lib/Acme/Cart.pm", "our $VERSION = '1.10';\n");
    let output = project.covlens("cpan-testers").prints("1 FAIL");
    output.says("the project's own version");
}
