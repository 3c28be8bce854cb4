//! Works out which values each node may hold, by following all steps until nothing changes.
//!
//! Like Go's variable type analysis, it takes all instances of a class for one, and all calls of a
//! function together. Nothing here recurses, so cycles and long chains cost no stack.

mod autoloading;
mod calling;
mod guessing;
mod libraries;
mod loading;
mod objects;
mod values;

use covlens_model::facts::{self, NOTHING};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use autoloading::{Autoload, Plugin};
pub use calling::{Site, SiteId};
pub use libraries::{Framework, Handle, Role};
pub use objects::{Kind, ObjectId};
pub use values::{Value, ValueId};

use crate::program::{Name, Node, Place, Program};
use objects::{Member, Object};
use values::MANY;

/// Past this, a node only says that it holds many. That keeps the work in step with the code.
const MOST_VALUES: usize = 200;
/// A large or tangled program gets less room than that, down to this.
const LEAST_ROOM: usize = 6;
/// Shared among the nodes, it gives the room to start with.
const ROOM_OF_ALL: usize = 12_000_000;
/// The room is halved each time that so many values have been delivered.
const DELIVERIES_PER_ROOM: usize = 2_000_000;
const END_OF_LIST: u32 = u32::MAX;

pub struct Flow<'a> {
    pub program: &'a Program<'a>,
    pub sites: Vec<Site<'a>>,
    /// The calls of what a known library offers.
    pub library_calls: Vec<(SiteId, ValueId)>,
    pub autoloads: Vec<Autoload<'a>>,
    sets: Vec<Set>,
    /// How many values a node may still get.
    room: usize,
    delivery_count: usize,
    /// Each with the index of the next one of its node.
    edges: Vec<(Edge, u32)>,
    values: Vec<Value>,
    known_values: FxHashMap<Value, ValueId>,
    objects: Vec<Object>,
    members: FxHashMap<(ObjectId, Name), Member>,
    collections: FxHashMap<ValueId, ValueId>,
    names: Names<'a>,
    /// What Go's middleware hands to the next handler, which the library may make any.
    response_writers: Node,
    /// The object that has what Fastify's routers are decorated with.
    decorations: ValueId,
    unsettled: Vec<Node>,
    deliveries: Vec<(Edge, ValueId)>,
    /// These wait until nothing else is left, by when it is known what each object defines itself.
    delegations: Vec<(ObjectId, Name)>,
}

#[derive(Clone)]
struct Set {
    values: SmallVec<[ValueId; 4]>,
    /// So many have been taken along all its edges.
    delivered: u32,
    first_edge: u32,
}

/// What happens with each value of a node.
#[derive(Clone, Copy)]
enum Edge {
    Copy(Node),
    /// It copies only what can be called or served.
    Pass(Node),
    Load(Name, Node),
    LoadAll(Name, Node),
    Store(Name, Node),
    Define(Name, Node),
    /// Its objects inherit from those of this node.
    Inherit(Node),
    Bequeath(ObjectId),
    Instantiate(Node),
    InstantiateAny(Node),
    Collect(Node),
    Narrow(Node, Node),
    Call(SiteId),
    /// To a member that a call runs in the place of what it names, such as a constructor.
    CallInstead(SiteId),
    Send(SiteId),
    /// Its functions get this as their first argument.
    Supply(ValueId),
}

#[derive(Default)]
struct Names<'a> {
    texts: Vec<&'a str>,
    ids: FxHashMap<&'a str, Name>,
}

impl<'a> Names<'a> {
    fn id(&mut self, text: &'a str) -> Name {
        *self.ids.entry(text).or_insert_with(|| {
            self.texts.push(text);
            self.texts.len() as Name - 1
        })
    }

    fn text(&self, name: Name) -> &'a str {
        self.texts[name as usize]
    }
}

impl Set {
    fn empty() -> Self {
        Self {
            values: SmallVec::new(),
            delivered: 0,
            first_edge: END_OF_LIST,
        }
    }
}

impl<'a> Flow<'a> {
    pub fn of(program: &'a Program<'a>) -> Self {
        let mut flow = Self {
            program,
            sites: Vec::new(),
            library_calls: Vec::new(),
            autoloads: Vec::new(),
            sets: vec![Set::empty(); program.node_count().max(1) as usize],
            room: (ROOM_OF_ALL / program.node_count().max(1) as usize)
                .clamp(LEAST_ROOM, MOST_VALUES),
            delivery_count: 0,
            edges: Vec::new(),
            values: vec![Value::Unknown, Value::Foreign, Value::Many],
            known_values: FxHashMap::default(),
            objects: Vec::new(),
            members: FxHashMap::default(),
            collections: FxHashMap::default(),
            names: Names::default(),
            response_writers: NOTHING,
            decorations: values::UNKNOWN,
            unsettled: Vec::new(),
            deliveries: Vec::new(),
            delegations: Vec::new(),
        };
        flow.response_writers = flow.new_node();
        flow.decorations = flow.new_object(Kind::Class);
        flow.load_program();
        flow.settle();
        flow.guess();
        flow
    }

    pub fn values_of(&self, node: Node) -> impl Iterator<Item = Value> + Clone {
        self.sets[node as usize]
            .values
            .iter()
            .map(|&it| self.value(it))
    }

    pub fn value(&self, id: ValueId) -> Value {
        self.values[id as usize]
    }

    pub fn name(&self, name: Name) -> &'a str {
        self.names.text(name)
    }

    pub fn node_count(&self) -> usize {
        self.sets.len()
    }

    /// Each pair of nodes of which the first is copied to the second.
    pub fn copies(&self) -> impl Iterator<Item = (Node, Node)> {
        (0..).zip(&self.sets).flat_map(move |(from, set)| {
            let first = self.edges.get(set.first_edge as usize);
            let edges = std::iter::successors(first, |it| self.edges.get(it.1 as usize));
            edges.filter_map(move |it| match it.0 {
                Edge::Copy(to) => Some((from, to)),
                _ => None,
            })
        })
    }

    fn new_node(&mut self) -> Node {
        self.sets.push(Set::empty());
        self.sets.len() as Node - 1
    }

    fn add(&mut self, node: Node, value: ValueId) {
        let set = &mut self.sets[node as usize];
        if node == NOTHING || set.values.contains(&value) {
            return;
        }
        // Routers and clients are few, and the APIs depend on them.
        let is_spared = || {
            set.values.len() < MOST_VALUES
                && matches!(
                    self.values[value as usize],
                    Value::Handle(Handle {
                        role: Role::Router(_) | Role::Stub(_),
                        ..
                    })
                )
        };
        let value = match set.values.len() < self.room || is_spared() {
            true => value,
            false if set.values.contains(&MANY) => return,
            false => MANY,
        };
        if set.delivered as usize == set.values.len() {
            self.unsettled.push(node);
        }
        set.values.push(value);
    }

    fn connect(&mut self, node: Node, edge: Edge) {
        if node == NOTHING {
            return;
        }
        let set = &mut self.sets[node as usize];
        self.edges.push((edge, set.first_edge));
        set.first_edge = self.edges.len() as u32 - 1;
        let delivered = &set.values[..set.delivered as usize];
        self.deliveries
            .extend(delivered.iter().map(|&it| (edge, it)));
    }

    fn copy(&mut self, from: Node, to: Node) {
        if to != NOTHING && from != to {
            self.connect(from, Edge::Copy(to));
        }
    }

    fn settle(&mut self) {
        loop {
            if let Some((edge, value)) = self.deliveries.pop() {
                self.deliver(edge, value);
            } else if let Some(node) = self.unsettled.pop() {
                self.deliver_news_of(node as usize);
            } else if self.delegations.is_empty() {
                return;
            } else {
                std::mem::take(&mut self.delegations)
                    .into_iter()
                    .for_each(|it| self.delegate(it));
            }
        }
    }

    fn deliver_news_of(&mut self, node: usize) {
        while let Some(&value) = self.sets[node]
            .values
            .get(self.sets[node].delivered as usize)
        {
            self.sets[node].delivered += 1;
            let mut index = self.sets[node].first_edge;
            while let Some(&(edge, next)) = self.edges.get(index as usize) {
                self.deliver(edge, value);
                index = next;
            }
        }
    }

    fn deliver(&mut self, edge: Edge, value: ValueId) {
        self.delivery_count += 1;
        if self.delivery_count.is_multiple_of(DELIVERIES_PER_ROOM) {
            self.room = LEAST_ROOM.max(self.room / 2);
        }
        match edge {
            Edge::Copy(to) => self.add(to, value),
            Edge::Pass(to) if self.can_be_served(value) => self.add(to, value),
            Edge::Pass(_) => {}
            Edge::Load(name, to) => self.load(value, name, Edge::Copy(to)),
            Edge::LoadAll(start, to) => self.load_all(value, start, to),
            Edge::Store(name, from) => self.store(value, name, from, false),
            Edge::Define(name, from) => self.store(value, name, from, true),
            Edge::Inherit(parents) => self
                .value(value)
                .object()
                .into_iter()
                .for_each(|it| self.connect(parents, Edge::Bequeath(it))),
            Edge::Bequeath(heir) => self.add_parent(heir, value),
            Edge::Instantiate(to) => self.instantiate(value, to),
            Edge::InstantiateAny(to) => self.instantiate_any(value, to),
            Edge::Collect(to) => self.collect(value, to),
            Edge::Narrow(from, to) if self.says_little(value) => self.copy(from, to),
            Edge::Narrow(..) => {}
            Edge::Supply(argument) => self.supply(value, argument),
            Edge::Call(site) => self.call(site, value),
            Edge::CallInstead(site) => self.call_instead(site, value),
            Edge::Send(site) => self.load(value, self.sites[site as usize].name, Edge::Call(site)),
        }
    }

    fn global_name(&mut self, place: Place<'a>, name: facts::Name) -> Name {
        self.names.id(place.name(name))
    }
}
