//! Joins each request to the entry points that may answer it, in one graph or in several.

use covlens_model::graph::{Address, EntryPoint, Graph, Host, Request, Unresolved};
use rustc_hash::FxHashMap;

use crate::apis::{is_same_method, segments};

/// Anyone's domain may start with these.
const PLAIN_HOSTS: [&str; 4] = ["api", "app", "www", "web"];
const INNER_DOMAINS: [&str; 4] = [".local", ".internal", ".svc", ".localhost"];

#[derive(Clone, Copy)]
pub struct Link {
    pub from: u32,
    pub line: u32,
    pub entry: u32,
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Links {
    pub links: Vec<Link>,
    /// The requests that nothing answers.
    pub unanswered: Vec<Unresolved>,
}

/// How well a route fits, the worst first: whether it fits the whole path, and its plain segments.
type Fit = (bool, usize);

impl Links {
    pub fn of(graph: &Graph) -> Self {
        let mut by_word: FxHashMap<String, Vec<u32>> = FxHashMap::default();
        for (index, entry) in (0..).zip(&graph.entry_points) {
            words_of(&entry.address).for_each(|word| by_word.entry(word).or_default().push(index));
        }
        let mut all = Self::default();
        for request in &graph.requests {
            let words = words_of(&request.address).chain([String::new()]);
            let mut candidates =
                Vec::from_iter(words.filter_map(|it| by_word.get(&it)).flatten().copied());
            candidates.sort_unstable();
            candidates.dedup();
            all.add(graph, request, &candidates);
        }
        all
    }

    fn add(&mut self, graph: &Graph, request: &Request, candidates: &[u32]) {
        let entry = |index: u32| &graph.entry_points[index as usize];
        let fitting = candidates
            .iter()
            .filter_map(|&it| Some((it, fit(&request.address, &entry(it).address)?)));
        let mut fitting = Vec::from_iter(fitting);
        let file = graph.file_of(request.from);
        let is_named = |it: &EntryPoint| names(&request.host, &it.service);
        let is_outside = matches!(&request.host, Host::Named(host) if host.contains('.') && !INNER_DOMAINS.iter().any(|it| host.ends_with(it)));
        fitting.retain(|it| {
            !is_outside || (is_named(entry(it.0)) && !PLAIN_HOSTS.contains(&&*entry(it.0).service))
        });
        // A host with a name of its own has no more of the path in it.
        fitting.retain(|it| {
            it.1.0
                || matches!(&request.host, Host::Hinted(code) if !code.is_empty())
                || has_hole(entry(it.0))
        });
        keep_best(&mut fitting, |it| is_named(entry(it.0)));
        // A gateway hands a path on to another service, while a test calls its own.
        let is_own = |it: &EntryPoint| {
            file.service.as_ref() == Some(&it.service)
                && graph.file_of(it.function).project == file.project
        };
        keep_best(&mut fitting, |it| it.1.1 > 0);
        keep_best(&mut fitting, |it| is_own(entry(it.0)) == file.is_test);
        keep_best(&mut fitting, |it| it.1);
        keep_best(&mut fitting, |it| {
            graph.file_of(entry(it.0).function).project == file.project
        });

        if fitting.is_empty() {
            let reason = match &request.host {
                Host::Named(host) if is_outside => format!("{host} is none of the known services"),
                _ => "no known service has this API".to_owned(),
            };
            self.unanswered.push(Unresolved {
                from: request.from,
                line: request.line,
                call: request.address.to_string(),
                reason,
            });
        }
        self.links
            .extend(fitting.iter().map(|&(entry, (is_whole, _))| Link {
                from: request.from,
                line: request.line,
                entry,
                is_certain: is_whole && !is_outside && fitting.len() == 1,
            }));
    }
}

fn has_hole(entry: &EntryPoint) -> bool {
    matches!(&entry.address, Address::Http { path, .. } if path.contains("{}"))
}

fn keep_best<T, K: Ord>(items: &mut Vec<T>, merit: impl Fn(&T) -> K) {
    let best = items.iter().map(&merit).max();
    items.retain(|it| Some(merit(it)) == best);
}

/// A request and its route share one. A route that has none goes under the empty one.
fn words_of(address: &Address) -> impl Iterator<Item = String> {
    let mut words = match address {
        Address::Http { path, .. } => segments(path)
            .filter(|it| !it.contains('{'))
            .map(str::to_owned)
            .collect(),
        Address::Grpc { method, .. } => vec![method.replace('_', "").to_ascii_lowercase()],
    };
    words.extend(words.is_empty().then(String::new));
    words.into_iter()
}

fn names(host: &Host, service: &str) -> bool {
    /// A shorter name has to be a word of its own.
    const SHORTEST_PART: usize = 4;
    let text = match host {
        Host::Named(name) => name.split('.').next().unwrap_or_default(),
        Host::Hinted(code) => code,
    };
    let (text, service) = (text.to_lowercase(), service.to_lowercase());
    let is_border = |it: char| !it.is_alphanumeric();
    let letters = service.replace(is_border, "");
    let stem = letters
        .trim_end_matches("service")
        .trim_end_matches("svc")
        .trim_end_matches('s');
    match stem.len() < SHORTEST_PART {
        true => text.split(is_border).any(|it| it == letters),
        false => text.replace(is_border, "").contains(stem),
    }
}

fn fit(request: &Address, entry: &Address) -> Option<Fit> {
    match (request, entry) {
        (
            Address::Grpc {
                service: asked,
                method,
            },
            Address::Grpc {
                service,
                method: own,
            },
        ) => {
            let ends_with = |whole: &str, end: &str| {
                whole
                    .strip_suffix(end)
                    .is_some_and(|it| it.is_empty() || it.ends_with('.'))
            };
            (is_same_method(method, own)
                && (ends_with(service, asked) || ends_with(asked, service)))
            .then_some((true, 1))
        }
        (
            Address::Http {
                method,
                path: asked,
                ..
            },
            Address::Http {
                method: own,
                path,
                is_open_ended,
            },
        ) => {
            method
                .as_ref()
                .zip(own.as_ref())
                .is_none_or(|(a, b)| a == b)
                .then_some(())?;
            let (asked, route) = (
                Vec::from_iter(segments(asked)),
                Vec::from_iter(segments(path)),
            );
            let whole = plain_segments(&asked, &route, *is_open_ended).map(|it| (true, it));
            // What is not known of a base address or a prefix may be some of the path.
            let by_end = || {
                let (asked_end, route_end) = match route.iter().rposition(|it| *it == "{}") {
                    Some(hole) => (
                        asked.get(asked.len().checked_sub(route.len() - hole - 1)?..)?,
                        &route[hole + 1..],
                    ),
                    None => (
                        &asked[..],
                        route.get(route.len().checked_sub(asked.len())?..)?,
                    ),
                };
                Some((
                    false,
                    plain_segments(asked_end, route_end, false).filter(|it| *it > 0)?,
                ))
            };
            whole.or_else(by_end)
        }
        _ => None,
    }
}

/// How many the two share. `None` if the route does not take the path.
fn plain_segments(asked: &[&str], route: &[&str], is_open_ended: bool) -> Option<usize> {
    let pairs = asked.iter().zip(route);
    let is_long_enough = asked.len() == route.len() || (is_open_ended && asked.len() > route.len());
    let fits = is_long_enough
        && pairs
            .clone()
            .all(|(asked, own)| asked == own || own.contains('{'));
    let count = pairs
        .filter(|(asked, own)| asked == own && !own.contains('{'))
        .count();
    // A route for everything, such as that of static files, says nothing.
    (fits && (count > 0 || !is_open_ended || asked.is_empty())).then_some(count)
}
