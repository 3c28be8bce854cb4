//! From a change to its APIs and their test cases.

use serde_json::json;

use super::*;
use crate::diff::{commit, git, initialised, replace};

const APP: &str = "\
from flask import Flask
from prices import Tax, total, LIMIT
app = Flask(__name__)

@app.post('/buy')
def buy():
    return str(total(3) + Tax().on(3))

@app.get('/limit')
def limit():
    return str(LIMIT)

@app.get('/ping')
def ping():
    return 'pong'
";

const PRICES: &str = "\
BASE = 10
LIMIT = BASE * 2

class Tax:
    rate = 1
    def on(self, price):
        return price * self.rate

def rounded(price):
    return round(price)

def total(count):
    # In cents.
    price = count * 100
    price += 1
    return rounded(price)
";

fn committed(files: &[(&str, &str)]) -> Project {
    let project = initialised(Project::with(files));
    commit(&project);
    project
}

fn app() -> Project {
    committed(&[("app.py", APP), ("prices.py", PRICES)])
}

#[test]
fn each_kind_of_edit_names_its_apis_and_no_other() {
    let project = app();
    let edits: [(&str, &str, &str, &[&str]); 10] = [
        ("prices.py", "round(price)", "int(price)", &["POST /buy"]),
        ("prices.py", "    price += 1\n", "", &["POST /buy"]),
        ("prices.py", "rate = 1", "rate = 2", &["POST /buy"]),
        ("prices.py", "BASE = 10", "BASE = 11", &["GET /limit"]),
        (
            "prices.py",
            "def rounded(price):\n    return round(price)\n",
            "",
            &["POST /buy"],
        ),
        ("prices.py", "# In cents.", "# Cents.", &[]),
        ("prices.py", "\n", "\r\n", &[]),
        ("app.py", "/ping", "/health", &["GET /health", "GET /ping"]),
        ("app.py", "from flask", "import os\nfrom flask", &[]),
        (
            "app.py",
            "prices import",
            "tariffs import",
            &["GET /limit", "POST /buy"],
        ),
    ];
    assert_edits(&project, &edits);
    git(&project, "rm -q prices.py");
    assert_eq!(affected_apis(&project, ""), ["GET /limit", "POST /buy"]);
}

/// Each is a file, a text in it, what takes its place, and the APIs that this touches.
#[track_caller]
fn assert_edits(project: &Project, edits: &[(&str, &str, &str, &[&str])]) {
    for &(path, old, new, apis) in edits {
        replace(project, path, old, new);
        assert_eq!(affected_apis(project, ""), apis, "{old:?} to {new:?}");
        git(project, "checkout -q .");
    }
}

#[test]
fn go_state_hooks_and_middleware_lead_to_their_routes() {
    let main = r#"package main
import ("github.com/gin-gonic/gin"; "example.com/jwt")
const (
	Small = iota
	Large
)
const secret = "s"
var rates = map[string]int{}
func init() {
	rates["a"] = 1
}
type money struct{}
func (money) MarshalJSON() ([]byte, error) { return nil, nil }
func (money) unused() int { return 5 }
func size(c *gin.Context) { c.JSON(200, Large) }
func rate(c *gin.Context) { c.JSON(200, rates) }
func price(c *gin.Context) { c.JSON(200, money{}) }
func main() {
	r := gin.New()
	r.GET("/size", size)
	r.GET("/rate", rate)
	auth := jwt.New(secret)
	paid := r.Group("/paid")
	paid.Use(auth)
	paid.GET("/price", price)
}
"#;
    let project = committed(&[GO_MODULE, ("main.go", main)]);
    let paid: &[&str] = &["GET /paid/price"];
    assert_edits(
        &project,
        &[
            (
                "main.go",
                "\tLarge\n",
                "\tMedium\n\tLarge\n",
                &["GET /size"],
            ),
            ("main.go", "] = 1", "] = 2", &["GET /rate"]),
            ("main.go", "return nil, nil", "return []byte{}, nil", paid),
            ("main.go", "\tpaid.Use(auth)\n", "", paid),
            ("main.go", "\"s\"", "\"t\"", paid),
            ("main.go", "\tr.GET(\"/size\", size)\n", "", &["GET /size"]),
            ("main.go", "return 5", "return 6", &[]),
        ],
    );
    replace(&project, "main.go", "return 5", "return 6");
    let loose = &project.json("affected")["functions_without_entry_point"];
    assert_eq!(loose, &json!(["main.go::money.unused"]));
}

#[test]
fn constants_of_scripts_are_followed_through_exports_and_aliases() {
    let app = "\
import express from 'express';
import { FEE as fee, Box } from './fees.js';
import other from './inner.js';
const config = require('./config.cjs');
const app = express();
app.get('/fee', () => fee);
app.get('/other', () => other);
app.get('/limit', () => config.limit);
app.get('/box', () => new Box().size);
";
    let project = committed(&[
        ("app.js", app),
        (
            "fees.js",
            "export const FEE = 9;\nexport class Box {\n  get size() { return 3; }\n}\n",
        ),
        ("inner.js", "const hidden = 44;\nexport default hidden;\n"),
        ("config.cjs", "module.exports = { limit: 5 };\n"),
    ]);
    assert_edits(
        &project,
        &[
            ("fees.js", "9", "8", &["GET /fee"]),
            ("fees.js", "3", "4", &["GET /box"]),
            ("inner.js", "44", "45", &["GET /other"]),
            ("config.cjs", "5", "6", &["GET /limit"]),
        ],
    );
}

#[test]
fn dependencies_settings_and_objects_from_a_database_lead_to_their_routes() {
    let app = "\
from typing import Annotated
from fastapi import Depends, FastAPI
import orm
class Settings:
    PAGE: int = 20
    TITLE: str = 'a'
settings = Settings()
class User(orm.Model):
    def check_password(self): return 1
def current(): return 2
Current = Annotated[User, Depends(current)]
app = FastAPI()
@app.get('/me')
def me(user: Current): return settings.TITLE
@app.post('/login')
def login(): return orm.first().check_password()
@app.get('/list')
def listing(): return settings.PAGE
";
    assert_edits(
        &committed(&[("app.py", app)]),
        &[
            ("app.py", "return 1", "return 3", &["POST /login"]),
            ("app.py", "return 2", "return 3", &["GET /me"]),
            ("app.py", "= 20", "= 30", &["GET /list"]),
        ],
    );
}

#[test]
fn a_removed_route_is_named_with_those_that_still_call_it() {
    let gateway = "require('express')().get('/go', () => fetch(`${process.env.APP}/ping`));\n";
    let project = committed(&[
        ("app.py", APP),
        ("prices.py", PRICES),
        ("web/main.js", gateway),
    ]);
    replace(
        &project,
        "app.py",
        "@app.get('/ping')\ndef ping():\n    return 'pong'\n",
        "",
    );
    let answer = project.json("affected");
    let apis = items(&answer["entry_points"]).map(|it| (text(&it["name"]), it["removed"] == true));
    assert_eq!(
        Vec::from_iter(apis),
        [("GET /go", false), ("GET /ping", true)]
    );
}

#[test]
fn a_change_to_middleware_touches_the_routes_behind_it() {
    let app = "\
const express = require('express');
const app = express();
const admin = express.Router();
function guard(request, response, next) { next(); }
admin.use(guard);
admin.get('/users', () => {});
app.get('/open', () => {});
app.use('/admin', admin);
";
    let project = committed(&[("app.js", app)]);
    replace(&project, "app.js", "next();", "next(1);");
    assert_eq!(affected_apis(&project, ""), ["GET /admin/users"]);
}

#[test]
fn a_change_to_a_message_touches_the_methods_that_carry_it() {
    let proto = "\
service Shop {
  rpc Buy(Order) returns (Empty);
  rpc Ping(Empty) returns (Empty);
}
message Order { Item item = 1; }
message Item {
  string sku = 1;
}
message Empty {}
";
    let server = "\
import shop_pb2_grpc
class Shop:
    def Buy(self): pass
    def Ping(self): pass
shop_pb2_grpc.add_ShopServicer_to_server(Shop(), None)
";
    let project = committed(&[("shop.proto", proto), ("server.py", server)]);
    replace(&project, "shop.proto", "string sku", "int64 sku");
    assert_eq!(affected_apis(&project, ""), ["Shop/Buy"]);
}

#[test]
fn tests_and_manual_cases_are_named_and_so_are_the_apis_without_any() {
    let project = app();
    let tests = "\
def test_buying(client): client.post('/buy')
def test_other(client): client.get('/ping')
";
    let cases = "\
[[case]]
name = 'Pay by card'
apis = ['post /buy/', 'GET /gone']
";
    project.write("test_app.py", tests);
    project.write("covlens.toml", cases);
    commit(&project);
    replace(&project, "prices.py", "round(price)", "int(price)");
    replace(&project, "prices.py", "BASE = 10", "BASE = 11");

    let answer = project.json("affected");
    let buy = &answer["entry_points"][0];
    assert_eq!(
        buy["chain"],
        json!(["app.py::buy", "prices.py::total", "prices.py::rounded"])
    );
    assert_eq!(
        buy["tests"],
        json!([{ "id": "test_app.py::test_buying", "project": null, "basis": "code" }])
    );
    assert_eq!(buy["cases"][0]["name"], "Pay by card");
    let untested = Vec::from_iter(items(&answer["untested_entry_points"]).map(|it| &it["name"]));
    assert_eq!(untested, ["GET /limit"]);
    let output = project
        .covlens("affected")
        .exits(0)
        .prints("manual case: Pay by card");
    output.says("`GET /gone`, which is no known API");
    assert!(affected_apis(&project, "--no-graph").is_empty());
}

#[test]
fn a_record_gives_the_tests_of_a_handler_and_the_coverage_around_a_change() {
    let project = app();
    // The test finds its handler by a name that no graph can follow.
    let tests = "\
import sys, unittest.mock
flask = sys.modules['flask'] = unittest.mock.Mock()
flask.Flask().post = flask.Flask().get = lambda path: lambda handler: handler
import app
def test_buying(): assert eval('app.buy()')
";
    project.write("test_app.py", tests);
    project.covlens("run").exits(0);
    replace(&project, "prices.py", "price += 1", "price += 2");
    replace(&project, "app.py", "str(total(3)", "str(total(4)");

    let answer = project.json("affected");
    let tests = &answer["entry_points"][0]["tests"];
    assert_eq!(
        tests,
        &json!([{ "id": "test_app.py::test_buying", "project": null, "basis": "record" }])
    );
    let total = &answer["functions"][1];
    assert_eq!(total["lines"], json!({ "covered": 2, "total": 3 }));
    assert_eq!(total["callers"][0]["id"], "app.py::buy");
    assert_eq!(
        total["callees"][0]["lines"],
        json!({ "covered": 1, "total": 1 })
    );
}

#[test]
fn a_cycle_and_a_very_deep_chain_are_followed_to_the_end() {
    const DEPTH: usize = 20_000;
    let links = (0..DEPTH).map(|it| format!("def f{it}(x): return f{}(x)\n", it + 1));
    let start = "from flask import Flask\nFlask('a').get('/deep')(f0)\n";
    let code = format!(
        "{}def f{DEPTH}(x): return f0(x) + 1\n{start}",
        String::from_iter(links)
    );
    let project = committed(&[("deep.py", &code)]);
    replace(&project, "deep.py", "+ 1", "+ 2");
    let answer = project.json("affected");
    assert_eq!(
        items(&answer["entry_points"][0]["chain"]).count(),
        DEPTH + 1
    );
}
