use super::*;

const GATE: &str = "diff --requirement checkout --fail-under";

/// The branch `pay` has one of two changed lines covered in `shop`, and one of one in `bank`.
pub fn two_projects(server: &Server) -> (Project, Project) {
    let [shop, bank] = ["shop", "bank"].map(|name| {
        let project = library(server);
        run_and_push(&project, &format!("--project {name}"));
        git(&project, "checkout -qb pay");
        replace(
            &project,
            "lib.py",
            "return 'a'",
            &format!("return '{name} secret'"),
        );
        if name == "shop" {
            replace(&project, "lib.py", "return 'c'", "return 'C'");
        }
        commit(&project);
        run_and_push(&project, &format!("--project {name}"));
        project
    });
    (shop, bank)
}

on_both! {
    fn the_gate_judges_all_branches_together(database) {
        let server = database.serve();
        let (shop, _bank) = two_projects(&server);
        require(&server, "Checkout", &["shop pay", "bank pay"]);
        let answer = shop.json("diff --requirement checkout");
        assert_eq!(answer["lines"], ratio(2, 3));
        assert_eq!(answer["files"][0]["missed_lines"], json!([6]));
        assert_eq!(answer["files"][1]["project"], "bank");
        let untested = json!([{ "path": "lib.py", "line": 5, "name": "c", "project": "shop" }]);
        assert_eq!(answer["untested_functions"], untested);
        shop.covlens(&format!("{GATE} 66")).exits(0).prints("Never called: c at lib.py:5");
        shop.covlens(&format!("{GATE} 67 --format markdown")).exits(1).prints("**Failed:**");
        let report = shop.json("report --requirement checkout --project bank");
        assert_eq!(report["branch"], "pay");

        server.configure("shop", json!({ "changed": 60 }));
        shop.covlens(&format!("{GATE} 66")).exits(1).says("in shop (pay)");
    }

    fn a_branch_without_a_build_or_a_project_stops_the_gate(database) {
        let server = database.serve();
        let (shop, bank) = two_projects(&server);
        require(&server, "checkout", &["shop pay", "bank typo"]);
        shop.covlens(&format!("{GATE} 1")).exits(2).says("no build has the branch");
        assert_eq!(shop.json("diff --requirement checkout")["complete"], false);
        let mended = requirement("checkout", &["shop pay", "bank pay"]);
        server.admin("PUT /api/v1/requirements/checkout", mended);
        shop.covlens(&format!("{GATE} 1")).exits(0);

        git(&bank, "branch --force main pay");
        run_and_push(&bank, "--project bank");
        shop.covlens(&format!("{GATE} 1")).exits(2).says("no commit that `main` lacks");
        server.admin("DELETE /api/v1/projects/bank", Value::Null);
        shop.covlens(&format!("{GATE} 1")).exits(2).says("deleted");
        shop.covlens("diff --requirement other").exits(2).says("no such requirement");
    }

    fn the_gate_refuses_a_build_that_cannot_be_trusted(database) {
        let server = database.serve();
        let project = library(&server);
        git(&project, "checkout -qb pay");
        git(&project, "commit -q --allow-empty -m begin");
        let refuses = |branch: &str, flags: &str, cause: &str| {
            project.covlens(&format!("push --project shop --branch {branch} {flags}")).exits(0);
            require(&server, branch, &[&format!("shop {branch}")]);
            project.covlens(&format!("diff --requirement {branch} --fail-under 0")).exits(2).says(cause);
        };
        project.covlens("run").exits(0);
        project.covlens("push --project shop --branch bases --label one --base HEAD").exits(0);
        refuses("bases", "--label other", "different bases");
        replace(&project, "lib.py", "return 'a'", "return 'A'");
        refuses("stale", "", "stale");
        project.covlens("run --append -- python -m pytest -k test_b").exits(0);
        refuses("owing", "", "have not run since");
        project.write("broken.py", "def (\n");
        project.covlens("run").exits(0);
        refuses("broken", "", "broken.py is not measured");
        project.write("test_broken.py", "def (\n");
        project.covlens("run").exits(2);
        refuses("cut", "", "incomplete");
    }

    fn of_another_project_a_requirement_shows_only_its_figure(database) {
        let server = database.serve();
        let (mut shop, _bank) = two_projects(&server);
        require(&server, "checkout", &["shop pay", "bank pay"]);
        let token = server.token("shop", "write");
        shop.env.insert("COVLENS_TOKEN", token.clone());
        assert_eq!(shop.json("diff --requirement checkout")["lines"], ratio(2, 3));
        let shown = shop.covlens(&format!("{GATE} 66")).exits(0).prints("shop secret");
        assert!(!shown.stdout.contains("bank"), "{}", shown.stdout);
        for path in ["/requirements", "/requirements/checkout"] {
            for line in [format!("GET {path}"), format!("GET /api/v1{path}")] {
                let reply = server.call(&token, &line, Value::Null).is(200, "checkout");
                assert!(!reply.text().contains("bank"), "{line}");
            }
        }

        let create = |links| {
            server.call(&token, "POST /api/v1/requirements", requirement("own", links))
        };
        create(&["shop pay", "bank pay"]).is(403, "no project `bank`");
        create(&[]).is(400, "from 1 to");
        create(&["shop pay"]).is(204, "");
        create(&["shop pay"]).is(409, "has this name");
        let removal = "DELETE /api/v1/requirements/checkout";
        server.call(&token, removal, Value::Null).is(403, "all its projects");
    }
}
