//! Tells the `KeeperFinder` where code stores values, and where it asks whether it has them yet.

use std::collections::HashMap;

use tree_sitter::Node;

use super::creations::Creations;
use super::lazy_fields::LazyFields;
use super::syntax::{self, range};
use crate::keepers::{KeeperFinder, Target, sounds_like_a_cache};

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
            "inc_statement" | "dec_statement" => self.assign(node.named_child(0)?),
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
            "identifier" | "selector_expression" => self.ask(condition),
            "unary_expression" => self.ask(condition.child_by_field_name("operand")?),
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
        self.ask(subject);
        Some(())
    }

    fn call(&mut self, call: Node<'a>, callee: Node<'a>, arguments: Node<'a>) {
        let name = self.last_name(callee);
        let owner = callee.child_by_field_name("operand");
        if callee.kind() == "identifier" {
            self.finder.call(name);
        }
        if owner.is_some_and(|it| self.text(it) == self.receiver) {
            self.lazy_fields.call(name, range(call).start);
        }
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

    /// As in `once.Do(fill)`.
    fn once(&mut self, call: Node<'a>) -> Option<()> {
        let callee = call.child_by_field_name("function")?;
        (callee.kind() == "selector_expression" && self.last_name(callee) == "Do").then_some(())?;
        let [maker] = syntax::parts(call.child_by_field_name("arguments")?)[..] else {
            return None;
        };
        (self.finder).single_value(range(call), self.first_statement(maker));
        Some(())
    }

    /// As in `sync.OnceValue(load)` and `memoize(func…)`.
    fn wrapper(&mut self, call: Node<'a>, callee: Node<'a>, maker: Node<'a>) {
        let name = self.last_name(callee);
        if matches!(name, "OnceFunc" | "OnceValue" | "OnceValues")
            || (maker.kind() == "func_literal" && sounds_like_a_cache(name))
        {
            self.wrap(call, self.first_statement(maker));
        }
    }

    fn wrap(&mut self, value: Node<'a>, first_statement: Option<u32>) {
        if let Some(name) = self.holder(value) {
            self.finder.wrapper(range(value), name, first_statement);
        }
    }

    /// The name of the variable, field or function by which other code gets at a value.
    fn holder(&self, value: Node<'a>) -> Option<&'a str> {
        std::iter::successors(Some(value), Node::parent).find_map(|node| {
            let name = match node.kind() {
                "var_spec" | "function_declaration" | "method_declaration" => {
                    node.child_by_field_name("name")
                }
                "short_var_declaration" | "assignment_statement" | "keyed_element" => {
                    node.named_child(0)?.named_child(0)
                }
                _ => None,
            };
            Some(self.target(name?)?.field)
        })
    }

    /// Of a literal, or of a function that this file declares.
    fn first_statement(&self, function: Node<'a>) -> Option<u32> {
        let is_meant = |it: &Node| {
            let name = it.child_by_field_name("name").map(|it| self.text(it));
            it.kind() == "function_declaration" && name == Some(self.text(function))
        };
        let function = match function.kind() {
            "func_literal" => function,
            _ => syntax::parts(self.root).into_iter().find(is_meant)?,
        };
        let statements = syntax::statements(function.child_by_field_name("body")?);
        Some(range(*statements.first()?).start)
    }

    /// The code compares a place with its zero value.
    fn ask(&mut self, place: Node<'a>) {
        let subject = *self.copies.get(self.text(place)).unwrap_or(&place);
        let target = self.target(subject).filter(|_| is_plain_field(subject));
        if let Some(target) = &target {
            self.lazy_fields.ask(target.field, range(place).start);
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

    fn assign(&mut self, place: Node<'a>) {
        let Some(target) = self.target(place) else {
            return;
        };
        if target.field != target.root {
            self.lazy_fields.store(target.field, range(place).start);
        }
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

    fn origin_of(&self, variable: &str) -> Option<Target<'a>> {
        self.target(*self.copies.get(variable)?)
    }

    fn target(&self, place: Node<'a>) -> Option<Target<'a>> {
        let mut field = None;
        let mut part = place;
        while !matches!(part.kind(), "identifier" | "field_identifier") {
            field = field.or(part.child_by_field_name("field"));
            part = match part.kind() {
                "parenthesized_expression" => part.named_child(0)?,
                // What a call returns may well be shared, as in `registry().table[key] = value`.
                "call_expression" if part != place => part.child_by_field_name("function")?,
                _ => part.child_by_field_name("operand")?,
            };
        }
        let root = self.text(part);
        (root != "_").then(|| Target {
            root,
            field: field.map_or(root, |it| self.text(it)),
            is_receiver: root == self.receiver && part != place,
        })
    }

    /// `Value` for `a.b.Value[T]`.
    fn last_name(&self, callee: Node) -> &'a str {
        match callee.kind() {
            "identifier" => self.text(callee),
            _ => ["field", "name", "type", "operand"]
                .into_iter()
                .find_map(|it| callee.child_by_field_name(it))
                .map_or_else(|| self.text(callee), |it| self.last_name(it)),
        }
    }

    fn text(&self, node: Node) -> &'a str {
        let bytes = self.source.get(node.byte_range()).unwrap_or_default();
        str::from_utf8(bytes).unwrap_or_default()
    }
}

/// As `a.b.c` is, and `a.b[key].c` is not.
fn is_plain_field(place: Node) -> bool {
    let owner = place.child_by_field_name("operand");
    place.kind() == "selector_expression"
        && owner.is_some_and(|it| it.kind() == "identifier" || is_plain_field(it))
}
