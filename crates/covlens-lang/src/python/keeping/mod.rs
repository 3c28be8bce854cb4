//! Reports where a module keeps values: in caches, globals and long-lived objects.

mod guards;
mod questions;

use std::collections::HashMap;

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Expr, ExprCall, ExprContext, Stmt, StmtAssign, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};

use self::questions::{first_name, last_name};
use super::definitions;
use super::syntax::{self, bytes_of};
use crate::keepers::{KeeperFinder, Target, sounds_like_a_cache};

const LIST_METHODS: [&str; 4] = ["append", "extend", "insert", "put"];
const TABLE_METHODS: [&str; 4] = ["add", "set", "setdefault", "update"];
/// Python calls these only for what is missing, so they run once if they store it.
const FALLBACKS: [&str; 2] = ["__getattr__", "__missing__"];
const CONSTRUCTORS: [&str; 2] = ["__init__", "__post_init__"];

pub fn find(module: &[Stmt]) -> KeeperFinder<'_> {
    let mut scan = Scan::default();
    scan.visit_body(module);
    scan.finder
}

#[derive(Default)]
struct Scan<'a> {
    finder: KeeperFinder<'a>,
    functions: Vec<Function<'a>>,
    /// The last one that was entered.
    statement: TextRange,
    is_in_assignment: bool,
    class_name: &'a str,
}

struct Function<'a> {
    name: &'a str,
    range: TextRange,
    /// What local variables were read from, as in `found = self.table.get(key)`.
    origins: HashMap<&'a str, &'a Expr>,
    /// The names that it declares `global` or `nonlocal`.
    outer_names: Vec<&'a str>,
}

impl<'a> Scan<'a> {
    fn enter_function(&mut self, function: &'a StmtFunctionDef) {
        let decorators = function.decorator_list.iter();
        let mut decorators = decorators.filter_map(|it| last_name(&it.expression));
        if decorators.any(sounds_like_a_cache) {
            let first = syntax::without_docstring(&function.body).first();
            let first = first.map(|it| it.start().into());
            (self.finder).wrapper(bytes_of(function.range), function.name.as_str(), first);
        }
        self.finder.enter_function(bytes_of(function.range));
        self.functions.push(Function {
            name: function.name.as_str(),
            range: function.range,
            origins: HashMap::new(),
            outer_names: Vec::new(),
        });
        // A class and a default value last as long as a global does.
        let is_table = |default: &Expr| default.is_dict_expr() || default.is_list_expr();
        let passed = function
            .parameters
            .iter()
            .filter(|it| !it.default().is_some_and(is_table));
        let names = passed.map(|it| it.name().as_str());
        for name in names.filter(|&name| name != "cls") {
            self.finder.declare(name);
        }
    }

    fn bind(&mut self, name: &'a str, place: TextRange) {
        let function = self.functions.last();
        match function.is_some_and(|it| it.outer_names.contains(&name)) {
            true => self.store_under(name, name, place, false),
            false => self.finder.declare(name),
        }
    }

    fn store_in(&mut self, holder: &'a Expr, is_entry: bool) {
        let variable = holder.as_name_expr().zip(self.functions.last());
        let origin = variable.and_then(|(name, function)| function.origins.get(name.id.as_str()));
        let place = origin
            .filter(|it| it.is_attribute_expr() || it.is_name_expr())
            .map_or(holder, |it| it);
        if let (Some(root), Some(field)) = (first_name(place), last_name(place)) {
            self.store_under(root, field, holder.range(), is_entry);
        }
    }

    fn store_under(&mut self, root: &'a str, field: &'a str, place: TextRange, is_entry: bool) {
        let is_receiver = root == "self";
        let method = self.functions.last().map(|it| it.name);
        if is_receiver && method.is_some_and(|it| CONSTRUCTORS.contains(&it)) {
            return;
        }
        if root != field {
            self.finder
                .lazy_fields
                .store(field, place.start().into(), method);
        }
        let fallback = self
            .functions
            .last()
            .filter(|it| FALLBACKS.contains(&it.name));
        if let Some(function) = fallback.filter(|_| is_receiver) {
            let store = Some(place.start().into());
            return self
                .finder
                .wrapper(bytes_of(function.range), self.class_name, store);
        }
        let target = Target {
            root,
            field,
            is_receiver,
            is_entry,
        };
        self.finder.store(target, place.start().into());
    }

    fn call(&mut self, call: &'a ExprCall) {
        let arguments = &call.arguments.args;
        match &*call.func {
            Expr::Name(name) if name.id == "setattr" => {
                let attribute = arguments.get(1).and_then(Expr::as_string_literal_expr);
                let attribute = attribute.map(|it| it.value.to_str());
                if let Some(root) = arguments.first().and_then(first_name) {
                    self.store_under(
                        root,
                        attribute.unwrap_or(root),
                        call.range(),
                        attribute.is_none(),
                    );
                }
            }
            Expr::Name(name) => self.finder.call(&name.id),
            Expr::Attribute(method) => {
                let name = method.attr.as_str();
                if matches!(name, "get" | "setdefault") {
                    last_name(&method.value)
                        .into_iter()
                        .for_each(|it| self.finder.check(it));
                }
                if TABLE_METHODS.contains(&name) || LIST_METHODS.contains(&name) {
                    self.store_in(&method.value, TABLE_METHODS.contains(&name));
                }
                if last_name(&method.value) == Some("self") {
                    self.finder.lazy_fields.call(name, call.start().into());
                }
            }
            _ => {}
        }
    }

    /// As in `lookup = lru_cache()(load)`.
    fn wrap_by_assignment(&mut self, assignment: &'a StmtAssign) {
        let is_shared_table = |name| name == "defaultdict" && self.functions.is_empty();
        let callee = last_name(&assignment.value).filter(|_| assignment.value.is_call_expr());
        let is_wrapping = callee.is_some_and(|it| sounds_like_a_cache(it) || is_shared_table(it));
        let names = assignment.targets.iter().filter_map(last_name);
        for name in names.filter(|_| is_wrapping) {
            self.finder.wrapper(bytes_of(assignment.range), name, None);
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for Scan<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        if node.is_statement() {
            self.statement = node.range();
            self.is_in_assignment = matches!(node, AnyNodeRef::StmtAssign(_));
        }
        if let Some(name) = definitions::name_bound_by(node) {
            self.bind(name, node.range());
        }
        let outer_names = match node {
            AnyNodeRef::StmtGlobal(declaration) => &declaration.names[..],
            AnyNodeRef::StmtNonlocal(declaration) => &declaration.names[..],
            _ => &[],
        };
        if let Some(function) = self.functions.last_mut() {
            (function.outer_names).extend(outer_names.iter().map(|it| it.as_str()));
        }
        match node {
            AnyNodeRef::StmtFunctionDef(function) => self.enter_function(function),
            AnyNodeRef::StmtClassDef(class) => self.class_name = class.name.as_str(),
            AnyNodeRef::StmtIf(chain) => self.ask_in_if(chain),
            AnyNodeRef::ExprIf(ternary) if self.is_in_assignment => {
                self.ask_within_statement(&ternary.test)
            }
            AnyNodeRef::ExprBoolOp(operation) if self.is_in_assignment => {
                self.ask_within_statement(&operation.values[0])
            }
            AnyNodeRef::StmtTry(attempt) => self.ask_by_trying(attempt),
            AnyNodeRef::StmtAssign(assignment) => {
                self.note_origin(assignment);
                self.wrap_by_assignment(assignment);
            }
            AnyNodeRef::ExprCall(call) => self.call(call),
            AnyNodeRef::ExprSubscript(item) if item.ctx == ExprContext::Store => {
                self.store_in(&item.value, true);
            }
            AnyNodeRef::ExprAttribute(field) if field.ctx == ExprContext::Store => {
                if let Some(root) = first_name(&field.value) {
                    self.store_under(
                        root,
                        field.attr.as_str(),
                        field.range,
                        field.value.is_subscript_expr(),
                    );
                }
            }
            _ => {}
        }
        TraversalSignal::Traverse
    }

    fn leave_node(&mut self, node: AnyNodeRef<'a>) {
        if matches!(node, AnyNodeRef::StmtFunctionDef(_)) {
            self.finder.leave_function();
            self.functions.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Language;
    use crate::python::Python;

    fn caches(source: &str) -> usize {
        let outline = Python
            .instrument("py", source.as_bytes(), crate::Mode::Plain)
            .unwrap()
            .outline;
        outline.keepers.iter().filter(|it| it.is_cache).count()
    }

    #[test]
    fn the_usual_ways_to_keep_a_value_are_found() {
        let sources = [
            "@functools.lru_cache(maxsize=1)\ndef f():\n return g()\n",
            "f = functools.cache(g)\n",
            "def f():\n global x\n if x is None:\n  x = g()\n return x\n",
            "def f(k):\n if k not in table:\n  table[k] = g(k)\n",
            "def f(k):\n try:\n  return table[k]\n except KeyError:\n  table[k] = g(k)\n",
            "def f(cls):\n if not cls.one:\n  cls.one = cls()\n",
            "def f(self):\n if not hasattr(self, 'x'):\n  self.x = g()\n",
            "def f(self):\n if self.x is not None:\n  return self.x\n self.x = g()\n",
            "def f(self):\n x = self.x\n if x is None:\n  x = self.x = g()\n",
            "def f(self):\n self.x = self.x or g()\n",
            "def f(self, k):\n t = self.all\n if k not in t:\n  t[k] = g(k)\n",
            "def f(context):\n if context.x is None:\n  context.x = g()\n",
            "def f(k, t={}):\n if k not in t:\n  t[k] = g(k)\n",
            "def f(self):\n try:\n  return self.x\n except AttributeError:\n  self.x = g()\n",
            "def f(self):\n if not self.done:\n  self.load()\ndef load(self):\n self.done = True\n",
            "def f(self, k):\n if k not in self.all:\n  self.all[k] = g(k)\n",
        ];
        for source in sources {
            assert_ne!(caches(source), 0, "{source}");
        }
    }

    #[test]
    fn local_and_new_values_are_not_kept() {
        assert_eq!(
            caches("def f(k):\n t = {}\n if k not in t:\n  t[k] = 1\n"),
            0
        );
        assert_eq!(
            caches("def f(self):\n if self.open:\n  self.open = False\n"),
            0
        );
        assert_eq!(caches("def __init__(self):\n self.cache = {}\n"), 0);
    }
}
