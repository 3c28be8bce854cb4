//! The entry points of each framework.

use super::*;
use crate::diff::{commit, initialised, replace};

#[test]
fn net_http() {
    let main = r#"package main
import "net/http"
type files struct{}
func (files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
func show(w http.ResponseWriter, r *http.Request) {}
func health(w http.ResponseWriter, r *http.Request) {}
func main() {
	api := http.NewServeMux()
	api.HandleFunc("GET /orders/{id}", show)
	http.Handle("/v1/", http.StripPrefix("/v1", api))
	http.Handle("/files", files{})
	http.Handle("/health", http.HandlerFunc(health))
}
"#;
    assert_routes(
        &[GO_MODULE, ("main.go", main)],
        &[
            "GET /v1/orders/{id} show",
            "ANY /files files.ServeHTTP",
            "ANY /health health",
        ],
    );
}

#[test]
fn gin_with_a_group_that_is_handed_to_another_package() {
    let main = r#"package main
import ("github.com/gin-gonic/gin"; "example.com/m/users")
func main() { users.Register(gin.Default().Group("/api").Group("users")) }
"#;
    let users = r#"package users
import "github.com/gin-gonic/gin"
func auth(c *gin.Context) {}
func show(c *gin.Context) {}
func Register(r *gin.RouterGroup) { r.GET("/:id", auth, show) }
"#;
    assert_routes(
        &[GO_MODULE, ("main.go", main), ("users/users.go", users)],
        &["GET /api/users/{id} show"],
    );
}

#[test]
fn echo_whose_middleware_comes_last() {
    let main = r#"package main
import "github.com/labstack/echo/v4"
type handler struct{}
func (h *handler) add(c echo.Context) error { return nil }
func auth(next echo.HandlerFunc) echo.HandlerFunc { return next }
func main() {
	h := &handler{}
	echo.New().Group("/admin").POST("/items/:sku", h.add, auth)
}
"#;
    assert_routes(
        &[GO_MODULE, ("main.go", main)],
        &["POST /admin/items/{sku} handler.add"],
    );
}

#[test]
fn chi() {
    let main = r#"package main
import ("net/http"; "github.com/go-chi/chi/v5")
func list(w http.ResponseWriter, r *http.Request) {}
func drop(w http.ResponseWriter, r *http.Request) {}
func admin() http.Handler {
	r := chi.NewRouter()
	r.Delete("/users/{id:[0-9]+}", drop)
	return r
}
func main() {
	r := chi.NewRouter()
	r.Route("/articles", func(r chi.Router) { r.Get("/", list) })
	r.Mount("/admin", admin())
}
"#;
    assert_routes(
        &[GO_MODULE, ("main.go", main)],
        &["GET /articles list", "DELETE /admin/users/{id} drop"],
    );
}

#[test]
fn gorilla() {
    let main = r#"package main
import ("net/http"; "github.com/gorilla/mux")
func cart(w http.ResponseWriter, r *http.Request) {}
func main() {
	api := mux.NewRouter().PathPrefix("/api").Subrouter()
	api.HandleFunc("/cart/{id}", cart).Methods(http.MethodGet, "HEAD")
}
"#;
    assert_routes(
        &[GO_MODULE, ("main.go", main)],
        &["GET /api/cart/{id} cart", "HEAD /api/cart/{id} cart"],
    );
}

#[test]
fn express_but_no_map_with_a_get() {
    let app = "\
const app = require('express')();
app.use('/api/orders', require('./orders'));
new Map().get('/cached', () => {});
app.get('port');
";
    let orders = "\
const router = require('express').Router();
function edit() {}
router.get('/:id', (request, response) => {});
router.route('/').put(edit);
module.exports = router;
";
    assert_routes(
        &[("app.js", app), ("orders.js", orders)],
        &["GET /api/orders/{id} <get /:id>", "PUT /api/orders edit"],
    );
}

#[test]
fn fastify() {
    let app = "\
import Fastify from 'fastify';
function save() {}
function show() {}
async function books(scope) {
  scope.get('/:isbn', { schema: {} }, show);
  scope.route({ method: ['PUT', 'POST'], url: '/new', handler: save });
}
Fastify().register(books, { prefix: '/books' });
";
    assert_routes(
        &[("app.mjs", app)],
        &[
            "GET /books/{isbn} show",
            "PUT /books/new save",
            "POST /books/new save",
        ],
    );
}

const AUTOLOADING_APP: &str = "\
const autoload = require('@fastify/autoload');
module.exports = async function (app) {
  app.register(autoload, { dir: path.join(__dirname, 'plugins') });
  app.register(autoload, {
    dir: `${__dirname}/routes`,
    autoHooks: true, cascadeHooks: true, routeParams: true, options: { prefix: '/v1' },
  });
};
";

const AUTOLOADED: [(&str, &str); 7] = [
    ("src/app.js", AUTOLOADING_APP),
    (
        "src/plugins/store.js",
        "module.exports = require('fastify-plugin')(async (app) => {
  app.decorate('store', { find() { return 1; } });
  app.addHook('onRequest', function count() { return 4; });
});",
    ),
    (
        "src/routes/home.mjs",
        "export default async (app) => app.get('/home', function home() {});",
    ),
    (
        "src/routes/books/autohooks.js",
        "module.exports = async (app) => app.addHook('onRequest', function check() { return 2; });",
    ),
    (
        "src/routes/books/_isbn/index.js",
        "module.exports = async (app) => app.get('/', function show() { app.store.find(); });",
    ),
    (
        "src/routes/books/_isbn/helper.js",
        "module.exports = function helper(store) { return 3; };",
    ),
    (
        "src/routes/old/ping.js",
        "module.exports = async (app) => app.get('/ping', function ping() {});
module.exports.autoPrefix = '/new';",
    ),
];

#[test]
fn fastify_plugins_get_their_prefixes_hooks_and_decorations_from_folders() {
    let project = initialised(Project::with(&AUTOLOADED));
    commit(&project);
    let all = ["GET /v1/books/{isbn}", "GET /v1/home", "GET /v1/new/ping"];
    for (path, old, expected) in [
        ("src/plugins/store.js", "return 1", &all[..1]),
        ("src/routes/books/autohooks.js", "return 2", &all[..1]),
        ("src/routes/books/_isbn/helper.js", "return 3", &[]),
        ("src/plugins/store.js", "return 4", &all),
    ] {
        replace(&project, path, old, "return 0");
        assert_eq!(affected_apis(&project, "--base HEAD"), expected, "{old}");
        commit(&project);
    }
}

#[test]
fn a_folder_of_plugins_that_is_computed_is_listed() {
    let app = AUTOLOADING_APP.replace("path.join(__dirname, 'plugins')", "process.env.PLUGINS");
    let graph = Project::with(&[("app.js", &app)]).json("graph");
    let reason = "the folder of these plugins is not known";
    assert!(items(&graph["unresolved"]).any(|it| it["reason"] == reason && it["line"] == 3));
}

#[test]
fn flask() {
    let app = "\
from flask import Blueprint, Flask
pages = Blueprint('pages', __name__, url_prefix='/pages')
@pages.route('/<int:id>', methods=['GET', 'POST'])
def page(id): pass
def create():
    app = Flask(__name__)
    app.register_blueprint(pages)
    return app
";
    assert_routes(
        &[("app.py", app)],
        &["GET /pages/{id} page", "POST /pages/{id} page"],
    );
}

#[test]
fn fastapi() {
    let items = "\
from fastapi import APIRouter
router = APIRouter(prefix='/items')
@router.get('/{item_id}')
async def read(item_id: int): pass
";
    let main = "\
import fastapi
import items
PREFIX = '/v1'
app = fastapi.FastAPI()
app.include_router(items.router, prefix=PREFIX)
";
    assert_routes(
        &[("items.py", items), ("main.py", main)],
        &["GET /v1/items/{item_id} read"],
    );
}

#[test]
fn grpc_in_each_language_by_a_proto_file_as_it_is_really_saved() {
    let proto = "\u{feff}syntax = \"proto3\";\r\npackage shop.v1;\r\n// service Old { rpc Gone(A) returns (A); }\r\n\
        service Go { rpc Run(A) returns (A) { option (x) = { get: \"/{a}\" }; } }\r\n\
        service Py { rpc Run(stream A) returns (A); }\r\nservice Js\r\n{\r\nrpc RunFast (A) returns (A);\r\n}\r\n";
    let go = r#"package main
import pb "example.com/stubs"
type server struct{ pb.UnimplementedGoServer }
func (s *server) Run() {}
func (s *server) Helper() {}
func main() { pb.RegisterGoServer(nil, &server{}) }
"#;
    let python = "\
import shop_pb2_grpc
class Servicer(shop_pb2_grpc.PyServicer):
    def Run(self, request, context): pass
shop_pb2_grpc.add_PyServicer_to_server(Servicer(), None)
";
    let script = "\
const grpc = require('@grpc/grpc-js');
function fast() {}
new grpc.Server().addService(grpc.loadPackageDefinition().shop.v1.Js.service, { runFast: fast });
";
    assert_routes(
        &[
            GO_MODULE,
            ("shop.proto", proto),
            ("main.go", go),
            ("a.py", python),
            ("a.js", script),
        ],
        &[
            "shop.v1.Go/Run server.Run",
            "shop.v1.Py/Run Servicer.Run",
            "shop.v1.Js/RunFast fast",
        ],
    );
}
