//! Which router is mounted on which, under what prefix, and with what middleware.

use covlens_model::facts::{ELEMENT, NOTHING};
use rustc_hash::FxHashMap;

use super::texts::{HOLE, Texts};
use crate::flow::{Flow, Framework, Handle, Role, Site, SiteId, Value};
use crate::program::{FunctionId, Node, Place};

/// For one router.
const MOST_MOUNTINGS: usize = 32;
const DEEPEST: usize = 16;

#[derive(Default)]
pub struct Routers {
    mounts: FxHashMap<Handle, Vec<Mount>>,
    middleware: FxHashMap<Handle, Vec<Middleware>>,
    own_prefixes: FxHashMap<Handle, String>,
}

#[derive(Clone)]
struct Middleware {
    /// It runs only below this.
    prefix: String,
    /// None for that of a library.
    functions: Vec<FunctionId>,
    site: SiteId,
}

struct Mount {
    parent: Handle,
    prefix: String,
    /// Flask's takes the place of the router's own.
    replaces_prefix: bool,
    guards: Vec<FunctionId>,
    site: SiteId,
}

/// One way from a server to a route.
#[derive(Clone)]
pub struct Way {
    pub path: String,
    pub guards: Vec<FunctionId>,
    pub sites: Vec<SiteId>,
    pub root: Handle,
}

/// A call of a router's method.
pub struct Use<'f> {
    pub id: SiteId,
    pub site: &'f Site<'f>,
    pub router: Handle,
    pub framework: Framework,
    /// In lower case. Empty if the router itself is called.
    pub method: String,
}

/// The functions that serve for the values of a node.
pub fn handlers_in(flow: &Flow, node: Node) -> Vec<FunctionId> {
    let nested = ["ServeHTTP", "__call__", ELEMENT].map(|it| flow.members_named(node, it));
    let nodes = nested.into_iter().flatten().chain([node]);
    nodes
        .flat_map(|it| flow.values_of(it))
        .filter_map(|it| flow.as_function(it))
        .collect()
}

pub fn routers_in(flow: &Flow, node: Node) -> Vec<Handle> {
    let nodes = flow.members_named(node, ELEMENT).into_iter().chain([node]);
    let handles = nodes
        .flat_map(|it| flow.values_of(it))
        .filter_map(|it| match it {
            Value::Handle(
                handle @ Handle {
                    role: Role::Router(_),
                    site: Some(_),
                },
            ) => Some(handle),
            _ => None,
        });
    handles.collect()
}

/// Those in all its arguments.
pub fn guards_at(flow: &Flow, site: &Site) -> Vec<FunctionId> {
    let nodes = site.arguments().chain([
        site.place.node(site.call.spread),
        site.keyword("dependencies"),
    ]);
    nodes.flat_map(|it| handlers_in(flow, it)).collect()
}

impl Routers {
    pub fn note_creation(&mut self, flow: &Flow, texts: &Texts, id: SiteId, framework: Framework) {
        let (site, role) = (flow.site(id), Role::Router(framework));
        let router = Handle {
            role,
            site: Some(id),
        };
        let prefix = [site.keyword("url_prefix"), site.keyword("prefix")];
        self.own_prefixes
            .extend(prefix_in(texts, id, &prefix).map(|it| (router, it)));
        if flow.name(site.name) == "StripPrefix" {
            let prefix = prefix_in(texts, id, &[site.argument(0)]);
            self.mount_all(
                &routers_in(flow, site.argument(1)),
                (router, id),
                prefix,
                &[],
            );
        } else {
            let guards = guards_at(flow, site);
            if !guards.is_empty() {
                self.add_middleware((router, id), "", guards);
            }
        }
    }

    /// Returns whether the call is one that builds the tree of routers.
    pub fn note(&mut self, flow: &Flow, texts: &Texts, it: &Use) -> bool {
        let (site, parent) = (it.site, (it.router, it.id));
        let own = Handle {
            site: Some(it.id),
            ..it.router
        };
        let mounted = Vec::from_iter(site.arguments().flat_map(|it| routers_in(flow, it)));
        let first = || {
            texts
                .about(it.id)
                .texts_of(site.argument(0))
                .into_iter()
                .next()
        };
        let written_first = || {
            prefix_in(texts, it.id, &[site.argument(0)])
                .filter(|_| is_no_code(flow, site.argument(0)))
        };
        match (&*it.method, it.framework) {
            ("group", Framework::Chi) => self.mount_all(&[own], parent, None, &[]),
            ("route", Framework::Chi | Framework::Express) | ("pathprefix", _) => {
                self.mount_all(&[own], parent, written_first().filter(|it| it != "/"), &[])
            }
            ("group", _) => self.mount_all(&[own], parent, written_first(), &guards_at(flow, site)),
            ("with", _) => self.mount_all(&[own], parent, None, &guards_at(flow, site)),
            ("register", _) => {
                let prefix = prefix_in(
                    texts,
                    it.id,
                    &flow.members_named(site.argument(1), "prefix"),
                );
                self.mount_all(&[own], parent, prefix, &[]);
            }
            ("register_blueprint" | "include_router", _) => {
                let prefix = prefix_in(
                    texts,
                    it.id,
                    &[site.keyword("url_prefix"), site.keyword("prefix")],
                );
                self.mount_all(&mounted, parent, prefix, &guards_at(flow, site));
            }
            // A mux sees the whole path, unless a prefix is stripped.
            ("handle", Framework::NetHttp | Framework::Chi) if !mounted.is_empty() => {
                self.mount_all(&mounted, parent, None, &guards_at(flow, site));
            }
            ("use" | "mount", _) if !mounted.is_empty() => {
                let is_stripped = |it: &Handle| {
                    it.site
                        .is_some_and(|it| flow.name(flow.site(it).name) == "StripPrefix")
                };
                // What comes first in Express may be a library's middleware.
                let prefix = if it.method == "use" {
                    first()
                } else {
                    written_first()
                };
                let prefix = prefix.filter(|_| !mounted.iter().any(is_stripped));
                self.mount_all(&mounted, parent, prefix, &guards_at(flow, site));
            }
            (
                "use" | "pre" | "addhook" | "before_request" | "after_request" | "add_middleware",
                _,
            ) => {
                self.add_middleware(parent, &first().unwrap_or_default(), guards_at(flow, site));
            }
            _ => return false,
        }
        true
    }

    pub fn add_middleware(
        &mut self,
        (router, site): (Handle, SiteId),
        prefix: &str,
        functions: Vec<FunctionId>,
    ) {
        self.middleware.entry(router).or_default().push(Middleware {
            prefix: prefix.to_owned(),
            functions,
            site,
        });
    }

    pub fn share_middleware(&mut self, from: Handle, to: Handle) {
        let shared = self.middleware.get(&from).cloned().unwrap_or_default();
        self.middleware.entry(to).or_default().extend(shared);
    }

    /// The hooks of a plugin that has no scope of its own hold for the router that registers it.
    pub fn lift_shared_hooks(&mut self, flow: &Flow) {
        let is_shared = |it: &Middleware| is_in_shared_plugin(flow.site(it.site).place);
        let shared = self
            .middleware
            .iter()
            .filter(|it| it.1.iter().any(is_shared));
        let pairs = shared.flat_map(|(&router, _)| {
            let mounts = self.mounts.get(&router).into_iter().flatten();
            mounts.map(move |it| (router, it.parent))
        });
        for (router, parent) in Vec::from_iter(pairs) {
            self.share_middleware(router, parent);
        }
    }

    pub fn mount_all(
        &mut self,
        routers: &[Handle],
        (parent, site): (Handle, SiteId),
        prefix: Option<String>,
        guards: &[FunctionId],
    ) {
        // A wrapper's result is taken for what it wraps too, and a stripped router must not count twice.
        let is_within_another = |router: &Handle| {
            self.mounts
                .get(router)
                .into_iter()
                .flatten()
                .any(|it| routers.contains(&it.parent))
        };
        for router in Vec::from_iter(
            routers
                .iter()
                .filter(|it| **it != parent && !is_within_another(it)),
        ) {
            self.mounts.entry(*router).or_default().push(Mount {
                parent,
                replaces_prefix: prefix.is_some() && router.role == Role::Router(Framework::Flask),
                prefix: prefix.clone().unwrap_or_default(),
                guards: guards.to_vec(),
                site,
            });
        }
    }

    /// `path` is as the router is given it.
    pub fn ways(&self, router: Handle, path: &str) -> Vec<Way> {
        let start = Way {
            path: path.to_owned(),
            guards: Vec::new(),
            sites: Vec::new(),
            root: router,
        };
        let (mut ways, mut waiting) = (Vec::new(), vec![start]);
        for _ in 0..MOST_MOUNTINGS * DEEPEST {
            let Some(mut way) = waiting.pop().filter(|_| ways.len() < MOST_MOUNTINGS) else {
                break;
            };
            let middleware = self.middleware.get(&way.root).into_iter().flatten();
            for middleware in middleware.filter(|it| way.path.starts_with(&it.prefix)) {
                way.guards.extend(&middleware.functions);
                way.sites.push(middleware.site);
            }
            let own_prefix = self.own_prefixes.get(&way.root).map_or("", String::as_str);
            let mounts = self.mounts.get(&way.root).into_iter().flatten();
            let mounts = Vec::from_iter(mounts.filter(|it| !way.sites.contains(&it.site)));
            waiting.extend(mounts.iter().map(|mount| {
                let within = if mount.replaces_prefix {
                    way.path.clone()
                } else {
                    joined(own_prefix, &way.path)
                };
                Way {
                    path: joined(&mount.prefix, &within),
                    guards: [&way.guards[..], &mount.guards].concat(),
                    sites: [&way.sites[..], &[mount.site]].concat(),
                    root: mount.parent,
                }
            }));
            if mounts.is_empty() {
                ways.push(Way {
                    path: joined(own_prefix, &way.path),
                    ..way
                });
            }
        }
        ways
    }
}

pub fn is_in_shared_plugin(place: Place) -> bool {
    place.unit.facts.imports().any(|it| it == "fastify-plugin")
}

fn joined(prefix: &str, path: &str) -> String {
    match path {
        "" => prefix.to_owned(),
        _ => format!(
            "{}/{}",
            prefix.trim_end_matches('/'),
            path.trim_start_matches('/')
        ),
    }
}

/// Whether the node may hold a string, as far as its values show.
fn is_no_code(flow: &Flow, node: Node) -> bool {
    handlers_in(flow, node).is_empty() && routers_in(flow, node).is_empty()
}

/// `None` if none of the nodes is there, and a hole if its text is not known.
pub fn prefix_in(texts: &Texts, site: SiteId, nodes: &[Node]) -> Option<String> {
    let mut found = None;
    nodes.iter().find(|&&it| it != NOTHING)?;
    texts.for_each_caller(site, |question, _| {
        found = found
            .take()
            .or(question.texts_of_all(nodes).into_iter().next());
        found.is_some()
    });
    Some(found.unwrap_or_else(|| HOLE.to_string()))
}
