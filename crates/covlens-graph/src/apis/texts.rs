//! Works out which strings a node may hold, by going backwards from it. Few nodes are ever asked.

use std::cell::{OnceCell, RefCell};

use covlens_model::facts::{self, Action, NOTHING, Part};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Flow, SiteId};
use crate::program::{FunctionId, Node, Place};

/// In a text, it stands for a part that is not known.
pub const HOLE: char = '\0';

const MOST_ALTERNATIVES: usize = 16;
const LONGEST: usize = 1000;
/// So many nodes are looked at for one question.
const EFFORT: usize = 400;
/// How many helpers may stand between an address and its use.
const MOST_HELPERS: usize = 3;
const MOST_CALLERS: usize = 500;

pub struct Texts<'f> {
    flow: &'f Flow<'f>,
    /// For each node where its sources start in the second, which has them all.
    sources: OnceCell<(Vec<u32>, Vec<Node>)>,
    callers: OnceCell<FxHashMap<FunctionId, Vec<SiteId>>>,
    origins_by_file: RefCell<FxHashMap<u32, FxHashMap<facts::Node, Origin>>>,
}

#[derive(Clone, Copy)]
enum Origin {
    Text(facts::Name),
    Join(u32),
    Parameter(FunctionId),
    Result(SiteId),
}

/// A call, and the calls by which its function was reached, the innermost first.
pub struct Question<'t, 'f> {
    texts: &'t Texts<'f>,
    pub sites: Vec<SiteId>,
    /// The code of the parts that are not known.
    pub hints: String,
    /// Whether a parameter of the outermost function was met.
    needs_caller: bool,
    effort: usize,
    visiting: FxHashSet<Node>,
}

impl<'f> Texts<'f> {
    pub fn new(flow: &'f Flow<'f>) -> Self {
        Self {
            flow,
            sources: OnceCell::new(),
            callers: OnceCell::new(),
            origins_by_file: RefCell::default(),
        }
    }

    pub fn about(&self, site: SiteId) -> Question<'_, 'f> {
        self.question(vec![site])
    }

    fn question(&self, sites: Vec<SiteId>) -> Question<'_, 'f> {
        Question {
            texts: self,
            sites,
            hints: String::new(),
            needs_caller: false,
            effort: 0,
            visiting: FxHashSet::default(),
        }
    }

    /// Asks about the site, and then, for as long as `ask` finds too little and a parameter is to
    /// blame, once for each caller. `ask` learns whether it is the last try, and says whether it is
    /// content.
    pub fn for_each_caller(&self, site: SiteId, mut ask: impl FnMut(&mut Question, bool) -> bool) {
        let mut waiting = vec![vec![site]];
        let mut count = 0;
        while let Some(sites) = waiting.pop() {
            let mut question = self.question(sites.clone());
            if ask(&mut question, false) {
                continue;
            }
            let callers = self.callers_of(question.function());
            count += callers.len();
            match question.needs_caller
                && sites.len() <= MOST_HELPERS
                && !callers.is_empty()
                && count <= MOST_CALLERS
            {
                true => waiting.extend(callers.iter().map(|&it| [&sites[..], &[it]].concat())),
                false => _ = ask(&mut self.question(sites), true),
            }
        }
    }

    fn callers_of(&self, function: FunctionId) -> &[SiteId] {
        let callers = self.callers.get_or_init(|| {
            let mut callers: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (id, site) in (0..).zip(&self.flow.sites) {
                site.targets
                    .iter()
                    .for_each(|it| callers.entry(it.function).or_default().push(id));
            }
            callers
        });
        callers.get(&function).map_or(&[], Vec::as_slice)
    }

    fn sources_of(&self, node: Node) -> &[Node] {
        let (starts, all) = self.sources.get_or_init(|| {
            let copies = Vec::from_iter(self.flow.copies());
            let mut starts = vec![0; self.flow.node_count() + 1];
            copies.iter().for_each(|it| starts[it.1 as usize] += 1);
            (1..starts.len()).for_each(|it| starts[it] += starts[it - 1]);
            let mut all = vec![NOTHING; copies.len()];
            for (from, to) in copies {
                starts[to as usize] -= 1;
                all[starts[to as usize] as usize] = from;
            }
            (starts, all)
        });
        &all[starts[node as usize] as usize..starts[node as usize + 1] as usize]
    }

    fn origin_of(&self, node: Node) -> Option<(Place<'f>, Origin)> {
        let place = self.flow.program.place_of_node(node)?;
        let mut by_file = self.origins_by_file.borrow_mut();
        let origins = by_file
            .entry(place.index)
            .or_insert_with(|| self.origins_in(place));
        Some((place, *origins.get(&place.own_node(node))?))
    }

    fn origins_in(&self, place: Place) -> FxHashMap<facts::Node, Origin> {
        let facts = &place.unit.facts;
        let mut origins =
            FxHashMap::from_iter(facts.steps.iter().filter_map(|step| match step.action {
                Action::Text(name) => Some((step.to, Origin::Text(name))),
                Action::Join(index) => Some((step.to, Origin::Join(index))),
                _ => None,
            }));
        for (index, function) in (0..).zip(&facts.functions) {
            let origin = Origin::Parameter(place.function(index));
            origins.extend(function.parameters.iter().map(|it| (it.node, origin)));
        }
        let sites = &self.flow.sites;
        let first = sites.partition_point(|it| it.place.index < place.index);
        for (id, site) in (first as SiteId..)
            .zip(&sites[first..])
            .take_while(|it| it.1.place.index == place.index)
        {
            let result = site
                .call
                .results
                .first()
                .filter(|_| !site.targets.is_empty());
            origins.extend(result.map(|&it| (it, Origin::Result(id))));
        }
        origins
    }
}

impl Question<'_, '_> {
    /// The outermost site's.
    pub fn function(&self) -> FunctionId {
        self.texts
            .flow
            .site(self.sites[self.sites.len() - 1])
            .caller
    }

    pub fn line(&self) -> u32 {
        self.texts
            .flow
            .site(self.sites[self.sites.len() - 1])
            .call
            .lines[0]
    }

    /// Empty if nothing is known.
    pub fn texts_of(&mut self, node: Node) -> Vec<String> {
        self.effort = 0;
        self.evaluate(node, &Vec::from(&self.sites[1..]))
    }

    pub fn texts_of_all(&mut self, nodes: &[Node]) -> Vec<String> {
        nodes.iter().flat_map(|&it| self.texts_of(it)).collect()
    }

    /// For a parameter, the argument that the known callers give it.
    pub fn as_given(&self, mut node: Node) -> Node {
        for call in self.sites[1..].chunks(1) {
            node = self.argument_for(node, call).unwrap_or(node);
        }
        node
    }

    fn argument_for(&self, parameter: Node, calls: &[SiteId]) -> Option<Node> {
        let (flow, (place, Origin::Parameter(function))) =
            (self.texts.flow, self.texts.origin_of(parameter)?)
        else {
            return None;
        };
        calls.iter().find_map(|&id| {
            let target = flow
                .site(id)
                .targets
                .iter()
                .find(|it| it.function == function)?;
            let mut bindings = flow.bindings(id, *target);
            Some(
                bindings
                    .find(|it| it.1.is_some_and(|it| place.node(it.node) == parameter))?
                    .0,
            )
        })
    }

    fn evaluate(&mut self, node: Node, calls: &[SiteId]) -> Vec<String> {
        self.effort += 1;
        if node == NOTHING || self.effort > EFFORT || !self.visiting.insert(node) {
            return Vec::new();
        }
        let mut found = match self.texts.origin_of(node) {
            Some((place, Origin::Text(name))) => vec![place.name(name).to_owned()],
            Some((place, Origin::Join(index))) => {
                self.join(place, &place.unit.facts.joins[index as usize], calls)
            }
            Some((_, Origin::Parameter(function))) => self.parameter(node, function, calls),
            Some((_, Origin::Result(site))) => self.result(site, calls),
            None => self.evaluate_all(self.texts.sources_of(node), calls),
        };
        self.visiting.remove(&node);
        found.sort();
        found.dedup();
        found.truncate(MOST_ALTERNATIVES);
        found
    }

    fn evaluate_all(&mut self, nodes: &[Node], calls: &[SiteId]) -> Vec<String> {
        nodes
            .iter()
            .take(EFFORT)
            .flat_map(|&it| self.evaluate(it, calls))
            .collect()
    }

    fn parameter(&mut self, node: Node, function: FunctionId, calls: &[SiteId]) -> Vec<String> {
        if let Some(argument) = self.argument_for(node, calls) {
            return self.evaluate(argument, calls);
        }
        let flow = self.texts.flow;
        let is_entered = |&id: &SiteId| {
            flow.site(id)
                .targets
                .iter()
                .any(|it| it.function == function)
        };
        let sources = self.texts.sources_of(node);
        if calls.iter().any(is_entered) {
            // It was given nothing, so only its default counts, which is none of the calls' arguments.
            let arguments = self.texts.callers_of(function).iter().flat_map(|&id| {
                flow.site(id)
                    .arguments()
                    .chain(flow.site(id).keywords().map(|it| it.1))
            });
            let arguments = FxHashSet::from_iter(arguments);
            let defaults =
                Vec::from_iter(sources.iter().copied().filter(|it| !arguments.contains(it)));
            return self.evaluate_all(&defaults, calls);
        }
        if function == self.function() {
            self.needs_caller = true;
            return Vec::new();
        }
        self.evaluate_all(sources, calls)
    }

    fn result(&mut self, id: SiteId, calls: &[SiteId]) -> Vec<String> {
        let flow = self.texts.flow;
        let mut nodes = Vec::new();
        for &target in &flow.site(id).targets {
            let (place, function) = flow.program.function(target.function);
            let returned = flow
                .bindings(id, target)
                .filter(|it| it.1.is_some_and(|it| it.is_returned));
            nodes.extend(
                returned
                    .map(|it| it.0)
                    .chain(function.results.first().map(|&it| place.node(it))),
            );
        }
        self.evaluate_all(&nodes, &[&[id], calls].concat())
    }

    fn join(&mut self, place: Place, parts: &[Part], calls: &[SiteId]) -> Vec<String> {
        let mut wholes = vec![String::new()];
        for part in parts {
            let mut alternatives = match *part {
                Part::Literal(name) => vec![place.name(name).to_owned()],
                Part::Value(node, code) => {
                    // Only what comes before the path can name the host.
                    if wholes.iter().all(|it| !it.replace("://", "").contains('/')) {
                        self.hints.extend([place.name(code), " "]);
                    }
                    self.evaluate(place.node(node), calls)
                }
            };
            alternatives.extend(alternatives.is_empty().then(|| HOLE.to_string()));
            let longer = wholes
                .iter()
                .flat_map(|start| alternatives.iter().map(move |it| format!("{start}{it}")));
            wholes = longer
                .filter(|it| it.len() <= LONGEST)
                .take(MOST_ALTERNATIVES)
                .collect();
        }
        wholes
    }
}
