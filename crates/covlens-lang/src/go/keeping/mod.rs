//! Tells the `KeeperFinder` where code stores values, and where it asks whether it has them yet.

mod creations;
mod lazy_fields;
mod places;
mod wrappers;

use std::collections::HashMap;

use tree_sitter::Node;

use super::syntax::{self, range};
use crate::keepers::{KeeperFinder, Target, sounds_like_a_cache};
use creations::Creations;
use lazy_fields::{Call, LazyFields};
use places::is_plain_field;

pub fn find<'a>(source: &'a [u8], root: Node<'a>) -> KeeperFinder<'a> {
    let mut scan = Scan {
        source,
        root,
        finder: KeeperFinder::default(),
        lazy_fields: LazyFields::default(),
        creations: Creations::new(source),
        receiver_stores: Vec::new(),
        functions: Vec::new(),
        receiver: "",
        copies: HashMap::new(),
    };
    syntax::descend(root, |node, depth| {
        while scan.functions.pop_if(|(it, _)| *it >= depth).is_some() {
            scan.finder.leave_function();
        }
        if node.is_named() {
            scan.visit(node, depth);
        }
        true
    });
    for field in scan.lazy_fields.found() {
        scan.finder.single_value(field.range, Some(field.store));
    }
    for (method, field, offset) in scan.receiver_stores {
        (scan.finder).per_object(offset, scan.creations.with_empty(field, method));
    }
    scan.finder
}

struct Scan<'a> {
    source: &'a [u8],
    root: Node<'a>,
    finder: KeeperFinder<'a>,
    lazy_fields: LazyFields<'a>,
    creations: Creations<'a>,
    /// Those into a table that is a field of the receiver: the method, the field and the offset.
    receiver_stores: Vec<(Node<'a>, &'a str, u32)>,
    /// Those around the current place, with their depth in the tree.
    functions: Vec<(usize, Node<'a>)>,
    receiver: &'a str,
    /// For each local variable, the place that its first value came from.
    copies: HashMap<&'a str, Node<'a>>,
}

impl<'a> Scan<'a> {
    /// `None` where there is nothing to tell.
    fn visit(&mut self, node: Node<'a>, depth: usize) -> Option<()> {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "function_declaration" | "method_declaration" | "func_literal" => {
                self.enter_function(node, depth);
            }
            "var_spec" => self.declare_names(node),
            "type_switch_statement" => self.declare_each(field("alias")?),
            "short_var_declaration"
            | "assignment_statement"
            | "range_clause"
            | "receive_statement" => self.assignment(node, field("left")?, field("right")?),
            "inc_statement" | "dec_statement" => self.update(node.named_child(0)?),
            "if_statement" => {
                self.lazy_fields.enter_if(node, field("consequence")?);
                self.flag(field("condition")?)?;
            }
            "binary_expression" => self.comparison(node)?,
            "call_expression" => self.call(node, field("function")?, field("arguments")?),
            // The grammar takes `sync.OnceValue[T](f)` for one.
            "type_conversion_expression" => self.wrapper(node, field("type")?, field("operand")?),
            "composite_literal" if self.text(field("type")?) == "sync.Pool" => {
                self.wrap(node, None)
            }
            "composite_literal" => self.creations.add(node),
            "expression_statement" | "defer_statement" | "go_statement" => {
                self.once(node.named_child(0)?)?
            }
            _ => return None,
        }
        Some(())
    }

    fn enter_function(&mut self, function: Node<'a>, depth: usize) {
        let lists = ["receiver", "parameters", "result"].map(|it| function.child_by_field_name(it));
        if self.functions.is_empty() {
            let receiver = lists[0].and_then(|it| it.named_child(0)?.child_by_field_name("name"));
            self.receiver = receiver.map_or("", |it| self.text(it));
            self.copies.clear();
            let name = function.child_by_field_name("name");
            (self.lazy_fields).enter_function(name.map_or("", |it| self.text(it)), function);
        }
        self.functions.push((depth, function));
        self.finder.enter_function(range(function));
        for parameter in lists.into_iter().flatten().flat_map(syntax::parts) {
            self.declare_names(parameter);
        }
    }

    fn declare_names(&mut self, declaration: Node) {
        for name in declaration.children_by_field_name("name", &mut declaration.walk()) {
            self.finder.declare(self.text(name));
        }
    }

    fn declare_each(&mut self, list: Node) {
        for name in syntax::parts(list) {
            self.finder.declare(self.text(name));
        }
    }

    fn assignment(&mut self, assignment: Node<'a>, left: Node<'a>, right: Node<'a>) {
        let places = syntax::parts(left);
        let value = Some(right).filter(|it| it.kind() == "expression_list");
        let value = value.and_then(|it| it.named_child(0));
        // As in `value, ok := table[key]`.
        if places.len() == 2 && right.named_child_count() == 1 {
            self.check(value.filter(|it| it.kind() == "index_expression"));
        }
        if syntax::token(assignment, ":=").is_none() {
            if self.text(right) == "nil" {
                return places.into_iter().for_each(|place| self.update(place));
            }
            return places.into_iter().for_each(|place| self.assign(place));
        }
        self.declare_each(left);
        if let (Some(&copy), Some(origin)) = (places.first(), value) {
            self.copies.insert(self.text(copy), origin);
        }
    }

    /// As in `if !loaded`.
    fn flag(&mut self, condition: Node<'a>) -> Option<()> {
        match condition.kind() {
            "identifier" | "selector_expression" => self.ask(condition, false),
            "unary_expression" => self.ask(condition.child_by_field_name("operand")?, true),
            _ if syntax::is_short_circuit(condition) => {
                for operand in syntax::parts(condition) {
                    self.flag(operand);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// As in `x == nil` and `len(x) > 0`.
    fn comparison(&mut self, comparison: Node<'a>) -> Option<()> {
        let right = self.text(comparison.child_by_field_name("right")?);
        let is_comparison = || {
            matches!(
                syntax::operator(comparison),
                Some("==" | "!=" | ">" | "<" | ">=")
            )
        };
        (matches!(right, "nil" | "0" | "\"\"") && is_comparison()).then_some(())?;
        let mut subject = comparison.child_by_field_name("left")?;
        if self.text(subject).starts_with("len(") {
            subject = subject.child_by_field_name("arguments")?.named_child(0)?;
        }
        self.ask(
            subject,
            matches!(syntax::operator(comparison), Some("==" | "<")),
        );
        Some(())
    }

    fn call(&mut self, call: Node<'a>, callee: Node<'a>, arguments: Node<'a>) {
        let name = self.last_name(callee);
        let owner = callee.child_by_field_name("operand");
        if callee.kind() == "identifier" {
            self.finder.call(name);
        }
        self.lazy_fields.call(Call {
            name,
            offset: range(call).start,
            is_on_receiver: owner.is_some_and(|it| self.text(it) == self.receiver),
        });
        let is_atomic = owner.is_some_and(|it| self.text(it) == "atomic");
        let place = if is_atomic {
            arguments.named_child(0)
        } else {
            owner
        };
        let is = |verb: &str| name == verb || (is_atomic && name.starts_with(verb));
        let is_cache = || owner.is_some_and(|it| sounds_like_a_cache(self.text(it)));

        let checks = ["Load", "LoadOrStore", "CompareAndSwap"]
            .into_iter()
            .any(is)
            || (name == "Get" && is_cache());
        let stores = ["Store", "LoadOrStore", "CompareAndSwap", "Swap"]
            .into_iter()
            .any(is)
            || (matches!(name, "Add" | "Put" | "Set") && is_cache());
        self.check(place.filter(|_| checks));
        if let Some(place) = place.filter(|_| stores) {
            self.store(place);
        }
        if matches!(name, "Unmarshal" | "Decode") {
            let addresses = syntax::parts(arguments).into_iter();
            let addresses = addresses.filter(|&it| syntax::operator(it) == Some("&"));
            addresses
                .flat_map(syntax::parts)
                .for_each(|it| self.assign(it));
        }
        if let Some(argument) = arguments.named_child(0) {
            self.wrapper(call, callee, argument);
        }
    }

    /// The code compares a place with its zero value.
    fn ask(&mut self, place: Node<'a>, is_true_without_value: bool) {
        let subject = *self.copies.get(self.text(place)).unwrap_or(&place);
        let target = self.target(subject).filter(|_| is_plain_field(subject));
        if let Some(target) = &target {
            (self.lazy_fields).ask(target.field, range(place).start, is_true_without_value);
        }
        if !target.is_some_and(|it| it.is_receiver) {
            self.check(Some(place));
        }
    }

    fn check(&mut self, place: Option<Node<'a>>) {
        if let Some(Target { field, .. }) = place.and_then(|it| self.target(it)) {
            self.finder.check(field);
            if let Some(origin) = self.origin_of(field) {
                self.finder.check(origin.field);
            }
        }
    }

    /// The place gets a value that may have been worth keeping.
    fn assign(&mut self, place: Node<'a>) {
        if let Some(target) = self.target(place).filter(|it| it.field != it.root) {
            self.lazy_fields.store(target.field, range(place).start);
        }
        self.update(place);
    }

    fn update(&mut self, place: Node<'a>) {
        let Some(target) = self.target(place) else {
            return;
        };
        let table = place.child_by_field_name("operand");
        let owner = table.and_then(|it| it.child_by_field_name("operand"));
        if place.kind() == "index_expression"
            && owner.is_some_and(|it| self.text(it) == self.receiver)
            && let Some(&(_, method)) = self.functions.first()
        {
            (self.receiver_stores).push((method, target.field, range(place).start));
        }
        let is_mere_setter =
            target.is_receiver && is_plain_field(place) && !sounds_like_a_cache(self.text(place));
        if !is_mere_setter {
            self.store(place);
        }
    }

    fn store(&mut self, place: Node<'a>) {
        let Some(mut target) = self.target(place) else {
            return;
        };
        // As in `entry := table[key]; entry.value = load()`.
        let origin = self.origin_of(target.root);
        if let Some(origin) = origin.filter(|_| place.kind() != "identifier") {
            if target.field == target.root {
                target.field = origin.field;
            }
            (target.root, target.is_receiver) = (origin.root, origin.is_receiver);
        }
        self.finder.store(target, range(place).start);
    }
}
