//! Thresholds, ignore rules, retention and the badge.

use super::*;

on_both! {
    fn ignore_rules_and_thresholds_hold_for_builds_that_are_stored_already(database) {
        let server = database.serve();
        let project = library(&server);
        git(&project, "checkout -qb topic");
        project.write("old/unused.py", "x = 1\ny = 2\n");
        commit(&project);
        run_and_push(&project, "--project shop");
        server.configure("shop", json!({ "total": 75, "changed": 50 }));
        project.covlens("report --project shop").exits(1).says("60.0% of the lines");
        project.covlens("diff --project shop").exits(1).says("0.0% of the changed");

        server.configure("shop", json!({ "total": 75, "changed": 50, "ignore": ["old/"] }));
        project.covlens("report --project shop").exits(0);
        assert_eq!(project.json("diff --project shop")["files"], json!([]));
        assert_eq!(server.builds("shop")[0]["totals"]["lines"], ratio(6, 8));
        project.covlens("pull --project shop").exits(0);
        assert_eq!(project.paths(), ["lib.py", "old/unused.py"]);

        for wrong in [json!({ "total": 101 }), json!({ "ignore": ["{a"] }), json!({ "totl": 1 })] {
            server.call(ADMIN, "PUT /api/v1/projects/shop/settings", wrong).is(400, "error");
        }
    }

    fn the_badge_is_private_until_it_is_made_public(database) {
        let server = database.serve();
        let project = app(&server);
        import(&project, "", &[1, 2, 3]);
        project.covlens("push --project app").exits(0);
        let badge = |query| server.send(&format!("GET /projects/app/badge.svg{query}"), &[], &[]);
        badge("").is(404, "no such project");
        server.configure("app", json!({ "public_badge": true }));
        let reply = badge("").is(200, ">75.0%<");
        assert_eq!(reply.header("content-type"), "image/svg+xml");
        assert_eq!(reply.header("cross-origin-resource-policy"), "cross-origin");
        badge("?branch=other").is(200, ">unknown<");
    }

    fn retention_spares_the_main_branchs_newest_and_what_requirements_need(database) {
        let server = database.serve();
        let project = library(&server);
        for (number, branch) in ["main", "main", "needed", "forgotten"].into_iter().enumerate() {
            git(&project, &format!("checkout -qB {branch} main"));
            project.write("version.py", format!("version = {number}\n"));
            commit(&project);
            run_and_push(&project, "--project shop");
        }
        require(&server, "open", &["shop needed"]);
        server.configure("shop", json!({ "keep_days": 30 }));
        assert_eq!(server.builds("shop").len(), 4);
        let texts = database.count("sources");

        drop(server);
        database.ask("UPDATE builds SET uploaded_at = uploaded_at - 31 * 86400");
        let server = database.serve();
        crate::support::wait_until("two are removed", || server.builds("shop").len() == 2);
        // The last version goes, and the empty text before the first. That is still an old side.
        assert_eq!(database.count("sources"), texts - 2);
        let project = server.welcomes(project);
        for branch in ["main", "needed"] {
            project.covlens(&format!("diff --project shop --branch {branch}")).exits(0);
        }
    }
}
