//! Collects a file's facts. An operation on `NOTHING` gives `NOTHING`, and leaves no step.

mod collections;
mod finishing;
mod scopes;
mod texts;

use covlens_model::facts::{
    Action, Call, CallForm, Declaration, ELEMENT, FIRST_FREE_NODE, Facts, Function, NOTHING, Name,
    Node, ObjectKind, Parameter, PluginFolder, Step,
};
use rustc_hash::FxHashMap;

pub use scopes::{ScopeKind, Scopes};
pub use texts::is_routing_word;

pub const ANONYMOUS: &str = "<anonymous>";
const TOP_LEVEL: &str = "<top level>";
const LONGEST_SIGNATURE: usize = 300;

pub struct FactsBuilder {
    facts: Facts,
    names: FxHashMap<Box<str>, Name>,
    /// Nodes that turned out to be other ones.
    aliases: FxHashMap<Node, Node>,
    /// The innermost last, each with the length that `qualifier` had before it.
    open_functions: Vec<(u32, usize)>,
    qualifier: String,
}

pub struct FunctionHead<'a> {
    /// `None` if it has none.
    pub name: Option<&'a str>,
    pub signature: &'a str,
    pub lines: [u32; 3],
}

impl FactsBuilder {
    pub fn new() -> Self {
        let mut builder = Self {
            facts: Facts {
                node_count: FIRST_FREE_NODE,
                ..Facts::default()
            },
            names: FxHashMap::default(),
            aliases: FxHashMap::default(),
            open_functions: vec![(0, 0)],
            qualifier: String::new(),
        };
        builder.name("");
        let name = builder.name(TOP_LEVEL);
        builder.facts.functions.push(Function {
            name,
            lines: [0, 1, u32::MAX],
            ..Function::default()
        });
        builder
    }

    pub fn name(&mut self, text: &str) -> Name {
        if let Some(&name) = self.names.get(text) {
            return name;
        }
        let name = self.facts.name_ends.len() as Name;
        self.facts.names.push_str(text);
        self.facts.name_ends.push(self.facts.names.len() as u32);
        self.names.insert(text.into(), name);
        name
    }

    pub fn set_package(&mut self, name: &str) {
        self.facts.package = self.name(name);
    }

    pub fn node(&mut self) -> Node {
        self.facts.node_count += 1;
        self.facts.node_count - 1
    }

    /// For an action that needs no `from`.
    pub fn make(&mut self, action: Action) -> Node {
        let to = self.node();
        self.put(action, to);
        to
    }

    pub fn put(&mut self, action: Action, to: Node) {
        let from = NOTHING;
        self.facts.steps.push(Step { action, from, to });
    }

    pub fn step(&mut self, action: Action, from: Node, to: Node) {
        if from != NOTHING && to != NOTHING {
            self.facts.steps.push(Step { action, from, to });
        }
    }

    pub fn derive(&mut self, action: Action, from: Node) -> Node {
        if from == NOTHING {
            return NOTHING;
        }
        let to = self.node();
        self.step(action, from, to);
        to
    }

    pub fn copy(&mut self, from: Node, to: Node) {
        self.step(Action::Copy, from, to);
    }

    pub fn union(&mut self, nodes: &[Node]) -> Node {
        let mut real = nodes.iter().copied().filter(|&it| it != NOTHING);
        if real.clone().count() < 2 {
            return real.next().unwrap_or(NOTHING);
        }
        let to = self.node();
        real.for_each(|from| self.copy(from, to));
        to
    }

    pub fn object(&mut self, kind: ObjectKind) -> Node {
        self.make(Action::Object(kind))
    }

    pub fn import(&mut self, specifier: &str) -> Node {
        let name = self.name(specifier);
        self.make(Action::Import(name))
    }

    pub fn load(&mut self, base: Node, member: &str) -> Node {
        let name = self.name(member);
        self.derive(Action::Load(name), base)
    }

    /// A load that may run a getter.
    pub fn read(&mut self, base: Node, member: &str) -> Node {
        let name = self.name(member);
        self.derive(Action::Read(name, self.function_index()), base)
    }

    pub fn load_all(&mut self, base: Node, prefix: &str) -> Node {
        let name = self.name(prefix);
        self.derive(Action::LoadAll(name), base)
    }

    pub fn store(&mut self, base: Node, member: &str, value: Node) {
        let name = self.name(member);
        self.step(Action::Store(name), value, base);
    }

    /// A store that may run a setter.
    pub fn write(&mut self, base: Node, member: &str, from: Node) {
        let action = Action::Write(self.name(member), self.function_index());
        if base != NOTHING {
            self.facts.steps.push(Step {
                action,
                from,
                to: base,
            });
        }
    }

    pub fn define(&mut self, base: Node, member: &str, value: Node) {
        let name = self.name(member);
        self.step(Action::Define(name), value, base);
    }

    pub fn element(&mut self, collection: Node) -> Node {
        self.load(collection, ELEMENT)
    }

    pub fn collection(&mut self, elements: &[Node]) -> Node {
        let collection = self.object(ObjectKind::Plain);
        for &element in elements {
            self.store(collection, ELEMENT, element);
        }
        collection
    }

    pub fn note_declaration(&mut self, name: &str, lines: [u32; 2]) {
        if self.function_index() == 0 {
            let name = self.name(name);
            self.facts.declarations.push(Declaration { name, lines });
        }
    }

    /// For the call that was added last.
    pub fn note_plugin_folder(&mut self, folder: &str, switches: &[(&str, Option<bool>)]) {
        let folder = PluginFolder {
            call: self.facts.calls.len() as u32 - 1,
            folder: self.name(folder),
            switches: switches.iter().map(|it| (self.name(it.0), it.1)).collect(),
        };
        self.facts.plugin_folders.push(folder);
    }

    fn function_index(&self) -> u32 {
        self.open_functions.last().map_or(0, |it| it.0)
    }

    /// The one that is being read.
    pub fn function(&mut self) -> &mut Function {
        let index = self.function_index() as usize;
        &mut self.facts.functions[index]
    }

    /// Qualifies the names of the functions until `unqualify` gets what this returns.
    pub fn qualify(&mut self, name: &str) -> usize {
        let length = self.qualifier.len();
        self.qualifier.extend([name, "."]);
        length
    }

    pub fn unqualify(&mut self, length: usize) {
        self.qualifier.truncate(length);
    }

    /// Returns a node that holds it.
    pub fn begin_function(&mut self, head: &FunctionHead) -> Node {
        let own_name = head.name.unwrap_or(ANONYMOUS);
        let words = Vec::from_iter(head.signature.split_whitespace()).join(" ");
        let function = Function {
            name: self.name(&format!("{}{own_name}", self.qualifier)),
            signature: self.name(&words[..words.floor_char_boundary(LONGEST_SIGNATURE)]),
            lines: head.lines,
            parent: self.function_index(),
            is_anonymous: own_name.starts_with('<'),
            ..Function::default()
        };
        let index = self.facts.functions.len() as u32;
        self.facts.functions.push(function);
        let length = self.qualify(own_name);
        self.open_functions.push((index, length));
        self.make(Action::Function(index))
    }

    pub fn end_function(&mut self) {
        if let Some((_, length)) = self.open_functions.pop() {
            self.unqualify(length);
        }
    }

    pub fn parameter(&mut self, name: &str, node: Node) {
        let name = self.name(name);
        self.function().parameters.push(Parameter {
            name,
            node,
            ..Parameter::default()
        });
    }

    /// Returns the collection that holds the remaining arguments.
    pub fn rest_parameter(&mut self) -> Node {
        let rest = self.node();
        self.function().rest = rest;
        self.collection(&[rest])
    }

    /// For a language in which a function has one result. Returns the node that holds that.
    pub fn give_result(&mut self, value: Node) -> Node {
        if self.function().results.is_empty() {
            let node = self.node();
            self.function().results.push(node);
        }
        let result = self.function().results[0];
        self.copy(value, result);
        result
    }

    /// Of a function that has been read, by the node that `begin_function` gave.
    pub fn result_of(&self, function: Node) -> Node {
        let index = self
            .facts
            .steps
            .iter()
            .rev()
            .find_map(|step| match step.action {
                Action::Function(index) if step.to == function => Some(index as usize),
                _ => None,
            });
        let result = index.and_then(|it| self.facts.functions[it].results.first());
        result.copied().unwrap_or(NOTHING)
    }

    pub fn yield_value(&mut self, value: Node) {
        let generator = self.collection(&[value]);
        self.give_result(generator);
    }

    /// Returns its first result, for which it gets a node unless it has some.
    pub fn call(&mut self, mut call: Call) -> Node {
        if call.results.is_empty() {
            call.results.push(self.node());
        }
        let result = call.results[0];
        call.function = self.function_index();
        if call.callee != NOTHING || call.receiver != NOTHING {
            self.facts.calls.push(call);
        }
        result
    }

    pub fn call_implicitly(&mut self, callee: Node, arguments: &[Node], line: u32) -> Node {
        self.call(Call {
            lines: [line; 2],
            form: CallForm::Implicit,
            callee,
            arguments: arguments.into(),
            ..Call::default()
        })
    }

    pub fn send_implicitly(
        &mut self,
        receiver: Node,
        method: &str,
        arguments: &[Node],
        line: u32,
    ) -> Node {
        let name = self.name(method);
        self.call(Call {
            lines: [line; 2],
            form: CallForm::Implicit,
            name,
            receiver,
            arguments: arguments.into(),
            ..Call::default()
        })
    }
}
