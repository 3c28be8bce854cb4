//! Call graphs that come from separate repositories.

use super::*;
use crate::graph::affected_apis;

const PRICING: &str = "\
from flask import Flask
app = Flask(__name__)
def rate(): return 1
@app.get('/prices/<sku>')
def price(sku): return rate()
";

const GATEWAY: &str = "\
const app = require('express')();
app.post('/buy', function buy(request) { fetch(`${process.env.PRICING}/prices/${request.sku}`); });
app.get('/ping', () => {});
";

const GATEWAY_TESTS: &str = "test('buys', () => fetch(url + '/buy', { method: 'POST' }));\n";

fn pushed(server: &Server, name: &str, files: &[(&str, &str)]) -> Project {
    let project = server.welcomes(initialised(Project::named(name, files)));
    commit(&project);
    let push = project.covlens(&format!("push --graph --project {name}"));
    push.exits(0)
        .says(&format!("/projects/{name}/graphs/main/apis.html"));
    project
}

on_both! {
    fn a_change_is_traced_into_the_projects_that_the_token_may_read(database) {
        let server = database.serve();
        let gateway = pushed(&server, "gateway", &[("app.js", GATEWAY), ("app.test.js", GATEWAY_TESTS)]);
        let mut pricing = pushed(&server, "pricing", &[("app.py", PRICING)]);
        server.admin("PUT /api/v1/projects/gateway/cases/Checkout", json!({ "apis": ["POST /buy"] }));
        server.admin("PUT /api/v1/projects/pricing/cases/Look", json!({ "apis": ["GET /prices/:id"] }));
        replace(&pricing, "app.py", "return 1", "return 2");

        let answer = pricing.json("affected --project pricing");
        let [buy, price] = [0, 1].map(|it| &answer["entry_points"][it]);
        assert_eq!(buy["chain"], json!(["gateway:app.js::buy", "app.py::price", "app.py::rate"]));
        assert_eq!(buy["tests"][0]["id"], "app.test.js::buys");
        assert_eq!(buy["cases"], json!([{ "name": "Checkout", "project": "gateway", "api": "POST /buy" }]));
        assert_eq!([&price["cases"][0]["name"], &price["cases"][1]["name"]], ["Look", "Checkout"]);
        let apis = "GET /projects/pricing/graphs/HEAD/apis.html";
        server.admin(apis, Value::Null).is(200, "POST /buy");

        // Another branch's graph does not take the place of the default one's.
        git(&gateway, "checkout -qb trial");
        replace(&gateway, "app.js", "/buy", "/order");
        gateway.covlens("push --graph --project gateway").exits(0);
        assert_eq!(affected_apis(&pricing, "--project pricing"), ["GET /prices/{sku}", "POST /buy"]);
        git(&pricing, "checkout -qb trial");
        assert_eq!(affected_apis(&pricing, "--project pricing"), ["GET /prices/{sku}", "POST /order"]);

        let token = server.token("pricing", "read");
        assert!(!server.call(&token, apis, Value::Null).is(200, "/prices/").text().contains("/buy"));
        pricing.env.insert("COVLENS_TOKEN", token);
        assert_eq!(affected_apis(&pricing, "--project pricing"), ["GET /prices/{sku}"]);
    }

    fn the_repositories_of_one_project_each_keep_their_graph(database) {
        let server = database.serve();
        let [_, pricing] = [("gateway", "app.js", GATEWAY), ("pricing", "app.py", PRICING)].map(|(name, path, text)| {
            let project = server.welcomes(initialised(Project::named(name, &[(path, text)])));
            commit(&project);
            project.covlens("push --graph --project shop").exits(0);
            project
        });
        replace(&pricing, "app.py", "return 1", "return 2");
        let answer = pricing.json("affected --project shop");
        assert_eq!(answer["entry_points"][0]["chain"][0], "shop/gateway:app.js::buy");
        assert_eq!(answer["entry_points"].as_array().unwrap().len(), 2);
        server.get("/projects/shop/graphs/main/apis.html").is(200, "GET /ping").is(200, "/prices/");
    }

    fn the_pages_follow_each_push_case_and_token(database) {
        let server = database.serve();
        let gateway = pushed(&server, "gateway", &[("app.js", GATEWAY)]);
        pushed(&server, "pricing", &[("app.py", PRICING)]);
        let (apis, token) = ("/projects/pricing/graphs/HEAD/apis.html", server.token("pricing", "read"));
        server.get(apis).is(200, "POST /buy");
        replace(&gateway, "app.js", "/buy", "/order");
        gateway.covlens("push --graph --project gateway").exits(0);
        server.get(apis).is(200, "POST /order");
        server.admin("PUT /api/v1/projects/pricing/cases/Astray", json!({ "apis": ["GET /nowhere"] }));
        server.get(apis).is(200, "Astray");
        let narrow = server.call(&token, &format!("GET {apis}"), Value::Null).is(200, "/prices/");
        assert!(!narrow.text().contains("/order"));
    }

    fn a_push_brings_the_graph_and_bad_input_changes_nothing(database) {
        let server = database.serve();
        run_and_push(&library(&server), "--project shop");
        let data = server.get("/projects/shop/graphs/main/data/calls.js").is(200, "lib.py");
        let source = data.text().split('"').find(|it| it.contains("/files/")).unwrap().to_owned();
        server.get(&source).is(200, "lib.py");

        let cases = "/api/v1/projects/shop/cases";
        server.call(ADMIN, "POST /api/v1/projects/shop/graphs", json!({})).is(400, "not a call graph");
        server.call(ADMIN, &format!("PUT {cases}/a"), json!({ "apis": [" "] })).is(400, "1 to 100");
        for name in ["Pay", "pay"] {
            server.admin(&format!("PUT {cases}/{name}"), json!({ "apis": ["GET /<b>"] }));
        }
        assert_eq!(server.get(cases).json()["cases"], json!([{ "name": "pay", "apis": ["GET /<b>"] }]));
        let page = server.get("/projects/shop/graphs/HEAD/cases.html").is(200, "pay");
        assert!(!page.text().contains("<b>"));
        server.admin(&format!("DELETE {cases}/PAY"), Value::Null);
        server.call(ADMIN, &format!("DELETE {cases}/pay"), Value::Null).is(404, "test case");
    }
}
