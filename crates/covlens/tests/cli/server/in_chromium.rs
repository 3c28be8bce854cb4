//! Hands a server to a script in `browser/`.

use super::*;
use crate::dashboard::in_chromium::{HOSTILE, run_in_chromium};

fn browse(server: &Server, script: &str) {
    let mut project = server.welcomes(Project::with(&[]));
    project
        .env
        .insert("COVLENS", crate::support::COVLENS.to_owned());
    run_in_chromium(&project, &format!("server/browser/{script}"));
}

on_both! {
    fn people_sign_in_and_take_a_requirement_to_its_gate(database) {
        let server = database.serve();
        super::requirements::two_projects(&server);
        browse(&server, "team.cjs");
    }

    fn hostile_names_stay_text_on_every_page(database) {
        let server = database.serve();
        let project = library(&server);
        let branch = HOSTILE.replace(' ', "_");
        let quoted = |text: &str| shlex::try_quote(text).unwrap().into_owned();
        let (name, branch_word) = (quoted(HOSTILE), quoted(&branch));
        git(&project, &format!("checkout -qb {branch_word}"));
        project.write(&format!("{HOSTILE}.py"), format!("def f():\n    return {}\n", json!(HOSTILE)));
        commit(&project);
        git(&project, "checkout -qb staging main");
        git(&project, &format!("merge -q --no-ff -m {name} {branch_word}"));
        run_and_push(&project, &format!("--project {name} --label {name}"));
        project.covlens(&format!("push --project {name} --label other")).exits(0);
        let links = json!([{ "project": HOSTILE, "branch": branch }]);
        let draft = json!({ "name": HOSTILE, "description": format!("</textarea>{HOSTILE}"), "links": links });
        server.admin("POST /api/v1/requirements", draft);
        server.admin("POST /api/v1/tokens", json!({ "name": HOSTILE, "role": "read" }));
        browse(&server, "hostile.cjs");
    }
}
