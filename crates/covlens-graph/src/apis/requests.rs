//! HTTP requests, with their methods and paths.

use covlens_model::facts::{CallForm, NOTHING};
use covlens_model::graph::{Address, Request};
use rustc_hash::FxHashSet;

use super::texts::{HOLE, Question, Texts};
use super::{Apis, paths, verb};
use crate::flow::{Flow, Role, Site, SiteId, Value};
use crate::program::{Dialect, Node};

/// Where a request has its parts.
struct Parts {
    /// What its client puts before each address.
    base: Vec<Node>,
    address: Vec<Node>,
    /// It holds unless there are `verbs`.
    verb: &'static str,
    verbs: Vec<Node>,
}

pub fn find(flow: &Flow, texts: &Texts, apis: &mut Apis) {
    let mut calls = Vec::from_iter(flow.library_calls.iter().filter_map(|&(id, callee)| {
        let (client, method) = match flow.value(callee) {
            Value::Handle(handle) => (handle, ""),
            Value::Method(handle, name) => (handle, flow.name(name)),
            _ => return None,
        };
        (client.role == Role::Client && !flow.site(id).is_making).then_some((
            id,
            method,
            client.site,
        ))
    }));
    calls.sort_unstable();
    // A client that only its type speaks of stands for those that are seen to get there.
    let with_real_client =
        FxHashSet::from_iter(calls.iter().filter(|it| it.2.is_some()).map(|it| it.0));
    calls.retain(|it| it.2.is_some() || !with_real_client.contains(&it.0));
    let known = FxHashSet::from_iter(calls.iter().map(|it| it.0));
    for (id, method, maker) in calls {
        let parts = parts_of(flow, flow.site(id), method, maker);
        add(flow, texts, apis, id, &parts);
    }

    // A test's client is mostly one that its framework hands out.
    for (id, site) in (0..)
        .zip(&flow.sites)
        .filter(|it| it.1.place.unit.is_test && it.1.call.form == CallForm::Plain)
    {
        let method = flow.name(site.name);
        let is_request =
            (verb(method).is_some() || method == "inject") && site.call.callee == NOTHING;
        if is_request
            && !known.contains(&id)
            && !apis.registrations.contains(&id)
            && (site.targets.is_empty() || site.is_guessed)
        {
            add(flow, texts, apis, id, &parts_of(flow, site, method, None));
        }
    }
}

fn parts_of(flow: &Flow, site: &Site, method: &str, maker: Option<SiteId>) -> Parts {
    let members = |node: Node, names: &[&str]| {
        Vec::from_iter(names.iter().flat_map(|it| flow.members_named(node, it)))
    };
    let base = maker.map(|it| flow.site(it)).map(|maker| {
        let mut nodes = members(maker.argument(0), &["baseURL", "prefixUrl"]);
        nodes.extend(Some(maker.keyword("base_url")).filter(|it| *it != NOTHING));
        nodes
    });
    let is_python = site.place.unit.dialect == Dialect::Python;
    let verb_position = match method {
        "NewRequest" => Some(0),
        "NewRequestWithContext" => Some(1),
        "request" | "stream" if is_python => Some(0),
        _ => None,
    };
    let first = site.argument(verb_position.map_or(0, |it| it + 1));
    let named_verb = verb(method.trim_end_matches("Form"));
    let mut verbs = Vec::from_iter(verb_position.map(|it| site.argument(it)));
    if named_verb.is_none() {
        verbs.extend(
            [first, site.argument(1)]
                .into_iter()
                .flat_map(|it| members(it, &["method"])),
        );
        verbs.extend(Some(site.keyword("method")).filter(|it| *it != NOTHING));
    }
    let has_data = is_python && (site.keyword("data") != NOTHING || site.call.arguments.len() > 1);
    Parts {
        base: base.unwrap_or_default(),
        address: [
            members(first, &["url", "path"]),
            vec![first, site.keyword("url")],
        ]
        .concat(),
        verb: named_verb.unwrap_or(if has_data { "POST" } else { "GET" }),
        verbs,
    }
}

fn add(flow: &Flow, texts: &Texts, apis: &mut Apis, id: SiteId, parts: &Parts) {
    let site = flow.site(id);
    // What `urlopen` is given may be a request that was read already.
    let is_prepared = flow.name(site.name) == "urlopen"
        && flow
            .values_of(site.argument(0))
            .any(|it| it == Value::Foreign);
    texts.for_each_caller(id, |question, is_last_try| {
        // Options that a helper hands on are those of the one caller.
        let options = question.as_given(site.argument(1));
        let own = (options != site.argument(1) && site.place.unit.dialect == Dialect::JavaScript)
            .then(|| flow.members_named(options, "method"));
        let verb_nodes = own
            .as_ref()
            .filter(|_| verb(flow.name(site.name)).is_none())
            .unwrap_or(&parts.verbs);
        let verbs = Vec::from_iter(
            question
                .texts_of_all(verb_nodes)
                .iter()
                .filter_map(|it| verb(it)),
        );
        let addresses = addresses(question, parts);
        let places = Vec::from_iter(
            addresses
                .iter()
                .filter_map(|it| paths::of_request(it, &question.hints)),
        );
        let lacks_verb = verbs.is_empty() && !verb_nodes.is_empty();
        if !is_last_try && (places.is_empty() || lacks_verb) {
            return false;
        }
        if places.is_empty() && !site.place.unit.is_test && !is_prepared {
            apis.leave_unresolved(flow, site, "the path of this request is not known");
        }
        let mut methods = Vec::from_iter(verbs.into_iter().map(Some));
        methods.extend(
            methods
                .is_empty()
                .then_some((!lacks_verb).then_some(parts.verb)),
        );
        for (host, path) in places {
            apis.requests.extend(methods.iter().map(|method| Request {
                from: question.function(),
                line: question.line(),
                address: Address::Http {
                    method: method.map(str::to_owned),
                    path: path.clone(),
                    is_open_ended: false,
                },
                host: host.clone(),
            }));
        }
        true
    });
}

fn addresses(question: &mut Question, parts: &Parts) -> Vec<String> {
    let mut bases = question.texts_of_all(&parts.base);
    bases.extend((bases.is_empty() && !parts.base.is_empty()).then(|| HOLE.to_string()));
    let mut addresses = question.texts_of_all(&parts.address);
    addresses.retain(|it| it.contains('/') || !bases.is_empty());
    if bases.is_empty() {
        return addresses;
    }
    let whole = |base: &String, address: &String| match address.contains("://") {
        true => address.clone(),
        false => format!("{base}/{address}"),
    };
    bases
        .iter()
        .flat_map(|base| addresses.iter().map(|it| whole(base, it)))
        .collect()
}
