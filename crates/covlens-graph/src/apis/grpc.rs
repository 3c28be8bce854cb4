//! gRPC methods with their implementations, and the calls of their clients.

use covlens_model::facts::{self, Action};
use covlens_model::graph::{Address, Host, Request};

use super::routes::is_wrapping;
use super::texts::Texts;
use super::{Apis, Entry};
use crate::flow::{Flow, Role, Site, SiteId, Value};
use crate::program::{Dialect, FunctionId, Node};
use crate::proto::Service;

/// As in `shop.Orders.service`, through a variable or two.
const STEPS_TO_NAME: usize = 6;

pub fn find(flow: &Flow, texts: &Texts, apis: &mut Apis) {
    for (id, site) in (0..).zip(&flow.sites) {
        let name = flow.name(site.name);
        if let Some((names, implementation)) = registration(site, name) {
            register(flow, apis, id, &names, implementation);
        } else if matches!(
            name,
            "Invoke" | "NewStream" | "makeUnaryRequest" | "unary_unary"
        ) {
            let names = texts
                .about(id)
                .texts_of_all(&Vec::from_iter(site.arguments()));
            let methods = names
                .iter()
                .filter_map(|it| it.strip_prefix('/')?.split_once('/'));
            apis.requests
                .extend(methods.map(|(service, method)| request(site, service, method)));
        }
    }
    for &(id, callee) in &flow.library_calls {
        if let Value::Method(handle, method) = flow.value(callee)
            && let Role::Stub(service) = handle.role
        {
            apis.requests.push(request(
                flow.site(id),
                flow.name(service),
                flow.name(method),
            ));
        }
    }
}

fn request(site: &Site, service: &str, method: &str) -> Request {
    Request {
        from: site.caller,
        line: site.call.lines[0],
        address: Address::Grpc {
            service: service.to_owned(),
            method: method.to_owned(),
        },
        host: Host::Hinted(String::new()),
    }
}

/// The names that the service may have, the likeliest first, and the node of its implementation.
fn registration<'f>(site: &Site<'f>, callee: &'f str) -> Option<(Vec<&'f str>, Node)> {
    if site.call.arguments.len() != 2 {
        return None;
    }
    if matches!(callee, "addService" | "RegisterService") {
        let names = names_before(site, site.call.arguments[0])
            .into_iter()
            .filter(|it| *it != "service");
        let names = names.flat_map(|it| {
            [
                it,
                it.trim_end_matches("_ServiceDesc")
                    .trim_end_matches("Service"),
            ]
        });
        return Some((names.collect(), site.argument(1)));
    }
    let in_go = callee
        .strip_prefix("Register")
        .and_then(|it| it.strip_suffix("Server"));
    let in_python = callee
        .strip_prefix("add_")
        .and_then(|it| it.strip_suffix("Servicer_to_server"));
    let name = in_go
        .or(in_python)
        .filter(|it| !it.is_empty() && !it.ends_with("Handler"))?;
    Some((vec![name], site.argument(in_go.is_some().into())))
}

/// The members that were read to get the node, the last first.
fn names_before<'f>(site: &Site<'f>, mut node: facts::Node) -> Vec<&'f str> {
    let mut names = Vec::new();
    for _ in 0..STEPS_TO_NAME {
        let mut steps = site.place.unit.facts.steps.iter();
        let Some(step) = steps.find(|it| it.to == node && !it.action.changes_objects()) else {
            break;
        };
        if let Action::Load(name) | Action::Read(name, _) = step.action {
            names.push(site.place.name(name));
        }
        node = step.from;
    }
    names
}

fn register(flow: &Flow, apis: &mut Apis, id: SiteId, names: &[&str], implementation: Node) {
    let site = flow.site(id);
    apis.registrations.insert(id);
    if site.place.unit.is_test {
        return;
    }
    let methods = methods_of(flow, implementation);
    let declared = declaration(flow, site, names, &methods);
    // Without a declaration, only a foreign callee shows that this is gRPC at all.
    let Some(name) = declared.map(|it| it.1.full_name()).or(names
        .first()
        .filter(|_| site.is_foreign)
        .map(|&it| it.to_owned()))
    else {
        return;
    };
    if methods.is_empty() {
        return apis.leave_unresolved(
            flow,
            site,
            &format!("the implementation of {name} is not known"),
        );
    }
    for (method, function) in methods {
        let mut places = vec![(site.place.index, [site.call.lines[0]; 2])];
        let own =
            declared.and_then(|it| it.1.methods.iter().find(|it| is_same_method(&it.0, method)));
        places.extend(
            declared
                .zip(own)
                .map(|((file, _), (_, lines))| (file, *lines)),
        );
        let is_exported = !method.starts_with(['_', '#'])
            && (is_in_script(site) || method.starts_with(char::is_uppercase));
        let method = match (declared, own) {
            (_, Some((method, _))) => method.clone(),
            (None, None) if is_exported => method[..1].to_uppercase() + &method[1..],
            _ => continue,
        };
        apis.entries.push(Entry {
            address: Address::Grpc {
                service: name.clone(),
                method,
            },
            function,
            guards: Vec::new(),
            places,
            server: Some(site.place.index),
        });
    }
}

fn is_in_script(site: &Site) -> bool {
    site.place.unit.dialect == Dialect::JavaScript
}

pub fn is_same_method(a: &str, b: &str) -> bool {
    let letters = |name| {
        str::chars(name)
            .filter(|it| *it != '_')
            .map(|it| it.to_ascii_lowercase())
    };
    letters(a).eq(letters(b))
}

fn methods_of<'f>(flow: &Flow<'f>, implementation: Node) -> Vec<(&'f str, FunctionId)> {
    let mut methods = Vec::new();
    for object in flow.values_of(implementation).filter_map(Value::object) {
        let names = flow
            .lineage(object)
            .into_iter()
            .flat_map(|it| flow.members_of(it));
        for name in names
            .map(|it| it.0)
            .filter(|it| it.is_ascii() && *it != "constructor")
        {
            let values = flow
                .member_in_lineage(object, name)
                .into_iter()
                .flat_map(|it| flow.values_of(it));
            let functions = Vec::from_iter(values.filter_map(|it| flow.as_function(it)));
            let is_own = |it: &&FunctionId| !is_wrapping(flow, **it) || functions.len() == 1;
            methods.extend(functions.iter().filter(is_own).map(|&it| (name, it)));
        }
    }
    methods.retain(|it| !flow.program.function(it.1).0.unit.is_test);
    methods.sort_unstable();
    methods.dedup();
    methods
}

/// With its file's index in the graph. Among namesakes, the methods decide, and then nearness.
fn declaration<'f>(
    flow: &Flow<'f>,
    site: &Site,
    names: &[&str],
    methods: &[(&str, FunctionId)],
) -> Option<(u32, &'f Service)> {
    let files = (flow.program.units.len() as u32..).zip(flow.program.protos);
    let services =
        files.flat_map(|(index, file)| file.services.iter().map(move |it| (index, file, it)));
    let ranked = services.filter_map(|(index, file, service)| {
        let is_named = names.contains(&&*service.name);
        let is_implemented =
            |it: &&(String, _)| methods.iter().any(|own| is_same_method(own.0, &it.0));
        let shared = service.methods.iter().filter(is_implemented).count();
        let folders = file
            .path
            .as_str()
            .split('/')
            .zip(site.place.unit.path.as_str().split('/'));
        let nearness = folders.take_while(|it| it.0 == it.1).count();
        let fits = is_named || (is_in_script(site) && shared > 0 && shared == methods.len());
        fits.then_some(((is_named, shared, nearness), (index, service)))
    });
    ranked.max_by_key(|it| it.0).map(|it| it.1)
}
