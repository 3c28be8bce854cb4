//! `push` and `pull`, and questions put to the server.

use super::*;

fn cloned(server: &Server, origin: &Project, flags: &str) -> Project {
    let mut clone = server.welcomes(Project::with(&[]));
    clone.env = origin.env.clone();
    git(
        &clone,
        &format!("clone -q {flags} file://{} .", origin.root.display()),
    );
    clone
}

on_both! {
    fn the_server_answers_as_the_record_does_without_the_repository(database) {
        let server = database.serve();
        let project = library(&server);
        run_and_push(&project, "--project shop");
        git(&project, "checkout -qb topic");
        replace(&project, "lib.py", "return 'a'", "return 'A'");
        replace(&project, "lib.py", "return 'c'", "return 'C'");
        replace(&project, "test_lib.py", "lib.b()", "lib");
        project.covlens("run").exits(0);
        commit(&project);
        project.covlens("push --project Shop").exits(0).says("new build");

        let elsewhere = server.welcomes(Project::with(&[]));
        for question in ["report", "report lib.py", "report --format lcov", "diff"] {
            let remote = elsewhere.covlens(&format!("{question} --project shop")).exits(0);
            assert_eq!(remote.stdout, project.covlens(question).stdout);
        }
        let diff = elsewhere.json("diff --project shop --branch topic");
        assert_eq!(diff["commit"], git(&project, "rev-parse HEAD"));
        assert_eq!(diff["lines"], ratio(1, 2));
        assert_eq!(diff["files"][0]["lost_lines"], json!([4]));
        elsewhere.covlens("diff --project shop --fail-under 51").exits(1);
        elsewhere.covlens("diff --project shop --fail-under 50").exits(0);

        let main = git(&project, "rev-parse --short main");
        for choice in ["--branch main", &format!("--commit {main}")] {
            let report = elsewhere.json(&format!("report --project shop {choice}"));
            assert_eq!(report["totals"]["lines"], ratio(6, 8));
        }
        elsewhere.covlens("report --project shop --branch gone").exits(2).says("no build");
        assert!(!elsewhere.root.join(".covlens").exists());
    }

    fn a_push_that_creates_its_project_says_so(database) {
        let server = database.serve();
        let project = library(&server);
        run_and_push(&project, "--project shop");
        let again = project.covlens("push --project Shop").exits(0);
        assert!(!again.stderr.contains("created the project"));
        project.covlens("push --project shöp").exits(0).says("created the project `shöp`");
    }

    fn a_fresh_clone_pulls_a_base_for_affected_and_diff(database) {
        let server = database.serve();
        let project = library(&server);
        project.covlens("pull --project shop").exits(2).says("no such project");
        run_and_push(&project, "--project shop");
        git(&project, "checkout -qb topic");
        replace(&project, "test_lib.py", "lib.b()", "lib");
        commit(&project);
        run_and_push(&project, "--project shop");
        let pushed = git(&project, "rev-parse --short HEAD");
        replace(&project, "lib.py", "return 'a'", "return 'A'");
        commit(&project);

        let clone = cloned(&server, &project, "");
        clone.covlens("pull --project shop").exits(0).says(&pushed);
        assert_eq!(crate::affected::selected(&clone), ["test_a"]);
        clone.covlens("affected --run").exits(0);
        assert_eq!(clone.json("diff")["files"][0]["lost_lines"], json!([4]));
        clone.covlens("pull --project shop --commit main").exits(0).says("on main");

        let shallow = cloned(&server, &project, "--depth 1");
        shallow.covlens("pull --project shop").exits(0).says(&pushed);
        git(&project, "checkout -q --orphan unrelated");
        commit(&project);
        project.covlens("pull --project shop").exits(2).says("no build");
    }

    fn labels_of_one_commit_make_one_build(database) {
        let server = database.serve();
        let project = app(&server);
        let push = |label: &str, reached: &[u32], outcome: &str| {
            import(&project, &format!("--label {label}"), reached);
            project.covlens("push --project app").exits(0).says(outcome);
        };
        push("ios", &[1], "new build");
        push("android", &[1, 2], "added to the build");
        push("ios", &[3], "replaced");
        project.covlens("push --project app").exits(0).says("already");

        let [build] = &server.builds("app")[..] else { panic!("not one build") };
        assert_eq!(build["labels"], json!(["android", "ios"]));
        assert_eq!(build["totals"]["lines"], ratio(3, 4));
        let ios = project.json("report --project app --label ios");
        assert_eq!(ios["files"][0]["covered_lines"], json!([3]));
        project.covlens("report --project app --label web").exits(2).says("no label");
        let page = build["page"].as_str().unwrap().replace("index", "platforms");
        server.get(&page).is(200, "Missed on ios, reached elsewhere").is(200, ">1-2<");
    }

    fn each_job_pulls_and_pushes_its_own_label(database) {
        let server = database.serve();
        let project = app(&server);
        for (label, line) in [("linux", 1), ("mac", 2)] {
            import(&project, "", &[line]);
            project.covlens(&format!("push --project app --label {label}")).exits(0);
        }
        git(&project, "checkout -qb topic");
        git(&project, "commit -q --allow-empty -m topic");
        project.covlens("pull --project app").exits(0).says("joins linux, mac");
        project.covlens("push --project app --label linux").exits(0);
        assert_eq!(server.builds("app")[0]["labels"], json!(["linux"]));
        project.covlens("pull --project app --label mac").exits(0).says("on main");
        assert_eq!(project.lines("app.c", "covered"), [2]);
        project.covlens("push --project app --label mac").exits(0).says("added");
        project.covlens("pull --project app --label web").exits(2).says("label `web`");
    }

    fn an_upload_that_was_replaced_can_be_pushed_again(database) {
        let server = database.serve();
        let project = app(&server);
        import(&project, "", &[1]);
        for (flags, outcome) in [("", "new build"), ("--base HEAD", "replaced"), ("", "replaced")] {
            project.covlens(&format!("push --project app {flags}")).exits(0).says(outcome);
        }
        assert_eq!(server.builds("app")[0]["changed"], ratio(1, 4));
    }

    fn a_pull_request_from_a_forks_main_is_no_build_of_main(database) {
        let server = database.serve();
        let mut project = app(&server);
        git(&project, "checkout -q --detach");
        project.env.extend(["GITHUB_HEAD_REF", "GITHUB_BASE_REF"].map(|it| (it, "main".to_owned())));
        import(&project, "", &[1]);
        project.covlens("push --project app").exits(0);
        assert_eq!(server.builds("app")[0]["branch"], "pull/main");
    }

    fn verdicts_on_mutants_come_along_and_are_reused(database) {
        let server = database.serve();
        let project = library(&server);
        let score = project.json("mutate")["score"].clone();
        project.covlens("push --project shop").exits(0);
        assert_eq!(server.builds("shop")[0]["mutation"], score);
        let clone = cloned(&server, &project, "");
        clone.covlens("pull --project shop").exits(0);
        assert!(clone.json("mutate")["reused"].as_u64().unwrap() > 0);
    }

    fn a_slow_job_of_an_older_commit_does_not_become_the_branchs_newest(database) {
        let server = database.serve();
        let mut project = app(&server);
        for date in ["2020-01-01T00:00:00Z", "2020-01-02T00:00:00Z"] {
            project.env.insert("GIT_COMMITTER_DATE", date.to_owned());
            git(&project, "commit -q --allow-empty -m later");
        }
        import(&project, "", &[1, 2]);
        project.covlens("push --project app").exits(0);
        git(&project, "checkout -q --detach HEAD^");
        project.env.insert("GITHUB_REF", "refs/heads/main".to_owned());
        import(&project, "", &[1]);
        project.covlens("push --project app").exits(0);

        let newest = project.json("report --project app");
        assert_eq!((&newest["branch"], &newest["totals"]["lines"]), (&json!("main"), &ratio(1, 4)));
        let of_main = project.json("report --project app --branch main");
        assert_eq!(of_main["totals"]["lines"], ratio(2, 4));
        let head = || server.get("/api/v1/projects/app/branches").json()["builds"][0]["id"].clone();
        assert_eq!(head(), 1);
        server.admin("DELETE /api/v1/projects/app/builds/1", Value::Null);
        assert_eq!(head(), 2);
    }

    fn a_stale_or_edited_build_says_so_and_spares_the_clean_one(database) {
        let server = database.serve();
        let project = library(&server);
        project.plain("touch -d 2001-01-01 lib.py").exits(0);
        run_and_push(&project, "--project shop");
        assert_eq!(server.builds("shop")[0]["has_edits"], false);
        replace(&project, "lib.py", "return 'a'", "return 'A'");
        project.covlens("push --project shop").exits(0).says("no changed lines");
        assert_eq!(project.json("report --project shop")["stale"], true);
        project.covlens("report --project shop --fail-under 1").exits(2).says("stale");
        project.covlens("diff --project shop").exits(2).says("not known");

        run_and_push(&project, "--project shop");
        project.covlens("diff --project shop").exits(0).says("not committed");
        let of_commit = project.covlens("report lib.py --project shop --commit HEAD");
        assert_eq!(of_commit.exits(0).prints("return 'a'").stderr, "");
    }
}

#[test]
fn what_is_missing_for_a_call_is_named() {
    let mut project = Project::with(&[]);
    project.covlens("push").exits(2).says("--server");
    project
        .covlens("diff --requirement x")
        .exits(2)
        .says("--server");
    let (server, _) = Server::start(ADMIN, &[]);
    let pull = format!("pull --server {}", server.url);
    project.covlens(&pull).exits(2).says("COVLENS_TOKEN");
    project.env.insert("COVLENS_TOKEN", "wrong\r\n".to_owned());
    project.covlens(&pull).exits(2).says("--project");
    let pull = format!("{pull} --project shop");
    project.covlens(&pull).exits(2).says("wrong or revoked");
    drop(server);
    project
        .covlens(&pull)
        .exits(2)
        .says("cannot reach the server");
}
