//! The tests and manual cases of an API.

use covlens_model::graph::{Address, Case, EntryPoint, Graph, Test};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Neighbours;
use crate::apis::{is_same_method, of_route, segments, verb};

pub struct Relations<'g> {
    graph: &'g Graph,
    tests: FxHashMap<u32, Vec<&'g Test>>,
    /// By entry point.
    cases: FxHashMap<u32, Vec<&'g Case>>,
    /// Each case with an API of its own that the graph lacks.
    pub loose_ties: Vec<(&'g Case, &'g str)>,
}

#[derive(Default)]
pub struct Related<'g> {
    /// The recorded ones first.
    pub tests: Vec<RelatedTest<'g>>,
    /// Each with the entry point that it is tied to: this one, or one that calls it.
    pub cases: Vec<(&'g Case, u32)>,
}

pub struct RelatedTest<'g> {
    pub id: &'g str,
    pub project: Option<&'g str>,
    /// Otherwise only its code says that it gets there.
    pub is_recorded: bool,
}

impl Related<'_> {
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.cases.is_empty()
    }
}

impl<'g> Relations<'g> {
    pub fn of(graph: &'g Graph) -> Self {
        let mut relations = Self {
            graph,
            tests: FxHashMap::default(),
            cases: FxHashMap::default(),
            loose_ties: Vec::new(),
        };
        for test in &graph.tests {
            relations.tests.entry(test.function).or_default().push(test);
        }
        for case in &graph.cases {
            case.apis.iter().for_each(|it| relations.tie(case, it));
        }
        relations
    }

    /// The APIs of its own project go before those of others.
    fn tie(&mut self, case: &'g Case, api: &'g str) {
        let (graph, wanted) = (self.graph, Wanted::typed(api));
        let named = (0..).zip(&graph.entry_points).filter(|it| wanted.is(it.1));
        let (own, others): (Vec<_>, Vec<_>) =
            named.partition(|it| graph.file_of(it.1.function).project == case.project);
        let entries = if own.is_empty() { others } else { own };
        self.loose_ties
            .extend(entries.is_empty().then_some((case, api)));
        for (index, _) in entries {
            self.cases.entry(index).or_default().push(case);
        }
    }

    pub fn of_entry(&self, neighbours: &Neighbours, entry: u32) -> Related<'g> {
        let handler = self.graph.entry_points[entry as usize].function;
        let ascent = neighbours.ascend(&[handler], &[]);
        let tests_at = |function: &u32| self.tests.get(function).into_iter().flatten();
        let recorded = tests_at(&handler).filter(|it| it.is_recorded);
        let written = ascent
            .functions
            .iter()
            .flat_map(tests_at)
            .filter(|it| !it.is_recorded);
        let mut tests = Vec::from_iter(recorded.chain(written).map(|it| RelatedTest {
            id: &it.id,
            project: self.graph.file_of(it.function).project.as_deref(),
            is_recorded: it.is_recorded,
        }));
        let mut seen = FxHashSet::default();
        tests.retain(|it| seen.insert((it.id, it.project)));

        // A case of another route with the same handler says nothing of this one.
        let callers = ascent.entries.iter().filter(|it| it.1 != handler);
        let entries = [entry].into_iter().chain(callers.map(|it| it.0));
        let cases_at = |entry: u32| {
            self.cases
                .get(&entry)
                .into_iter()
                .flatten()
                .map(move |&it| (it, entry))
        };
        let mut cases = Vec::from_iter(entries.flat_map(cases_at));
        let mut seen = FxHashSet::default();
        cases.retain(|it| seen.insert((&it.0.name, &it.0.project)));
        Related { tests, cases }
    }
}

/// Such as `gateway POST /orders/:id`, in which the service and the method may be left out.
struct Wanted<'a> {
    service: String,
    method: Option<&'static str>,
    last_word: &'a str,
    shape: Vec<String>,
}

impl<'a> Wanted<'a> {
    fn typed(text: &'a str) -> Self {
        let mut words = Vec::from_iter(text.split_whitespace());
        let last_word = words.pop().unwrap_or_default();
        let method = words.pop_if(|it| verb(it).is_some() || it.eq_ignore_ascii_case("ANY"));
        Self {
            service: words.join(" "),
            method: method.and_then(verb),
            last_word,
            shape: shape_of(&of_route(last_word).0)
                .map(str::to_owned)
                .collect(),
        }
    }

    fn is(&self, entry: &EntryPoint) -> bool {
        let is_its_address = match &entry.address {
            Address::Http { method, path, .. } => {
                let methods = self.method.zip(method.as_deref());
                methods.is_none_or(|(a, b)| a == b) && shape_of(path).eq(&self.shape)
            }
            Address::Grpc { service, method } => {
                let parts = self.last_word.trim_start_matches('/').split_once('/');
                parts.is_some_and(|(typed, typed_method)| {
                    let names = [Some(&**service), service.rsplit('.').next()];
                    names.contains(&Some(typed)) && is_same_method(typed_method, method)
                })
            }
        };
        is_its_address
            && (self.service.is_empty() || self.service.eq_ignore_ascii_case(&entry.service))
    }
}

/// Without the names of parameters.
fn shape_of(path: &str) -> impl Iterator<Item = &str> {
    segments(path).map(|it| if it.contains('{') { "{}" } else { it })
}
