//! Reports where a module keeps values: in caches, globals and long-lived objects.

use std::ops::Range;

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{
    AnyNodeRef, CmpOp, ExceptHandler, Expr, ExprCall, ExprContext, Stmt, StmtAssign,
    StmtFunctionDef, StmtTry,
};
use ruff_text_size::{Ranged, TextRange};

use super::{definitions, syntax};
use crate::keepers::{KeeperFinder, Target, sounds_like_a_cache};

const ADDING_METHODS: [&str; 6] = ["add", "append", "extend", "insert", "setdefault", "update"];
const CONSTRUCTORS: [&str; 2] = ["__init__", "__post_init__"];
const LOOKUP_ERRORS: [&str; 4] = ["AttributeError", "KeyError", "LookupError", "NameError"];

pub fn find(module: &[Stmt]) -> KeeperFinder<'_> {
    let mut walker = Walker::default();
    walker.visit_body(module);
    walker.finder
}

#[derive(Default)]
struct Walker<'a> {
    finder: KeeperFinder<'a>,
    functions: Vec<Function<'a>>,
}

struct Function<'a> {
    is_constructor: bool,
    /// The names that it declares `global` or `nonlocal`.
    outer_names: Vec<&'a str>,
}

fn offsets(range: TextRange) -> Range<u32> {
    range.start().into()..range.end().into()
}

/// The last name in `a.b[k]` or `a.b(x)`.
fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        Expr::Subscript(subscript) => last_name(&subscript.value),
        Expr::Call(call) => last_name(&call.func),
        _ => None,
    }
}

fn first_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => first_name(&attribute.value),
        Expr::Subscript(subscript) => first_name(&subscript.value),
        Expr::Call(call) => first_name(&call.func),
        _ => None,
    }
}

impl<'a> Walker<'a> {
    fn enter_function(&mut self, function: &'a StmtFunctionDef) {
        let decorators = function.decorator_list.iter();
        let mut decorators = decorators.filter_map(|it| last_name(&it.expression));
        if decorators.any(sounds_like_a_cache) {
            let first = syntax::without_docstring(&function.body).first();
            let first = first.map(|it| it.start().into());
            (self.finder).wrapper(offsets(function.range), function.name.as_str(), first);
        }
        self.finder.enter_function(offsets(function.range));
        self.functions.push(Function {
            is_constructor: CONSTRUCTORS.contains(&function.name.as_str()),
            outer_names: Vec::new(),
        });
        // A class lasts as long as a global does.
        let names = function.parameters.iter().map(|it| it.name().as_str());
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

    fn store_in(&mut self, holder: &'a Expr) {
        if let (Some(root), Some(field)) = (first_name(holder), last_name(holder)) {
            self.store_under(root, field, holder.range(), true);
        }
    }

    fn store_under(&mut self, root: &'a str, field: &'a str, place: TextRange, is_entry: bool) {
        let is_receiver = root == "self";
        if is_receiver && self.functions.last().is_some_and(|it| it.is_constructor) {
            return;
        }
        let target = Target {
            root,
            field,
            is_receiver,
            is_entry,
        };
        self.finder.store(target, place.start().into());
    }

    fn check(&mut self, expression: &'a Expr) {
        match expression {
            Expr::UnaryOp(negation) => self.check(&negation.operand),
            Expr::BoolOp(operation) => operation.values.iter().for_each(|it| self.check(it)),
            Expr::Call(_) => {}
            other => last_name(other)
                .into_iter()
                .for_each(|it| self.finder.check(it)),
        }
    }

    fn call(&mut self, call: &'a ExprCall) {
        let arguments = &call.arguments.args;
        let attribute = arguments.get(1).and_then(Expr::as_string_literal_expr);
        let attribute = attribute.map(|it| it.value.to_str());
        match &*call.func {
            Expr::Name(name) if name.id == "setattr" => {
                if let Some(root) = arguments.first().and_then(first_name) {
                    self.store_under(
                        root,
                        attribute.unwrap_or(root),
                        call.range(),
                        attribute.is_none(),
                    );
                }
            }
            Expr::Name(name) if name.id == "hasattr" || name.id == "getattr" => {
                let holder = arguments.first().and_then(last_name);
                (attribute.or(holder).into_iter()).for_each(|it| self.finder.check(it));
            }
            Expr::Name(name) => self.finder.call(&name.id),
            Expr::Attribute(method) => {
                if matches!(method.attr.as_str(), "get" | "setdefault") {
                    self.check(&method.value);
                }
                if ADDING_METHODS.contains(&method.attr.as_str()) {
                    self.store_in(&method.value);
                }
            }
            _ => {}
        }
    }

    /// As in `try: return table[key]` with `except KeyError`.
    fn check_by_trying(&mut self, attempt: &'a StmtTry) {
        let handlers = attempt.handlers.iter();
        let caught = handlers.filter_map(|ExceptHandler::ExceptHandler(it)| it.type_.as_deref());
        let caught = caught.flat_map(|it| {
            it.as_tuple_expr()
                .map_or(std::slice::from_ref(it), |all| &all.elts)
        });
        if !caught
            .filter_map(last_name)
            .any(|it| LOOKUP_ERRORS.contains(&it))
        {
            return;
        }
        for statement in &attempt.body {
            match statement {
                Stmt::Return(it) => it.value.iter().for_each(|value| self.check(value)),
                Stmt::Assign(it) => self.check(&it.value),
                Stmt::Expr(it) => self.check(&it.value),
                _ => {}
            }
        }
    }

    /// As in `lookup = lru_cache()(load)`.
    fn wrap_by_assignment(&mut self, assignment: &'a StmtAssign) {
        let is_wrapping = assignment.value.is_call_expr()
            && last_name(&assignment.value).is_some_and(sounds_like_a_cache);
        let names = assignment.targets.iter().filter_map(last_name);
        for name in names.filter(|_| is_wrapping) {
            self.finder.wrapper(offsets(assignment.range), name, None);
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for Walker<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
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
            AnyNodeRef::StmtIf(chain) => self.check(&chain.test),
            AnyNodeRef::ExprIf(ternary) => self.check(&ternary.test),
            AnyNodeRef::ExprBoolOp(operation) => self.check(&operation.values[0]),
            AnyNodeRef::StmtTry(attempt) => self.check_by_trying(attempt),
            AnyNodeRef::StmtAssign(assignment) => self.wrap_by_assignment(assignment),
            AnyNodeRef::ExprCall(call) => self.call(call),
            AnyNodeRef::ExprCompare(comparison) => match comparison.ops[0] {
                CmpOp::Is | CmpOp::IsNot => self.check(&comparison.left),
                CmpOp::In | CmpOp::NotIn => self.check(&comparison.comparators[0]),
                _ => {}
            },
            AnyNodeRef::ExprSubscript(item) if item.ctx == ExprContext::Store => {
                self.store_in(&item.value);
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
        let outline = Python.instrument("py", source.as_bytes()).unwrap().outline;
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
        ];
        for source in sources {
            assert_eq!(caches(source), 1, "{source}");
        }
    }

    #[test]
    fn local_and_new_values_are_not_kept() {
        assert_eq!(
            caches("def f(k):\n t = {}\n if k not in t:\n  t[k] = 1\n"),
            0
        );
        assert_eq!(caches("def __init__(self):\n self.cache = {}\n"), 0);
    }
}
