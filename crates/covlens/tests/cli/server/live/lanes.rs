//! Deployments that follow each other, and those that run side by side.

use super::*;

fn on_branch(project: &Project, branch: &str, function: char) {
    git(project, &format!("checkout -qb {branch} main"));
    replace(
        project,
        "lib.py",
        &format!("'{function}'"),
        &format!("'{function}!'"),
    );
    commit(project);
}

fn requirement_lines(server: &Server) -> Value {
    server.get("/api/v1/requirements/pay").json()["lines"].clone()
}

on_both! {
    fn a_new_commit_keeps_what_it_has_not_edited(database) {
        let server = database.serve();
        let project = python_service(&server);
        let mut old_instance = serving(&project, "");
        in_case(&server, "main", "all", || ["a", "b", "c"].iter().for_each(|it| old_instance.calls(it)));
        shows(&project, "", "lib.py", "abc");

        // `a` goes, `b` is edited, and the file is renamed.
        git(&project, "mv lib.py shop.py");
        project.write("shop.py", ABCD.replace("def a():\n    return 'a'\n", "").replace("'b'", "'b!'"));
        replace(&project, "service.py", "import sys, lib", "import sys, shop as lib");
        commit(&project);
        exercise(&project, "", &[]);
        assert_eq!(covered(&project, "", "lib.py"), None);
        assert_eq!(covered(&project, "", "shop.py").unwrap(), [1, 3, 4, 5]);
        assert_eq!(cases_at(&server, "main", "shop.py", 4), ["all"]);

        ["b", "d"].iter().for_each(|it| old_instance.calls(it));
        old_instance.ends();
        assert_eq!(covered(&project, "", "shop.py").unwrap(), [1, 3, 4, 5, 6]);
        exercise(&project, "", &["b"]);

        // Back to the first commit, and forward again.
        git(&project, "checkout -q HEAD^");
        exercise(&project, "--lane main --branch main", &[]);
        assert_eq!(called(&project, "", "lib.py").unwrap(), "abcd");
        git(&project, "checkout -q main");
        exercise(&project, "", &[]);
        assert_eq!(covered(&project, "", "shop.py").unwrap(), [1, 2, 3, 4, 5, 6]);
    }

    fn services_with_the_same_file_names_stay_apart(database) {
        let server = database.serve();
        let files = [("lib.py", ABCD), ("service.py", SERVICE)];
        let [orders, users] = ["orders", "users"].map(|it| server.welcomes(Project::named(it, &files)));
        exercise(&orders, "", &["a"]);
        exercise(&users, "", &["b"]);
        exercise(&users, "--service copy", &["c"]);
        let in_service = |name| called(&orders, "", &format!("{name}/lib.py")).unwrap();
        assert_eq!(["orders", "users", "copy"].map(in_service), ["a", "b", "c"]);
    }

    fn parts_of_one_repository_are_deployed_apart(database) {
        let server = database.serve();
        let project = python_service(&server);
        project.write("other/lib.py", ABCD);
        project.write("other/service.py", SERVICE);
        exercise(&project, "--source lib.py", &["a"]);
        let mut other = Service::run(&project, "--source other", "python other/service.py");
        other.calls("b");
        other.ends();
        assert_eq!(called(&project, "", "lib.py").unwrap(), "a");
        assert_eq!(called(&project, "", "other/lib.py").unwrap(), "b");
    }

    fn lanes_are_viewed_alone_or_merged(database) {
        let server = database.serve();
        let project = python_service(&server);
        on_branch(&project, "feature/pay", 'a');
        exercise(&project, "", &["a", "c"]);
        git(&project, "checkout -qb ship main");
        project.write("ship.py", "weight = 1\n");
        commit(&project);
        exercise(&project, "", &["b"]);

        assert_eq!(called(&project, "--lane feature/pay", "lib.py").unwrap(), "ac");
        assert_eq!(called(&project, "--lane ship", "lib.py").unwrap(), "b");
        let both = "--lane ship --lane feature/pay";
        assert_eq!(called(&project, both, "lib.py").unwrap(), "abc");
        assert_eq!(project.json(&format!("diff --project shop {both}"))["lines"], ratio(1, 2));
        project.covlens("diff --project shop --lane ship --fail-under 50").exits(1);
        project.covlens("report --project shop --lane other").exits(2).says("no such lane");

        on_branch(&project, "rival", 'b');
        exercise(&project, "", &["b"]);
        let gate = project.covlens("diff --project shop --lane rival --lane feature/pay --fail-under 1");
        gate.exits(2).says("lib.py");
    }

    fn a_requirement_counts_its_lanes_and_a_gate_on_a_branch_does_not(database) {
        let server = database.serve();
        let project = python_service(&server);
        project.write("test_lib.py", TESTS);
        commit(&project);
        on_branch(&project, "other", 'b');
        exercise(&project, "", &["c", "d"]);
        on_branch(&project, "pay", 'a');
        for function in ["'c'", "'d'"] {
            replace(&project, "lib.py", function, &format!("{function} * 1"));
        }
        commit(&project);
        require(&server, "pay", &["shop pay"]);
        exercise(&project, "", &["c"]);
        assert_eq!(requirement_lines(&server), ratio(1, 3));
        run_and_push(&project, "--project shop");
        assert_eq!(requirement_lines(&server), ratio(2, 3));
        assert_eq!(project.json("diff --project shop --branch pay")["lines"], ratio(1, 3));

        git(&project, "checkout -qb staging other");
        git(&project, "merge -q --no-ff --no-edit pay");
        exercise(&project, "", &["d"]);
        git(&project, "checkout -q pay");
        let answer = project.json("diff --requirement pay");
        assert_eq!(answer["files"][0]["covered_lines"], json!([2, 6, 8]), "{answer}");

        // CI is ahead of what is deployed.
        replace(&project, "lib.py", "'d' * 1", "'d' * 2");
        commit(&project);
        run_and_push(&project, "--project shop");
        assert_eq!(requirement_lines(&server), ratio(2, 3));
        assert!(server.get("/requirements").text().contains("2 of 3"));
        project.covlens("pull --project shop").exits(0);
        assert_eq!(project.lines("lib.py", "missed"), [6, 8]);
    }

    fn a_lane_with_a_part_of_a_branch_hides_none_of_the_rest(database) {
        let server = database.serve();
        let project = python_service(&server);
        project.write("test_lib.py", TESTS);
        project.write("api/covlens.toml", "");
        commit(&project);
        on_branch(&project, "pay", 'a');
        replace(&project, "lib.py", "'c'", "'c!'");
        commit(&project);
        run_and_push(&project, "--project shop");
        require(&server, "pay", &["shop pay"]);

        // Commits have their times in seconds.
        std::thread::sleep(Duration::from_millis(1100));
        project.write("api/main.py", "print()\n");
        commit(&project);
        project.covlens("-C api run --project shop -- python main.py").exits(0);
        assert_eq!(requirement_lines(&server), ratio(2, 3));

        // Its own lane has only the service that runs this.
        project.covlens("run --project shop --source api -- python api/main.py").exits(0);
        assert_eq!(requirement_lines(&server), ratio(2, 3));
        replace(&project, "lib.py", "'d'", "'d!'");
        commit(&project);
        project.covlens("run --project shop --source api -- python api/main.py").exits(0);
        project.covlens("diff --requirement pay --fail-under 1").exits(2).says("lib.py");

        replace(&project, "lib.py", "'d!'", "'d?'");
        exercise(&project, "", &[]);
        project.covlens("diff --requirement pay --fail-under 1").exits(2).says("not committed");
    }

    fn features_of_two_repositories_share_a_lane(database) {
        let server = database.serve();
        for (name, branch, calls) in [("web", "ship", "b"), ("api", "pay", "a")] {
            let project = initialised(Project::named(name, &[("lib.py", ABCD), ("service.py", SERVICE)]));
            commit(&project);
            let project = server.welcomes(project);
            on_branch(&project, branch, 'a');
            exercise(&project, "--lane staging", &[calls]);
        }
        let anywhere = server.welcomes(Project::with(&[]));
        assert_eq!(anywhere.json("diff --project shop --lane staging")["lines"], ratio(1, 2));
        for (branch, covered) in [("pay", 1), ("ship", 0)] {
            require(&server, branch, &[&format!("shop {branch}")]);
            assert_eq!(anywhere.json(&format!("diff --requirement {branch}"))["lines"], ratio(covered, 1));
        }
    }

    fn a_line_that_moves_to_another_function_and_a_deleted_file_keep_no_hits(database) {
        let server = database.serve();
        let project = python_service(&server);
        project.write("old.py", "limit = 1\n");
        exercise(&project, "", &["d"]);
        project.write("lib.py", ABCD.replace("def d():\n", "def d():\n    return 'x'\ndef e():\n"));
        std::fs::remove_file(project.root.join("old.py")).unwrap();
        exercise(&project, "--source lib.py --source service.py", &[]);
        assert_eq!(covered(&project, "", "lib.py").unwrap(), [1, 3, 5, 7, 9]);
        assert_eq!(covered(&project, "", "old.py"), None);
    }

    fn a_lane_starts_afresh_or_goes_with_its_texts_and_tokens(database) {
        let server = database.serve();
        let project = python_service(&server);
        exercise(&project, "", &["a"]);
        let covered_in_list = || server.builds("shop")[0]["totals"]["functions"].clone();
        comes_to(ratio(1, 4), covered_in_list);
        let mut service = serving(&project, "");
        server.admin("POST /api/v1/projects/shop/lanes/main/reset", Value::Null);
        service.calls("b");
        service.ends();
        assert_eq!(called(&project, "", "lib.py").unwrap(), "b");

        server.configure("shop", json!({ "keep_days": 1 }));
        assert_eq!(database.count("lanes"), 1);
        server.admin("DELETE /api/v1/projects/shop/lanes/main", Value::Null);
        assert_eq!(["deployments", "live_hits", "sources"].map(|it| database.count(it)), [0; 3]);
    }
}
