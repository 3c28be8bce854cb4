//! Objects, their members, and what they inherit.

use covlens_model::facts::{ELEMENT, NOTHING, ObjectKind};
use smallvec::SmallVec;

use super::values::{FOREIGN, UNKNOWN};
use super::{Edge, Flow, MOST_VALUES, Value, ValueId};
use crate::program::{FunctionId, Name, Node};

pub type ObjectId = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Module,
    Class,
    Type,
    Interface,
    Signature,
    Function(FunctionId),
}

pub struct Object {
    kind: Kind,
    /// That of its instances is the next.
    pub value: ValueId,
    names: SmallVec<[Name; 4]>,
    /// Few objects have any of this.
    family: Option<Box<Family>>,
}

#[derive(Default)]
struct Family {
    parents: Vec<ValueId>,
    /// It holds its instances and those of its subclasses.
    selves: Node,
    /// Each gets all members whose names start so.
    collectors: Vec<(Name, Node)>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub node: Node,
    pub is_defined: bool,
    is_read: bool,
    /// Whether it takes in the parents' members of the same name.
    is_delegated: bool,
}

impl From<ObjectKind> for Kind {
    fn from(kind: ObjectKind) -> Self {
        match kind {
            ObjectKind::Plain => Self::Plain,
            ObjectKind::Class => Self::Class,
            ObjectKind::Type => Self::Type,
            ObjectKind::Interface => Self::Interface,
            ObjectKind::Signature => Self::Signature,
        }
    }
}

impl<'a> Flow<'a> {
    /// Returns its value.
    pub(super) fn new_object(&mut self, kind: Kind) -> ValueId {
        let (id, value) = (self.objects.len() as ObjectId, self.values.len() as ValueId);
        self.values.extend([Value::Object(id), Value::Instance(id)]);
        self.objects.push(Object {
            kind,
            value,
            names: SmallVec::new(),
            family: None,
        });
        value
    }

    pub fn kind_of(&self, object: ObjectId) -> Kind {
        self.objects[object as usize].kind
    }

    fn family(&mut self, object: ObjectId) -> &mut Family {
        self.objects[object as usize].family.get_or_insert_default()
    }

    fn parents_of(&self, object: ObjectId) -> &[ValueId] {
        self.objects[object as usize]
            .family
            .as_ref()
            .map_or(&[], |it| &it.parents)
    }

    /// It and all that it inherits from, the nearest first.
    pub fn lineage(&self, object: ObjectId) -> Vec<ObjectId> {
        let mut lineage = vec![object];
        let mut next = 0;
        while let Some(&heir) = lineage.get(next).filter(|_| lineage.len() < MOST_VALUES) {
            for parent in self
                .parents_of(heir)
                .iter()
                .filter_map(|&it| self.value(it).object())
            {
                if !lineage.contains(&parent) {
                    lineage.push(parent);
                }
            }
            next += 1;
        }
        lineage
    }

    /// Its own that hold anything, or that it defines.
    pub fn members_of(&self, object: ObjectId) -> impl Iterator<Item = (&'a str, Member)> {
        let names = self.objects[object as usize].names.iter();
        names.map(move |&name| (self.name(name), self.members[&(object, name)]))
    }

    pub(super) fn defines(&self, object: ObjectId, name: &str) -> bool {
        self.own_member(object, name)
            .is_some_and(|it| it.is_defined)
    }

    fn own_member(&self, object: ObjectId, name: &str) -> Option<&Member> {
        self.members.get(&(object, *self.names.ids.get(name)?))
    }

    /// The nodes of the member in each object of `node`, and in what those inherit from.
    pub fn members_named(&self, node: Node, name: &str) -> Vec<Node> {
        let objects = self.values_of(node).filter_map(Value::object);
        objects
            .flat_map(|it| self.member_in_lineage(it, name))
            .collect()
    }

    pub fn member_in_lineage(&self, object: ObjectId, name: &str) -> Vec<Node> {
        let mut nodes = Vec::new();
        for member in self
            .lineage(object)
            .into_iter()
            .filter_map(|it| self.own_member(it, name))
        {
            nodes.push(member.node);
            if member.is_defined {
                break;
            }
        }
        nodes
    }

    fn member(&mut self, object: ObjectId, name: Name) -> &mut Member {
        if !self.members.contains_key(&(object, name)) {
            let node = self.new_node();
            self.objects[object as usize].names.push(name);
            let family = self.objects[object as usize].family.as_ref();
            for (start, to) in family.map(|it| it.collectors.clone()).unwrap_or_default() {
                self.collect_member((name, node), (start, to));
            }
            let member = Member {
                node,
                is_defined: false,
                is_read: false,
                is_delegated: false,
            };
            return self.members.entry((object, name)).or_insert(member);
        }
        self.members
            .get_mut(&(object, name))
            .expect("it was just found")
    }

    /// Does `edge` with each value that the member may have.
    pub(super) fn load(&mut self, base: ValueId, name: Name, edge: Edge) {
        let Some(object) = self.value(base).object() else {
            let value = self.member_of_library(base, name);
            if value == FOREIGN && self.is_fastify(base) {
                self.load(self.decorations, name, edge);
            }
            return self.deliveries.push((edge, value));
        };
        let member = self.member(object, name);
        let (node, was_read) = (member.node, std::mem::replace(&mut member.is_read, true));
        if !was_read && !member.is_defined {
            self.delegations.push((object, name));
        }
        self.connect(node, edge);
    }

    pub(super) fn delegate(&mut self, (object, name): (ObjectId, Name)) {
        // Go's fields by position are a struct's own.
        let is_position = self.name(name).starts_with('#');
        let member = self.member(object, name);
        if !member.is_defined && !is_position {
            member.is_delegated = true;
            let node = member.node;
            for index in 0..self.parents_of(object).len() {
                self.load(self.parents_of(object)[index], name, Edge::Copy(node));
            }
        }
    }

    pub(super) fn store(&mut self, base: ValueId, name: Name, from: Node, defines: bool) {
        let base = if self.is_fastify(base) {
            self.decorations
        } else {
            base
        };
        if let Some(object) = self.value(base).object() {
            let member = self.member(object, name);
            member.is_defined |= defines;
            let to = member.node;
            self.copy(from, to);
        }
    }

    pub(super) fn load_all(&mut self, base: ValueId, start: Name, to: Node) {
        let Some(object) = self.value(base).object() else {
            return self.add(to, if base == FOREIGN { FOREIGN } else { UNKNOWN });
        };
        // Any member of an instance would be too much of a guess, and a class may be a collection.
        let element = self.names.id(ELEMENT);
        self.load(base, element, Edge::Copy(to));
        if self.name(start).is_empty()
            && !matches!(self.kind_of(object), Kind::Plain | Kind::Module)
        {
            return self.add(to, UNKNOWN);
        }
        for owner in self.lineage(object) {
            if self.family(owner).collectors.len() < MOST_VALUES
                && !self.family(owner).collectors.contains(&(start, to))
            {
                self.family(owner).collectors.push((start, to));
            }
            for name in self.objects[owner as usize].names.clone() {
                self.collect_member((name, self.members[&(owner, name)].node), (start, to));
            }
        }
    }

    fn collect_member(&mut self, (name, node): (Name, Node), (start, to): (Name, Node)) {
        if self.name(name).starts_with(self.name(start)) {
            self.copy(node, to);
        }
    }

    pub(super) fn add_parent(&mut self, heir: ObjectId, parent: ValueId) {
        let parents = self.parents_of(heir);
        if parents.len() >= MOST_VALUES
            || parents.contains(&parent)
            || self.value(parent).object() == Some(heir)
        {
            return;
        }
        self.family(heir).parents.push(parent);
        for name in self.objects[heir as usize].names.clone() {
            let member = self.members[&(heir, name)];
            if member.is_delegated {
                self.load(parent, name, Edge::Copy(member.node));
            }
        }
        if let Value::Object(class) = self.value(parent)
            && matches!(self.kind_of(heir), Kind::Class | Kind::Interface)
        {
            let (own, wider) = (self.selves_of(heir), self.selves_of(class));
            self.copy(own, wider);
        }
    }

    fn selves_of(&mut self, class: ObjectId) -> Node {
        if self.family(class).selves == NOTHING {
            let (node, instance) = (self.new_node(), self.id_of(Value::Instance(class)));
            self.family(class).selves = node;
            self.add(node, instance);
        }
        self.family(class).selves
    }

    pub(super) fn instantiate(&mut self, class: ValueId, to: Node) {
        let instance = match self.value(class) {
            Value::Object(id) if matches!(self.kind_of(id), Kind::Module | Kind::Plain) => return,
            Value::Object(id) => self.id_of(Value::Instance(id)),
            _ => self.instance_of_library(class, to),
        };
        self.add(to, instance);
    }

    pub(super) fn instantiate_any(&mut self, class: ValueId, to: Node) {
        self.instantiate(class, to);
        if let Value::Object(id) = self.value(class)
            && matches!(self.kind_of(id), Kind::Class | Kind::Interface)
        {
            let selves = self.selves_of(id);
            self.copy(selves, to);
        }
    }

    pub(super) fn collect(&mut self, element: ValueId, to: Node) {
        // Foreign types cannot be told apart, and their collections should not all be one.
        let is_shared = self.value(element).object().is_some();
        let collection = self.collections.get(&element).copied().unwrap_or_else(|| {
            let (collection, name) = (self.new_object(Kind::Plain), self.names.id(ELEMENT));
            let node = self.member(self.objects.len() as ObjectId - 1, name).node;
            self.add(node, element);
            self.collections
                .extend(is_shared.then_some((element, collection)));
            collection
        });
        self.add(to, collection);
    }
}
