//! The edges of the graph, and the calls that have none.

use covlens_model::facts::{CallForm, NOTHING};
use covlens_model::graph::{Call, CallKind, Unresolved};
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::apis::Apis;
use crate::flow::{Flow, Site, SiteId, Value};
use crate::program::{Dialect, FunctionId, Node};

pub fn of(flow: &Flow, apis: &Apis) -> (Vec<Call>, Vec<Unresolved>) {
    let mut calls = Vec::new();
    let mut unresolved = Vec::new();
    let usual = Flow::usual_methods();
    for (id, site) in (0..).zip(&flow.sites) {
        let edge = |to, kind| Call {
            from: site.caller,
            to,
            kind,
            line: line_of(flow, site),
        };
        calls.extend(site.targets.iter().map(|it| {
            let is_relayed = site.call.is_relayed && !it.is_instead;
            edge(
                it.function,
                if is_relayed {
                    CallKind::Relayed
                } else {
                    kind_of(site)
                },
            )
        }));
        if !apis.registrations.contains(&id) {
            calls.extend(passed_functions(flow, id).map(|it| edge(it, CallKind::Passed)));
        }
        let name = flow.name(site.name);
        let is_usual = site.call.callee == NOTHING
            && site.place.unit.dialect != Dialect::Go
            && usual.contains(name);
        if let Some(reason) = why_unresolved(flow, site).filter(|_| !is_usual) {
            unresolved.push(Unresolved {
                from: site.caller,
                line: site.call.lines[0],
                call: name.to_owned(),
                reason: reason.to_owned(),
            });
        }
    }
    adopt_stray_closures(flow, apis, &mut calls);
    calls.par_sort_unstable();
    calls.dedup_by_key(|it| (it.from, it.to));
    (calls, unresolved)
}

/// That of a getter's call is not known, and its function's stands in.
fn line_of(flow: &Flow, site: &Site) -> u32 {
    match site.call.lines[0] {
        0 => flow.program.function(site.caller).1.lines[1],
        line => line,
    }
}

fn kind_of(site: &Site) -> CallKind {
    // In Go, a foreign type may be an interface. Elsewhere a foreign base class or decorator is likelier.
    let may_be_foreign = site.is_foreign && site.place.unit.dialect == Dialect::Go;
    match site.targets.len() {
        _ if site.is_guessed => CallKind::Guessed,
        1 if !site.is_open && !may_be_foreign => CallKind::Certain,
        _ => CallKind::Possible,
    }
}

fn why_unresolved(flow: &Flow, site: &Site) -> Option<&'static str> {
    let callee = site.place.node(site.call.callee);
    let mut values = flow.values_of(if callee == NOTHING {
        site.receiver
    } else {
        callee
    });
    let is_resolved =
        !site.targets.is_empty() || site.is_making || (site.is_foreign && !site.is_open);
    match site.call.form {
        CallForm::Implicit => None,
        _ if values.any(|it| it == Value::Many) => {
            Some("it may reach more functions than are kept apart")
        }
        _ if is_resolved => None,
        _ if callee == NOTHING => Some("nothing with such a method is seen to get there"),
        _ => Some("no function is seen to get there"),
    }
}

/// Those that it hands to something which may call them.
fn passed_functions<'f>(flow: &'f Flow, id: SiteId) -> impl Iterator<Item = FunctionId> + 'f {
    let site = flow.site(id);
    let mut nodes: SmallVec<[Node; 8]> = SmallVec::new();
    if site.call.form != CallForm::Implicit
        && (site.is_foreign || (site.targets.is_empty() && !site.is_making))
    {
        nodes.extend(site.arguments().chain(site.keywords().map(|it| it.1)));
    }
    for &target in &site.targets {
        let bindings = flow.bindings(id, target);
        nodes.extend(
            bindings
                .filter(|it| it.1.is_some_and(|it| it.is_relayed))
                .map(|it| it.0),
        );
    }
    // What it only hands on has an edge from whoever passed it first.
    for (position, argument) in site.arguments().enumerate().take(u8::BITS as usize) {
        if site.call.relayed_arguments & (1 << position) != 0 {
            nodes.retain(|it| *it != argument);
        }
    }
    nodes.sort_unstable();
    nodes.dedup();
    nodes
        .into_iter()
        .flat_map(|it| flow.values_of(it))
        .filter_map(|it| flow.as_function(it))
}

/// One that nothing is seen to call has probably gone to a library, as in a table of options.
fn adopt_stray_closures(flow: &Flow, apis: &Apis, calls: &mut Vec<Call>) {
    let mut is_reached = vec![false; flow.program.function_count()];
    let handlers = apis
        .entries
        .iter()
        .flat_map(|it| it.guards.iter().chain([&it.function]));
    let called = calls
        .iter()
        .filter(|it| it.kind != CallKind::Relayed)
        .map(|it| &it.to);
    called
        .chain(handlers)
        .for_each(|&it| is_reached[it as usize] = true);
    for id in (0..).zip(is_reached).filter(|it| !it.1).map(|it| it.0) {
        let (place, function) = flow.program.function(id);
        let is_wrapping = flow
            .program
            .function(place.function(function.parent))
            .1
            .is_wrapper;
        if function.parent != 0 && !is_wrapping {
            calls.push(Call {
                from: place.function(function.parent),
                to: id,
                kind: CallKind::Passed,
                line: function.lines[1],
            });
        }
    }
}
