//! HTTP routes, with their handlers.

use covlens_model::facts::{CallForm, ELEMENT, NOTHING};
use covlens_model::graph::Address;
use rustc_hash::FxHashSet;

use super::routers::{Routers, Use, handlers_in, routers_in};
use super::texts::{HOLE, Question, Texts};
use super::{Apis, Entry, VERBS, paths, plugins, verb};
use crate::flow::{Flow, Framework, Handle, Kind, Role, Site, SiteId, Value};
use crate::program::{Dialect, FunctionId, Node};

const ROUTERS_WITHOUT_SERVER: [&str; 4] = ["Router", "Blueprint", "APIRouter", "StripPrefix"];

/// Where a registration has its parts.
#[derive(Default)]
struct Parts {
    path: Vec<Node>,
    /// A verb, or else the nodes that hold some. With neither, any will do.
    verb: Option<&'static str>,
    verbs: Vec<Node>,
    handler: Vec<Node>,
    guards: Vec<Node>,
}

struct Finder<'f, 't> {
    flow: &'f Flow<'f>,
    texts: &'t Texts<'f>,
    routers: Routers,
    apis: &'t mut Apis,
}

pub fn find<'f>(flow: &'f Flow<'f>, texts: &Texts<'f>, apis: &mut Apis) {
    let mut finder = Finder {
        flow,
        texts,
        routers: Routers::default(),
        apis,
    };
    let mut uses = finder.uses();
    uses.extend(finder.uses_of_unknown_routers());
    // A plugin, and the function that fills a group, are called at once.
    let calls_back = |it: &&Use| {
        matches!(
            (&*it.method, it.framework),
            ("register", _) | ("route" | "group", Framework::Chi)
        )
    };
    let registrations = uses.iter().filter(|it| !calls_back(it));
    finder
        .apis
        .registrations
        .extend(registrations.map(|it| it.id));
    // A test may mount a router in ways that no server does.
    uses.retain(|it| !it.site.place.unit.is_test && !finder.routers.note(flow, texts, it));
    finder.note_wrappers();
    plugins::mount(flow, texts, &mut finder.routers, finder.apis);
    finder.routers.lift_shared_hooks(flow);
    uses.iter().for_each(|it| finder.register(it));
}

impl<'f> Finder<'f, '_> {
    fn uses(&mut self) -> Vec<Use<'f>> {
        let (flow, mut uses) = (self.flow, Vec::new());
        let mut calls = flow.library_calls.clone();
        calls.sort_unstable();
        calls.dedup();
        for (id, callee) in calls {
            let (router, method) = match flow.value(callee) {
                Value::Handle(handle) => (handle, ""),
                Value::Method(handle, name) => (handle, flow.name(name)),
                _ => continue,
            };
            let (site, method) = (flow.site(id), method.to_ascii_lowercase());
            match router.role {
                Role::Factory(framework) => {
                    self.routers.note_creation(flow, self.texts, id, framework)
                }
                Role::Router(framework) => uses.push(Use {
                    id,
                    site,
                    router,
                    framework,
                    method,
                }),
                _ => {}
            }
        }
        // A router that only its type speaks of stands for those that are seen to get there.
        let is_real = |it: &Use| {
            it.router
                .site
                .is_some_and(|it| !flow.site(it).place.unit.is_test)
        };
        let with_real_router =
            FxHashSet::from_iter(uses.iter().filter(|it| is_real(it)).map(|it| it.id));
        uses.retain(|it| is_real(it) || !with_real_router.contains(&it.id));
        uses
    }

    /// Such as in a plugin that is loaded by its file's name.
    fn uses_of_unknown_routers(&self) -> Vec<Use<'f>> {
        let flow = self.flow;
        let known = FxHashSet::from_iter(flow.library_calls.iter().map(|it| it.0));
        let candidates = (0..).zip(&flow.sites).filter(|(id, site)| {
            site.place.unit.dialect == Dialect::JavaScript
                && site.is_open
                && site.call.callee == NOTHING
                && site.call.form == CallForm::Plain
                && site.call.arguments.len() >= 2
                && verb(flow.name(site.name)).is_some()
                && site.targets.is_empty()
                && !known.contains(id)
        });
        let routes = candidates.filter(|&(id, site)| {
            let handlers = handlers_in(flow, site.argument(site.call.arguments.len() - 1));
            !handlers.is_empty()
                && self
                    .texts
                    .about(id)
                    .texts_of(site.argument(0))
                    .iter()
                    .any(|it| it.starts_with('/'))
        });
        let framework = Framework::Express;
        let router = Handle {
            role: Role::Router(framework),
            site: None,
        };
        routes
            .map(|(id, site)| Use {
                id,
                site,
                router,
                framework,
                method: flow.name(site.name).to_owned(),
            })
            .collect()
    }

    /// As in `ListenAndServe(address, logged(mux))`.
    fn note_wrappers(&mut self) {
        let flow = self.flow;
        for (id, site) in (0..).zip(&flow.sites).filter(|it| !it.1.place.unit.is_test) {
            let wrappers = site
                .targets
                .iter()
                .map(|it| flow.program.function(it.function));
            for (place, wrapper) in
                wrappers.filter(|it| it.1.is_wrapper && it.0.unit.dialect == Dialect::Go)
            {
                let results = wrapper
                    .results
                    .iter()
                    .flat_map(|&it| handlers_in(flow, place.node(it)));
                let own = Vec::from_iter(results.filter(|&it| is_wrapping(flow, it)));
                for router in site.arguments().flat_map(|it| routers_in(flow, it)) {
                    self.routers.add_middleware((router, id), "", own.clone());
                }
            }
        }
    }

    fn register(&mut self, it: &Use<'f>) {
        // A decorator is the router that the call before it has made.
        let decorated = it
            .router
            .site
            .filter(|_| it.method.is_empty() && it.site.place.unit.dialect == Dialect::Python);
        let Some(maker) = decorated else {
            return parts_of(self.flow, it)
                .into_iter()
                .for_each(|parts| self.add_routes(it, it.router, it.id, &parts));
        };
        let (site, function) = (self.flow.site(maker), it.site.argument(0));
        let name = self.flow.name(site.name);
        let parts = Parts {
            handler: vec![function],
            ..parts_in_python(self.flow, site, name)
        };
        for router in self.routers_called_by(site) {
            match name {
                "middleware" | "errorhandler" | "exception_handler" => self.routers.add_middleware(
                    (router, maker),
                    "",
                    handlers_in(self.flow, function),
                ),
                _ => self.add_routes(it, router, maker, &parts),
            }
        }
    }

    fn routers_called_by(&self, site: &Site) -> Vec<Handle> {
        let mut routers = routers_in(self.flow, site.receiver);
        let typed = self
            .flow
            .values_of(site.receiver)
            .filter_map(|it| match it {
                Value::Handle(handle) if routers.is_empty() => Some(handle),
                _ => None,
            });
        routers.extend(Vec::from_iter(typed));
        routers
    }

    /// `site` is the one that has the path.
    fn add_routes(&mut self, it: &Use<'f>, router: Handle, site: SiteId, parts: &Parts) {
        self.texts.for_each_caller(site, |question, is_last_try| {
            let mut paths = question.texts_of_all(&parts.path);
            paths.extend(parts.path.is_empty().then(String::new));
            let verbs = question.texts_of_all(&parts.verbs);
            let lacks_verb = verbs.is_empty() && !parts.verbs.is_empty();
            if !is_last_try
                && (paths.is_empty() || lacks_verb || paths.iter().any(|it| it.contains(HOLE)))
            {
                return false;
            }
            let verbs = Vec::from_iter(
                verbs
                    .iter()
                    .filter_map(|it| verb(it))
                    .chain(parts.verb.filter(|_| verbs.is_empty())),
            );
            let count = self.apis.entries.len();
            for path in &paths {
                self.add_route(it, router, question, (&verbs, path), parts);
            }
            if self.apis.entries.len() == count {
                let part = if paths.is_empty() { "path" } else { "handler" };
                self.apis.leave_unresolved(
                    self.flow,
                    it.site,
                    &format!("the {part} of this route is not known"),
                );
            }
            true
        });
    }

    fn add_route(
        &mut self,
        it: &Use,
        router: Handle,
        question: &Question,
        (verbs, path): (&[&'static str], &str),
        parts: &Parts,
    ) {
        // As in Go's `GET example.com/orders`.
        let (own_verb, path) = path
            .split_once(' ')
            .map_or((None, path), |(first, rest)| (verb(first), rest.trim()));
        let is_subtree = it.framework == Framework::NetHttp && path.ends_with('/');
        let path = match it.framework {
            Framework::NetHttp => &path[path.find('/').unwrap_or(0)..],
            Framework::Chi | Framework::Express | Framework::Fastify if path == "/" => "",
            _ => path,
        };
        let mut verbs = Vec::from_iter(verbs.iter().copied().chain(own_verb).map(Some));
        verbs.extend(verbs.is_empty().then_some(None));
        let given = |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|&it| question.as_given(it)));
        let (handlers, mut guards) = self.handlers(&given(&parts.handler), &verbs);
        guards.extend(
            given(&parts.guards)
                .into_iter()
                .flat_map(|it| handlers_in(self.flow, it)),
        );

        for way in self.routers.ways(router, path) {
            let (path, is_open_ended) = paths::of_route(&way.path);
            let sites = question
                .sites
                .iter()
                .chain(&way.sites)
                .map(|&it| self.flow.site(it));
            let places = Vec::from_iter(sites.map(|it| (it.place.index, self.head_of(it))));
            let maker = way.root.site.map(|it| self.flow.site(it));
            let is_server = |it: &&Site| {
                it.place.unit.dialect == Dialect::Go
                    || !ROUTERS_WITHOUT_SERVER.contains(&self.flow.name(it.name))
            };
            let default_mux = (it.framework == Framework::NetHttp).then_some(it.site);
            self.apis
                .entries
                .extend(handlers.iter().map(|&(verb, function)| {
                    Entry {
                        address: Address::Http {
                            method: verb.map(str::to_owned),
                            path: path.clone(),
                            is_open_ended: is_open_ended || is_subtree,
                        },
                        function,
                        guards: [&guards[..], &way.guards].concat(),
                        places: places.clone(),
                        server: maker
                            .filter(is_server)
                            .or(default_mux)
                            .map(|it| it.place.index),
                    }
                }));
        }
    }

    /// The lines of a call before the first function that is written in it.
    fn head_of(&self, site: &Site) -> [u32; 2] {
        if site.call.lines[0] == site.call.lines[1] {
            return site.call.lines;
        }
        let functions = site.place.unit.facts.functions.iter().map(|it| it.lines[0]);
        let [first, last] = site.call.lines;
        [
            first,
            functions
                .filter(|it| (first..=last).contains(it))
                .min()
                .unwrap_or(last),
        ]
    }

    /// Each verb with a function that serves it, and the wrappers around those.
    fn handlers(
        &self,
        nodes: &[Node],
        verbs: &[Option<&'static str>],
    ) -> (Vec<(Option<&'static str>, FunctionId)>, Vec<FunctionId>) {
        let flow = self.flow;
        let all = nodes.iter().flat_map(|&it| handlers_in(flow, it));
        let (mut wrappers, mut own): (Vec<_>, Vec<_>) = all.partition(|&it| is_wrapping(flow, it));
        if own.is_empty() {
            own = std::mem::take(&mut wrappers);
        }
        let mut handlers = Vec::from_iter(
            verbs
                .iter()
                .flat_map(|&verb| own.iter().map(move |&it| (verb, it))),
        );
        // A view class of Flask has a method for each verb.
        let classes = nodes
            .iter()
            .flat_map(|&it| flow.values_of(it))
            .filter_map(Value::object);
        for class in classes.filter(|&it| own.is_empty() && flow.kind_of(it) == Kind::Class) {
            for verb in VERBS {
                let methods = flow.member_in_lineage(class, &verb.to_ascii_lowercase());
                handlers.extend(
                    methods
                        .into_iter()
                        .flat_map(|it| handlers_in(flow, it))
                        .map(|it| (Some(verb), it)),
                );
            }
        }
        (handlers, wrappers)
    }
}

/// Whether it is what a wrapper puts around a function that it is given.
pub fn is_wrapping(flow: &Flow, function: FunctionId) -> bool {
    let (place, function) = flow.program.function(function);
    let parent = flow.program.function(place.function(function.parent)).1;
    parent.is_wrapper && parent.parameters.iter().any(|it| it.is_relayed)
}

fn parts_in_python(flow: &Flow, site: &Site, method: &str) -> Parts {
    let path = [site.argument(0), site.keyword("rule"), site.keyword("path")];
    let handler = [
        site.argument(1),
        site.argument(2),
        site.keyword("view_func"),
        site.keyword("endpoint"),
    ];
    Parts {
        path: path.into(),
        verb: verb(method).or(Some("GET")),
        verbs: flow.members_named(site.keyword("methods"), ELEMENT),
        handler: handler.into(),
        guards: vec![site.keyword("dependencies")],
    }
}

/// `None` if the call registers nothing.
fn parts_of(flow: &Flow, it: &Use) -> Option<Parts> {
    let (site, method) = (it.site, &*it.method);
    let mut arguments = Vec::from_iter(site.arguments());
    let with_elements = |nodes: Vec<Node>| {
        let elements = nodes.iter().flat_map(|&it| flow.members_named(it, ELEMENT));
        Vec::from_iter(elements.chain(nodes.iter().copied()))
    };
    let hooks_in = |options: Node| {
        ["onRequest", "preValidation", "preHandler"]
            .map(|it| flow.members_named(options, it))
            .concat()
    };
    let mut parts = Parts {
        verb: verb(method),
        ..Parts::default()
    };
    match (method, it.framework) {
        ("add_url_rule" | "add_api_route", _) => return Some(parts_in_python(flow, site, method)),
        (_, Framework::Flask | Framework::FastApi) => return None,
        ("route", Framework::Fastify) => {
            let member = |name| flow.members_named(site.argument(0), name);
            return Some(Parts {
                path: [member("url"), member("path"), vec![NOTHING]].concat(),
                verbs: with_elements(member("method")),
                handler: member("handler"),
                guards: hooks_in(site.argument(0)),
                verb: None,
            });
        }
        ("method" | "methodfunc" | "add" | "match", _) | ("handle", Framework::Gin)
            if !arguments.is_empty() =>
        {
            parts.verbs = with_elements(vec![arguments.remove(0)]);
        }
        ("handle" | "handlefunc", Framework::Gorilla) => {
            let next = flow.sites.get(it.id as usize + 1);
            let methods =
                next.filter(|it| it.receiver == site.result() && flow.name(it.name) == "Methods");
            parts
                .verbs
                .extend(methods.into_iter().flat_map(Site::arguments));
        }
        ("handle" | "handlefunc" | "any" | "all" | "mount", _) => {}
        _ if parts.verb.is_some() => {}
        _ => return None,
    }
    // After Express's `route`, the path is known already.
    let follows_route = it
        .router
        .site
        .is_some_and(|it| flow.name(flow.site(it).name) == "route");
    if !follows_route {
        // With only one argument, it reads a setting.
        parts.path = with_elements(vec![arguments.get(1).and(arguments.first().copied())?]);
        arguments.remove(0);
    }
    let handler = match it.framework {
        Framework::Echo => arguments.remove(0),
        _ => arguments.pop()?,
    };
    parts.handler = [vec![handler], flow.members_named(handler, "handler")].concat();
    parts.guards = arguments
        .iter()
        .chain([&handler])
        .flat_map(|&it| hooks_in(it))
        .collect();
    parts.guards.extend(arguments);
    Some(parts)
}
