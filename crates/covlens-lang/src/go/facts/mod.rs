//! Facts for the call graph. A declared type puts an instance into its variable, so a method of a
//! concrete type is found at once, and one of an interface by what flows there.

mod expressions;
mod statements;
mod types;

use covlens_model::facts::{self as model, Action, EXPORTED, Facts, MODULE, NOTHING};
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::syntax::{self, field, fields};
use crate::Unreadable;
use crate::facts::{FactsBuilder, FunctionHead};
use crate::unreadable::utf8;

struct Reader<'a> {
    text: &'a str,
    facts: FactsBuilder,
    /// The local names in scope, each with what it hides.
    locals: FxHashMap<&'a str, Vec<model::Node>>,
    declared: Vec<&'a str>,
    /// Imports, and the package's names that the file has used.
    globals: FxHashMap<&'a str, model::Node>,
    /// By the code of a type without local names, an instance of it.
    instances: FxHashMap<&'a str, model::Node>,
    depth: usize,
    /// The first line of the last `const` block.
    start_of_constants: u32,
}

pub fn of(source: &[u8]) -> Result<Facts, Unreadable> {
    let (tree, lines) = super::read(source)?;
    let text = utf8(source, &lines)?;
    let root = tree.root_node();
    if let Some(error) = syntax::own_error(root) {
        return Err(Unreadable {
            line: lines.line(error.start_byte() as u32),
            reason: "syntax error".to_owned(),
        });
    }
    let mut reader = Reader {
        text,
        facts: FactsBuilder::new(),
        locals: FxHashMap::default(),
        declared: Vec::new(),
        globals: FxHashMap::default(),
        instances: FxHashMap::default(),
        depth: 0,
        start_of_constants: 0,
    };
    reader.facts.copy(MODULE, EXPORTED);
    for declaration in syntax::parts(root) {
        reader.top_level(declaration);
    }
    Ok(reader.facts.finish())
}

fn lines_of(node: Node) -> [u32; 2] {
    [node.start_position(), node.end_position()].map(|it| it.row as u32 + 1)
}

/// What a package is usually called. The solver adds the true name of one of the project's.
fn usual_name(import_path: &str) -> &str {
    let is_version = |it: &str| {
        it.strip_prefix('v')
            .is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let last = import_path
        .rsplit('/')
        .find(|it| !is_version(it))
        .unwrap_or(import_path);
    last.trim_start_matches("go-")
        .split(['.', '-'])
        .next()
        .unwrap_or(last)
}

impl<'a> Reader<'a> {
    fn code(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn top_level(&mut self, node: Node) {
        match node.kind() {
            "package_clause" => {
                let name = node.named_child(0).map_or("", |it| self.code(it));
                self.facts.set_package(name);
            }
            "import_declaration" => {
                for spec in syntax::all_of_kind(node, "import_spec") {
                    self.import(spec);
                }
            }
            "function_declaration" | "method_declaration" => _ = self.function(node),
            _ => self.statement(node),
        }
    }

    fn import(&mut self, spec: Node) {
        let path = field(spec, "path")
            .map_or("", |it| self.code(it))
            .trim_matches(['"', '`']);
        let package = self.facts.import(path);
        match field(spec, "name").map_or(usual_name(path), |it| self.code(it)) {
            "." => self.facts.step(Action::Inherit, package, MODULE),
            name => _ = self.globals.insert(name, package),
        }
    }

    fn local(&self, name: &str) -> Option<model::Node> {
        self.locals.get(name)?.last().copied()
    }

    fn variable(&mut self, name: &'a str) -> model::Node {
        let known = self.local(name).or_else(|| self.globals.get(name).copied());
        known.unwrap_or_else(|| {
            let node = self.facts.load(MODULE, name);
            self.globals.insert(name, node);
            node
        })
    }

    /// In the package, or else in the innermost scope.
    fn declare(&mut self, name: Node, node: model::Node, lines: [u32; 2]) {
        match self.code(name) {
            text if self.depth == 0 && text != "_" => {
                self.facts.define(MODULE, text, node);
                self.facts.note_declaration(text, lines);
            }
            _ => self.declare_local(name, node),
        }
    }

    fn declare_local(&mut self, name: Node, node: model::Node) {
        let name = self.code(name);
        if name != "_" {
            self.locals.entry(name).or_default().push(node);
            self.declared.push(name);
        }
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let count = self.declared.len();
        self.depth += 1;
        work(self);
        self.depth -= 1;
        for name in self.declared.split_off(count) {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
    }

    /// A declaration or a literal. Returns a node that holds it.
    fn function(&mut self, function: Node) -> model::Node {
        let receiver = field(function, "receiver").and_then(|it| syntax::parts(it).pop());
        let class = receiver.and_then(|it| self.type_name_in(field(it, "type")?));
        let name = field(function, "name").map(|it| self.code(it));
        let qualified = class
            .zip(name)
            .map(|(class, name)| format!("{class}.{name}"));
        let body = field(function, "body");
        let head_end = body.map_or(function.end_byte(), |it| it.start_byte());
        let [first, last] = lines_of(function);
        let value = self.facts.begin_function(&FunctionHead {
            name: qualified.as_deref().or(name),
            signature: self
                .text
                .get(function.start_byte()..head_end)
                .unwrap_or_default(),
            lines: [first, first, last],
        });
        let owner = class.map_or(MODULE, |it| self.variable(it));
        self.scoped(|this| {
            this.type_parameters(function);
            if let Some(receiver) = receiver {
                this.receiver(receiver, owner);
            }
            this.parameters(function);
            this.results(function);
            for statement in body.into_iter().flat_map(syntax::statements) {
                this.statement(statement);
            }
        });
        self.facts.end_function();
        if let Some(name) = name.filter(|it| !matches!((class, *it), (None, "init" | "_"))) {
            self.facts.define(owner, name, value);
        }
        value
    }

    fn receiver(&mut self, declaration: Node, class: model::Node) {
        let node = self.facts.derive(Action::Instantiate, class);
        // A method of a function type gets the function itself.
        self.facts.function().receiver = node;
        self.facts.function().may_be_unbound = true;
        if let Some(name) = field(declaration, "name") {
            self.declare_local(name, node);
        }
    }

    fn parameters(&mut self, function: Node) {
        let mut named = Vec::new();
        for declaration in field(function, "parameters")
            .into_iter()
            .flat_map(syntax::parts)
        {
            let names = fields(declaration, "name");
            if declaration.kind() == "variadic_parameter_declaration" {
                let element = self.typed(field(declaration, "type"));
                self.facts.function().rest = element;
                let all = if element == NOTHING {
                    NOTHING
                } else {
                    self.facts.collection(&[element])
                };
                named.extend(names.first().map(|&it| (it, all)));
                continue;
            }
            if names.is_empty() {
                self.facts.parameter("", NOTHING);
            }
            for name in names {
                let node = self.typed(field(declaration, "type"));
                self.facts.parameter("", node);
                named.push((name, node));
            }
        }
        // Only now, since a parameter may have the name of the next one's package.
        for (name, node) in named {
            self.declare_local(name, node);
        }
    }

    fn results(&mut self, function: Node) {
        for (name, its_type) in types::results_of(function) {
            let node = self.typed(its_type);
            self.facts.function().results.push(node);
            if let Some(name) = name {
                self.declare_local(name, node);
            }
        }
    }
}
