//! Types, and the instances that stand for their values.

use covlens_model::facts::{self as model, Action, NOTHING, ObjectKind};
use tree_sitter::Node;

use super::{Reader, field, fields, lines_of};
use crate::go::syntax;

/// No method of the project can be called on these.
pub fn is_basic(name: &str) -> bool {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    matches!(
        stem,
        "bool" | "byte" | "rune" | "int" | "uint" | "uintptr" | "float" | "complex"
    )
}

/// Each with its name, if it has one, and its type.
pub fn results_of(function: Node) -> Vec<(Option<Node>, Option<Node>)> {
    let Some(result) = field(function, "result") else {
        return Vec::new();
    };
    if result.kind() != "parameter_list" {
        return vec![(None, Some(result))];
    }
    let mut results = Vec::new();
    for declaration in syntax::parts(result) {
        let (names, its_type) = (fields(declaration, "name"), field(declaration, "type"));
        results.extend(names.is_empty().then_some((None, its_type)));
        results.extend(names.into_iter().map(|it| (Some(it), its_type)));
    }
    results
}

/// What a pointer, parentheses or type arguments stand around.
fn inner(its_type: Node) -> Option<Node> {
    match its_type.kind() {
        "pointer_type" | "parenthesized_type" | "type_constraint" | "type_elem" => {
            its_type.named_child(0)
        }
        "generic_type" => field(its_type, "type"),
        _ => None,
    }
}

pub fn bare(its_type: Node) -> Node {
    inner(its_type).map_or(its_type, bare)
}

impl<'a> Reader<'a> {
    pub(super) fn type_name_in(&self, its_type: Node) -> Option<&'a str> {
        let bare = bare(its_type);
        Some(self.code(field(bare, "name").unwrap_or(bare)))
    }

    /// A new variable of this type.
    pub(super) fn typed(&mut self, its_type: Option<Node>) -> model::Node {
        let Some(its_type) = its_type.filter(|it| !self.holds_nothing(*it)) else {
            return NOTHING;
        };
        let (instance, node) = (self.instance(its_type), self.facts.node());
        // Unlike a copy, this does not count as an assignment.
        self.facts.step(Action::Narrow(NOTHING), instance, node);
        node
    }

    fn holds_nothing(&self, its_type: Node) -> bool {
        is_basic(self.code(its_type).trim_start_matches(['[', ']', '*']))
    }

    pub(super) fn instance(&mut self, its_type: Node) -> model::Node {
        let its_type = bare(its_type);
        let code = self.code(its_type);
        match its_type.kind() {
            _ if self.holds_nothing(its_type) || code == "string" => NOTHING,
            "slice_type"
            | "array_type"
            | "implicit_length_array_type"
            | "map_type"
            | "channel_type" => {
                let element = field(its_type, "element").or_else(|| field(its_type, "value"));
                match element
                    .filter(|it| !self.holds_nothing(*it))
                    .map(|it| self.instance(it))
                {
                    None => NOTHING,
                    Some(NOTHING) => self.facts.collection(&[]),
                    Some(element) => self.facts.derive(Action::Collect, element),
                }
            }
            "function_type" => self.signature(its_type),
            _ if self.local(code).is_none() && self.instances.contains_key(code) => {
                self.instances[code]
            }
            _ => {
                let class = self.class(its_type);
                let instance = self.facts.derive(Action::Instantiate, class);
                if self.local(code).is_none() {
                    self.instances.insert(code, instance);
                }
                instance
            }
        }
    }

    /// `NOTHING` unless it has a name or members.
    pub(super) fn class(&mut self, its_type: Node) -> model::Node {
        let its_type = bare(its_type);
        match (its_type.kind(), self.code(its_type)) {
            (_, "any" | "interface{}" | "comparable" | "struct{}" | "string") => NOTHING,
            (_, name) if is_basic(name) => NOTHING,
            (_, "error") => self.facts.make(Action::Foreign),
            ("type_identifier" | "identifier", name) => self.variable(name),
            ("qualified_type", _) => {
                let [package, name] = ["package", "name"]
                    .map(|it| field(its_type, it).map_or("", |it| self.code(it)));
                let package = self.variable(package);
                self.facts.load(package, name)
            }
            ("selector_expression", _) => self.value(its_type),
            ("struct_type" | "interface_type", _) => {
                let class = self.new_class(its_type);
                self.fill_class(class, its_type);
                class
            }
            _ => NOTHING,
        }
    }

    fn signature(&mut self, function: Node) -> model::Node {
        let signature = self.facts.object(ObjectKind::Signature);
        for (position, (_, its_type)) in results_of(function).into_iter().enumerate() {
            let instance = its_type.map_or(NOTHING, |it| self.instance(it));
            self.facts
                .define(signature, &position.to_string(), instance);
        }
        signature
    }

    /// A type parameter is taken for its constraint.
    pub(super) fn type_parameters(&mut self, declaration: Node) {
        for parameter in field(declaration, "type_parameters")
            .into_iter()
            .flat_map(syntax::parts)
        {
            let constraint = field(parameter, "type").map_or(NOTHING, |it| self.class(it));
            fields(parameter, "name")
                .into_iter()
                .for_each(|it| self.declare_local(it, constraint));
        }
    }

    pub(super) fn type_declaration(&mut self, spec: Node) {
        let (Some(name), Some(underlying)) = (field(spec, "name"), field(spec, "type")) else {
            return;
        };
        if spec.kind() == "type_alias" {
            let class = self.class(underlying);
            return self.declare(name, class, lines_of(spec));
        }
        let class = self.new_class(underlying);
        self.declare(name, class, lines_of(spec));
        self.scoped(|this| {
            this.type_parameters(spec);
            this.fill_class(class, underlying);
        });
    }

    fn new_class(&mut self, underlying: Node) -> model::Node {
        self.facts.object(match underlying.kind() {
            "interface_type" => ObjectKind::Interface,
            _ => ObjectKind::Type,
        })
    }

    fn fill_class(&mut self, class: model::Node, underlying: Node) {
        match underlying.kind() {
            "struct_type" => self.struct_fields(class, underlying),
            "interface_type" => {
                for member in syntax::parts(underlying) {
                    match field(member, "name") {
                        Some(name) => {
                            let signature = self.signature(member);
                            self.facts.define(class, self.code(name), signature);
                        }
                        None => self.inherit_from(class, member),
                    }
                }
            }
            _ => self.inherit_from(class, underlying),
        }
    }

    fn inherit_from(&mut self, class: model::Node, its_type: Node) {
        let instance = self.instance(its_type);
        self.facts.step(Action::Inherit, instance, class);
    }

    fn struct_fields(&mut self, class: model::Node, structure: Node) {
        let declarations = syntax::parts(structure).into_iter().flat_map(syntax::parts);
        let mut position = 0;
        for declaration in declarations {
            let its_type = field(declaration, "type");
            let mut names = Vec::from_iter(
                fields(declaration, "name")
                    .into_iter()
                    .map(|it| self.code(it)),
            );
            let is_embedded = names.is_empty();
            names.extend(
                its_type
                    .and_then(|it| self.type_name_in(it))
                    .filter(|_| is_embedded),
            );
            for name in names {
                let node = self.typed(its_type);
                self.facts.define(class, name, node);
                if node != NOTHING {
                    // A literal without keys stores by position.
                    let by_position = self.facts.load(class, &format!("#{position}"));
                    self.facts.copy(by_position, node);
                }
                if is_embedded {
                    let embedded = self.facts.load(class, name);
                    self.facts.step(Action::Inherit, embedded, class);
                }
                position += 1;
            }
        }
    }
}
