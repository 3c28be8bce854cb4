//! Calls from one service to another.

use super::*;

const STOCK: &str = "\
from flask import Flask
app = Flask(__name__)
@app.get('/stock/<sku>')
def level(sku): pass
@app.post('/stock/<sku>')
def reserve(sku): pass
";

#[test]
fn requests_of_each_language_find_their_route_or_are_listed() {
    let go = r#"package main
import ("fmt"; "net/http"; "os")
func inGo(sku string) {
	address := fmt.Sprintf("%s/stock/%s", os.Getenv("STOCK_URL"), sku)
	request, _ := http.NewRequest(http.MethodPost, address, nil)
	http.DefaultClient.Do(request)
}
"#;
    let script = "\
import axios from 'axios';
const client = axios.create({ baseURL: 'http://stock:8000/stock' });
export const byAxios = (sku) => client.get(`/${sku}`);
const send = (path, options) => fetch(process.env.BASE + path, options);
export const byHelper = (sku) => send('/stock/' + sku, { method: 'POST' });
";
    let python = "\
import requests
def in_python(sku): requests.get(f'http://stock/stock/{sku}?full=1')
def outside(): requests.get('https://example.com/stock/1')
def unknown(): requests.delete('http://stock/stock/1')
def dark(address): requests.get(address)
";
    let project = Project::with(&[
        GO_MODULE,
        ("stock/app.py", STOCK),
        ("stock/requirements.txt", ""),
        ("main.go", go),
        ("web/api.js", script),
        ("jobs/job.py", python),
    ]);
    assert_calls(
        &project,
        &[
            "inGo -> reserve",
            "byAxios -> level",
            "byHelper -> send",
            "byHelper -> reserve",
            "in_python -> level",
        ],
    );
    let graph = project.json("graph");
    let unresolved = BTreeSet::from_iter(items(&graph["unresolved"]).map(|it| short(&it["from"])));
    assert_eq!(unresolved, ["dark", "outside", "unknown"].into());
    assert_eq!(graph["entry_points"][0]["service"], "stock");

    project.write(
        "covlens.toml",
        "[[service]]\nname = 'warehouse'\ndir = './stock/'\n",
    );
    assert_eq!(
        project.json("graph")["entry_points"][0]["service"],
        "warehouse"
    );
}
