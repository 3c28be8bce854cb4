//! Who gets in.

use covlens_server::{Access, Route, routes};

use super::harness::Reply;
use super::*;

const PASSWORD: &str = "a long enough password";

/// With the names of things that exist in `shop`.
fn line_for(route: &Route) -> String {
    let values = [
        ("{project}", "shop"),
        ("{build}", "1"),
        ("{*page}", "index.html"),
        ("{requirement}", "hidden-plan"),
        ("{token}", "1"),
        ("{person}", "owner"),
        ("{lane}", "main"),
        ("{branch}", "main"),
        ("{case}", "checkout"),
        ("{address}", "1"),
        ("{name}", "site.css"),
    ];
    let line = format!("{} {}", route.method, route.path);
    let line = (values.iter()).fold(line, |line, (name, value)| line.replace(name, value));
    assert!(!line.contains('{'), "{line}");
    line
}

fn with_shop(server: &Server) {
    let project = app(server);
    import(&project, "", &[1]);
    project.covlens("push --project shop").exits(0);
    let service = server.welcomes(Project::with(&[("lib.py", ABCD)]));
    service
        .covlens("run --project shop --lane main -- python lib.py")
        .exits(0);
    require(server, "hidden-plan", &["shop main"]);
    server.admin("PUT /api/v1/people/owner", json!({ "password": PASSWORD }));
    server.admin(
        "PUT /api/v1/projects/shop/members/owner",
        json!({ "role": "admin" }),
    );
}

fn sign_in(server: &Server, form: &str) -> Reply {
    server.send("POST /sign-in", &[], form.as_bytes())
}

fn session(server: &Server, form: &str) -> String {
    let reply = sign_in(server, form).is(303, "");
    let (cookie, attributes) = reply.header("set-cookie").split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly") && attributes.contains("SameSite=Lax"));
    cookie.to_owned()
}

fn as_owner() -> String {
    format!("name=Owner&password={}", PASSWORD.replace(' ', "+"))
}

on_both! {
    fn every_route_refuses_no_token_a_wrong_one_and_another_projects(database) {
        let server = database.serve();
        with_shop(&server);
        let stranger = server.token("bank", "admin");
        let open = ["/healthz", "/openapi.json", "/assets/{name}", "/sign-in"];
        for route in routes().iter().filter(|it| !open.contains(&it.path)) {
            let line = line_for(route);
            let refusal = match (route.access, route.is_page(), route.method.as_str()) {
                (Access::Open, ..) => 404,
                (_, true, "GET") => 303,
                _ => 401,
            };
            assert_eq!(server.send(&line, &[], &[]).status, refusal, "{line}");
            assert_eq!(server.call("wrong", &line, Value::Null).status, refusal, "{line}");

            let reply = server.call(&stranger, &line, Value::Null);
            if line.contains("shop") || line.contains("hidden-plan") {
                assert_eq!(reply.status, 404, "{line}");
            } else if route.access == Access::ServerAdmin {
                assert_eq!(reply.status, 403, "{line}");
            }
            let text = reply.text();
            assert!(reply.status < 500 && !text.contains("shop") && !text.contains("hidden-plan"), "{line}");
        }
        server.send("GET /api/v1/anything", &[], &[]).is(401, "Bearer");
        server.send("PATCH /api/v1/projects", &[], &[]).is(401, "Bearer");
        for line in ["GET /api/v1/projects/bank/builds/1/record", "DELETE /api/v1/projects/bank/builds/1"] {
            server.call(&stranger, line, Value::Null).is(404, "no such build");
        }
        server.call(&stranger, "DELETE /api/v1/projects/bank/tokens/1", Value::Null).is(404, "");
        server.call(&stranger, "PUT /api/v1/projects/new", Value::Null).is(404, "");
        assert_eq!(server.builds("shop").len(), 2);
    }

    fn a_role_reaches_no_further_than_it_says(database) {
        let server = database.serve();
        with_shop(&server);
        let (reader, writer) = (server.token("shop", "read"), server.token("shop", "write"));
        for route in routes() {
            let line = line_for(&route);
            let status = |token: &str| server.call(token, &line, Value::Null).status;
            let is_about_shop = line.contains("shop") || line.contains("hidden-plan");
            let changes = route.method != "GET" && !line.ends_with("nearest-build");
            if is_about_shop && changes {
                assert_eq!(status(&reader), 403, "{line}");
            }
            match route.access {
                Access::Admin | Access::ServerAdmin => assert_eq!(status(&writer), 403, "{line}"),
                Access::Read if !changes => assert!([200, 400].contains(&status(&reader)), "{line}"),
                _ => {}
            }
        }
    }

    fn a_deployments_token_adds_hits_and_opens_no_other_route(database) {
        let server = database.serve();
        with_shop(&server);
        let token = database.ask("SELECT token FROM deployments").remove(0);
        for route in routes().iter().filter(|it| it.access != Access::Open) {
            let line = line_for(route);
            let report = json!({ "sent": 0, "slices": [] });
            let status = server.call(&token, &line, report).status;
            match route.access {
                Access::Agent => assert_eq!(status, 200),
                _ => assert!([303, 401].contains(&status), "{line}"),
            }
        }
        sign_in(&server, &format!("token={token}")).is(403, "wrong");
        server.call(ADMIN, "POST /api/v1/hits", Value::Null).is(401, "deployment");
    }

    fn a_project_cannot_learn_which_texts_another_has(database) {
        let server = database.serve();
        with_shop(&server);
        let hash = covlens_model::ContentHash::of(b"a();\nb();\nc();\nd();\n").to_string();
        let missing = |project: &str| {
            let line = format!("POST /api/v1/projects/{project}/sources/missing");
            server.admin(&line, json!({ "hashes": [hash] })).json()["hashes"].clone()
        };
        assert_eq!((missing("shop"), missing("bank")), (json!([]), json!([hash])));
    }

    fn a_revoked_token_ends_at_once_with_its_sessions_and_none_is_logged(database) {
        let server = database.serve();
        let token = server.token("shop", "read");
        let cookie = session(&server, &format!("token={token}"));
        let visit = || server.send("GET /projects/shop", &[("cookie", &cookie)], &[]).status;
        assert_eq!(visit(), 200);
        server.send("GET /api/v1/projects", &[("cookie", &cookie)], &[]).is(401, "");

        let listed = server.get("/api/v1/projects/shop/tokens");
        assert!(!listed.text().contains(&token));
        let id = &listed.json()["tokens"][0]["id"];
        server.admin(&format!("DELETE /api/v1/projects/shop/tokens/{id}"), Value::Null);
        server.call(&token, "GET /api/v1/projects", Value::Null).is(401, "revoked");
        assert_eq!(visit(), 303);
        let log = server.log();
        assert!(!log.contains(&token) && !log.contains(ADMIN), "{log}");
        let stored = database.ask("SELECT CAST(length(hash) AS TEXT) FROM tokens");
        assert_eq!(stored, ["32", "32"]);
    }

    fn a_new_admin_token_in_the_environment_ends_the_old_one(database) {
        drop(database.serve());
        let server = database.serve_with("another", &[]);
        server.call(ADMIN, "GET /api/v1/tokens", Value::Null).is(401, "");
        drop(server);
        let server = database.serve_with("", &[]);
        server.call("another", "GET /api/v1/tokens", Value::Null).is(200, "COVLENS_TOKEN");
    }

    fn no_form_is_taken_without_its_proof_or_from_another_site(database) {
        let server = database.serve();
        with_shop(&server);
        let cookie = session(&server, &format!("token={ADMIN}"));
        let proof_of = |cookie: &str| {
            let page = server.send("GET /account", &[("cookie", cookie)], &[]).text();
            format!("proof={:.64}", page.split_once("name=\"proof\" value=\"").unwrap().1)
        };
        let (proof, other_proof) = (proof_of(&cookie), proof_of(&session(&server, &as_owner())));
        let own = [("cookie", &*cookie)];
        for route in routes().iter().filter(|it| it.is_page() && it.method == "POST") {
            let line = line_for(route);
            for foreign in [("origin", "http://example.com"), ("sec-fetch-site", "same-site")] {
                server.send(&line, &[own[0], foreign], proof.as_bytes()).is(403, "another site");
            }
            for form in ["a=b", &other_proof].iter().filter(|_| route.path != "/sign-in") {
                server.send(&line, &own, form.as_bytes()).is(403, "expired");
            }
        }
        server.send("POST /sign-out", &own, proof.as_bytes()).is(303, "");
        server.send("GET /account", &own, &[]).is(303, "");
    }

    fn signing_in_leads_only_to_our_pages_and_cannot_be_guessed_at(database) {
        let server = database.serve();
        with_shop(&server);
        for (wanted, reached) in [("/account", "/account"), ("//example.com", "/"), ("/%5Cexample.com", "/")] {
            let reply = sign_in(&server, &format!("{}&next={wanted}", as_owner()));
            assert_eq!(reply.header("location"), reached);
        }
        let cookie = session(&server, &as_owner());
        server.admin("PUT /api/v1/people/owner", json!({ "password": "another long password" }));
        server.send("GET /", &[("cookie", &cookie)], &[]).is(303, "");
        sign_in(&server, &as_owner()).is(403, "is wrong");
        let mut guesses = (0..60).map(|_| sign_in(&server, &as_owner()).status);
        assert_eq!(guesses.find(|&it| it != 403), Some(429));
        assert!(database.ask("SELECT password_hash FROM people")[0].starts_with("$argon2id$"));
    }
}

#[test]
fn with_no_set_up_the_server_makes_its_database_and_a_first_token() {
    let (server, mut output) = Server::start("", &[]);
    let line = output.next().unwrap();
    let token = line.rsplit(' ').next().unwrap();
    server
        .call(token, "PUT /api/v1/projects/shop", Value::Null)
        .is(200, "shop");
    server
        .call("", "GET /api/v1/projects", Value::Null)
        .is(401, "");
}
