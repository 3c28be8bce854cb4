//! The routers and clients of known libraries, as values that flow like any other.

use covlens_model::facts::CallForm;

use super::values::FOREIGN;
use super::{Edge, Flow, SiteId, Value, ValueId};
use crate::program::{Dialect, Name, Node, Place};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle {
    pub role: Role,
    /// The call that made it. `None` if only its type is known, or it is the library's own.
    pub site: Option<SiteId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A framework's package, or what makes its routers.
    Factory(Framework),
    Router(Framework),
    Client,
    /// A gRPC client, with its service's name.
    Stub(Name),
    /// The type `http.ResponseWriter`.
    Writer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Framework {
    NetHttp,
    Gin,
    Echo,
    Chi,
    Gorilla,
    Express,
    Fastify,
    Flask,
    FastApi,
}

fn role_of_package(specifier: &str) -> Option<Role> {
    let is = |path: &str| {
        specifier
            .strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || (rest.starts_with("/v") && rest.len() <= 4))
    };
    Some(Role::Factory(match specifier.trim_start_matches("node:") {
        "net/http" | "net/http/httptest" => Framework::NetHttp,
        _ if is("github.com/gin-gonic/gin") => Framework::Gin,
        _ if is("github.com/labstack/echo") => Framework::Echo,
        _ if is("github.com/go-chi/chi") => Framework::Chi,
        "github.com/gorilla/mux" => Framework::Gorilla,
        "express" => Framework::Express,
        "fastify" => Framework::Fastify,
        "flask" => Framework::Flask,
        "fastapi" | "fastapi.routing" => Framework::FastApi,
        "node-fetch" | "cross-fetch" | "undici" | "axios" | "got" | "ky" | "superagent"
        | "supertest" | "http" | "https" | "requests" | "httpx" | "aiohttp" | "urllib"
        | "urllib.request" => return Some(Role::Client),
        _ => return None,
    }))
}

fn is_among(name: &str, words: &str) -> bool {
    words.split(' ').any(|it| it.eq_ignore_ascii_case(name))
}

const VERBS: &str = "get post put patch delete head options";
const MAKERS_OF_ROUTERS: &str = "default New NewRouter NewMux Router Engine RouterGroup IRouter IRoutes Echo Group Mux \
    Express Application Fastify FastifyInstance Flask Blueprint FastAPI APIRouter";
const MAKERS_OF_CLIENTS: &str =
    "create extend Session Client AsyncClient ClientSession AxiosInstance";
const REQUESTS: &str = "request stream urlopen PostForm NewRequest NewRequestWithContext";
/// These give a router with a prefix, or a decorator that registers a route.
const MAKERS_OF_GROUPS: &str = "Group Route With PathPrefix register api_route before_request after_request \
    middleware errorhandler exception_handler";
const OTHER_ROUTING: &str = "all any trace connect Handle HandleFunc Method MethodFunc Add Match Use Pre Mount addHook \
    add_url_rule add_api_route register_blueprint include_router add_middleware Subrouter";

impl<'a> Flow<'a> {
    fn handle(&mut self, role: Role, site: Option<SiteId>) -> ValueId {
        self.id_of(Value::Handle(Handle { role, site }))
    }

    pub(super) fn is_fastify(&self, value: ValueId) -> bool {
        matches!(self.value(value), Value::Handle(it) if it.role == Role::Router(Framework::Fastify))
    }

    pub(super) fn library(&mut self, specifier: &str) -> ValueId {
        role_of_package(specifier).map_or(FOREIGN, |it| self.handle(it, None))
    }

    pub(super) fn member_of_library(&mut self, base: ValueId, name: Name) -> ValueId {
        let (handle, text) = match self.value(base) {
            Value::Handle(handle) => (handle, self.name(name)),
            // As in `urllib.request.urlopen`.
            Value::Method(handle, _) if handle.role == Role::Client => (handle, self.name(name)),
            Value::Method(..) => return FOREIGN,
            _ => return base,
        };
        let of_library = |role| Handle { role, site: None };
        let (client, default_mux) = (
            of_library(Role::Client),
            of_library(Role::Router(Framework::NetHttp)),
        );
        self.id_of(match handle.role {
            Role::Factory(Framework::NetHttp) => match text {
                "NewServeMux" | "ServeMux" | "StripPrefix" => Value::Handle(handle),
                "DefaultServeMux" => Value::Handle(default_mux),
                "Handle" | "HandleFunc" => Value::Method(default_mux, name),
                "Client" | "DefaultClient" => Value::Handle(client),
                "Request" => Value::Foreign,
                "ResponseWriter" => Value::Handle(of_library(Role::Writer)),
                _ if is_among(text, VERBS) || is_among(text, REQUESTS) => {
                    Value::Method(client, name)
                }
                _ => Value::Foreign,
            },
            Role::Factory(_) if is_among(text, MAKERS_OF_ROUTERS) => Value::Handle(handle),
            Role::Router(_) if text == "router" => Value::Handle(handle),
            Role::Router(_)
                if [VERBS, MAKERS_OF_GROUPS, OTHER_ROUTING]
                    .iter()
                    .any(|it| is_among(text, it)) =>
            {
                Value::Method(handle, name)
            }
            Role::Client if matches!(text, "default" | "fetch") => Value::Handle(handle),
            Role::Client
                if [VERBS, REQUESTS, MAKERS_OF_CLIENTS]
                    .iter()
                    .any(|it| is_among(text, it)) =>
            {
                Value::Method(handle, name)
            }
            Role::Stub(_) if !is_among(text, "close waitForReady getChannel then") => {
                Value::Method(handle, name)
            }
            _ => Value::Foreign,
        })
    }

    pub(super) fn instance_of_library(&mut self, class: ValueId, to: Node) -> ValueId {
        match self.value(class) {
            Value::Handle(handle) if handle.role == Role::Writer => {
                self.copy(self.response_writers, to);
                FOREIGN
            }
            Value::Handle(Handle {
                role: Role::Factory(framework),
                ..
            }) => self.handle(Role::Router(framework), None),
            Value::Method(handle, _) if handle.role == Role::Client => {
                self.handle(Role::Client, None)
            }
            _ => class,
        }
    }

    pub(super) fn call_library(&mut self, id: SiteId, callee: ValueId) {
        let (handle, method) = match self.value(callee) {
            Value::Handle(handle) => (handle, ""),
            Value::Method(handle, name) => (handle, self.name(name)),
            _ => return,
        };
        let is_python = self.site(id).place.unit.dialect == Dialect::Python;
        let made = match handle.role {
            Role::Factory(framework) => Some(self.handle(Role::Router(framework), Some(id))),
            Role::Router(_)
                if is_among(method, MAKERS_OF_GROUPS) || (is_python && is_among(method, VERBS)) =>
            {
                Some(self.subrouter(id, handle.role, method))
            }
            // Express chains its calls.
            Role::Router(_) if !method.is_empty() => Some(self.id_of(Value::Handle(handle))),
            Role::Client if is_among(method, MAKERS_OF_CLIENTS) => {
                Some(self.handle(Role::Client, Some(id)))
            }
            _ => None,
        };
        self.library_calls.push((id, callee));
        match made {
            Some(value) => {
                self.sites[id as usize].is_making = true;
                self.add(self.site(id).result(), value);
            }
            None => self.call_foreign(id),
        }
    }

    /// chi and Fastify hand it to a function.
    fn subrouter(&mut self, id: SiteId, role: Role, method: &str) -> ValueId {
        let router = self.handle(role, Some(id));
        let calls_back = matches!(
            (role, method),
            (Role::Router(Framework::Chi), "Route" | "Group")
                | (Role::Router(Framework::Fastify), "register")
        );
        for argument in self.site(id).arguments().filter(|_| calls_back) {
            self.connect(argument, Edge::Supply(router));
        }
        // To Fastify, the result is the router that it was called on.
        match (role, method) {
            (Role::Router(Framework::Fastify), _) => self.receiver_as_result(id),
            _ => router,
        }
    }

    fn receiver_as_result(&mut self, id: SiteId) -> ValueId {
        self.connect(self.site(id).receiver, Edge::Pass(self.site(id).result()));
        FOREIGN
    }

    /// Gives a function its first argument.
    pub(super) fn supply(&mut self, function: ValueId, argument: ValueId) {
        if let Some(function) = self.as_function(self.value(function)) {
            let (place, function) = self.program.function(function);
            function
                .parameters
                .first()
                .into_iter()
                .for_each(|it| self.add(place.node(it.node), argument));
        }
    }

    fn is_declared_service(&self, name: &str) -> bool {
        self.program
            .protos
            .iter()
            .flat_map(|it| &it.services)
            .any(|it| it.name == name)
    }

    /// Generated stubs are known by their names, since they are often not checked in. For a service
    /// that no `.proto` file declares, it takes a foreign callee and an import that looks like gRPC's.
    pub(super) fn add_if_new_client(&mut self, id: SiteId, is_foreign: bool) {
        let site = self.site(id);
        let name = self.name(site.name);
        let service = match site.place.unit.dialect {
            Dialect::Go => name
                .strip_suffix("Client")
                .and_then(|it| it.strip_prefix("New")),
            Dialect::Python => name.strip_suffix("Stub"),
            Dialect::JavaScript
                if is_foreign
                    && site.call.form == CallForm::New
                    && site.call.arguments.len() >= 2 =>
            {
                Some(name.strip_suffix("Client").unwrap_or(name))
            }
            Dialect::JavaScript => None,
        };
        let is_plausible =
            |it: &&str| self.is_declared_service(it) || (is_foreign && imports_grpc(site.place));
        if let Some(service) = service.filter(|it| !it.is_empty()).filter(is_plausible) {
            self.add_stub(service, site.result());
        }
    }

    /// As in a field of the type `pb.OrdersClient`.
    pub(super) fn add_if_type_of_client(&mut self, place: Place, name: &'a str, to: Node) {
        let service = name
            .strip_suffix("Client")
            .filter(|_| place.unit.dialect == Dialect::Go);
        if let Some(service) = service.filter(|it| self.is_declared_service(it)) {
            self.add_stub(service, to);
        }
    }

    fn add_stub(&mut self, service: &'a str, to: Node) {
        let name = self.names.id(service);
        let stub = self.handle(Role::Stub(name), None);
        self.add(to, stub);
    }
}

fn imports_grpc(place: Place) -> bool {
    let mut imports = place.unit.facts.imports();
    imports.any(|it| {
        ["grpc", "proto", "_pb"]
            .iter()
            .any(|word| it.contains(word))
            || it.ends_with("pb")
    })
}
