//! Facts for the call graph.

mod calls;
mod definitions;
mod expressions;

use covlens_model::facts::{Action, ELEMENT, EXPORTED, Facts, MODULE, NOTHING, Node};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};
use ruff_text_size::Ranged;

use super::encoding;
use crate::Unreadable;
use crate::facts::{FactsBuilder, ScopeKind, Scopes};
use crate::lines::LineIndex;

/// The member of an `Annotated` type that holds what is said besides, such as `Depends(f)`.
const METADATA: &str = "annotated with";

struct Reader<'a> {
    text: &'a str,
    lines: &'a LineIndex,
    facts: FactsBuilder,
    scopes: Scopes,
    /// Those around the code that is being read, the innermost last.
    classes: Vec<Class>,
    /// What the first parameter of the method that is being read is called.
    self_name: Option<&'a str>,
    has_star_import: bool,
}

#[derive(Clone, Copy)]
struct Class {
    node: Node,
    /// Instances of it and of its subclasses.
    selves: Node,
    /// Instances of its bases.
    parents: Node,
}

pub fn of(source: &[u8]) -> Result<Facts, Unreadable> {
    let (text, _) = encoding::decode(source)?;
    let lines = LineIndex::new(text.as_bytes());
    let parsed = super::parse(&text, &lines)?;
    let mut reader = Reader {
        text: &text,
        lines: &lines,
        facts: FactsBuilder::new(),
        scopes: Scopes::default(),
        classes: Vec::new(),
        self_name: None,
        has_star_import: false,
    };
    reader.scopes.open(ScopeKind::Function);
    reader.visit_body(parsed.suite());

    let mut facts = reader.facts;
    for (name, node, is_declared) in reader.scopes.close(&mut facts) {
        if is_declared {
            facts.define(MODULE, &name, node);
            continue;
        }
        facts.put(Action::Foreign, node);
        if reader.has_star_import {
            let imported = facts.load(MODULE, &name);
            facts.copy(imported, node);
        }
    }
    facts.copy(MODULE, EXPORTED);
    Ok(facts.finish())
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(it) => self.function(it),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Import(it) => self.import(it),
            Stmt::ImportFrom(it) => self.import_from(it),
            Stmt::Assign(it) => {
                let value = self.value(&it.value);
                it.targets
                    .iter()
                    .for_each(|target| self.assign_in(statement, target, value));
            }
            Stmt::AnnAssign(it) => {
                let values = [
                    self.instance(&it.annotation),
                    self.value_if_any(it.value.as_deref()),
                ];
                let value = self.facts.union(&values);
                self.assign_in(statement, &it.target, value);
            }
            Stmt::AugAssign(it) => {
                let (target, value) = (self.value(&it.target), self.value(&it.value));
                self.facts.collection_method(target, "extend", &[value], 0);
            }
            Stmt::Return(it) => {
                let value = self.value_if_any(it.value.as_deref());
                self.facts.give_result(value);
            }
            Stmt::For(it) => {
                let element = self.iterate(&it.iter);
                self.assign(&it.target, element);
                self.visit_body(&it.body);
                self.visit_body(&it.orelse);
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                for name in names {
                    self.scopes.disown(&mut self.facts, name);
                    if statement.is_global_stmt() {
                        self.scopes.declare(&mut self.facts, 0, name);
                    }
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.value(expression);
    }

    fn visit_with_item(&mut self, item: &'a ast::WithItem) {
        let (manager, line) = (self.value(&item.context_expr), self.line_of(item));
        let entered = ["__enter__", "__aenter__", "__exit__", "__aexit__"];
        let entered = entered.map(|it| self.facts.send_implicitly(manager, it, &[], line));
        if let Some(target) = &item.optional_vars {
            // A generator that serves as a manager gives what it yields.
            let yielded = self.facts.element(manager);
            let value = self
                .facts
                .union(&[manager, entered[0], entered[1], yielded]);
            self.assign(target, value);
        }
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let captured = match pattern {
            Pattern::MatchAs(it) => &it.name,
            Pattern::MatchStar(it) => &it.name,
            Pattern::MatchMapping(it) => &it.rest,
            _ => &None,
        };
        if let Some(name) = captured {
            let anything = self.facts.make(Action::Unknown);
            self.bind(name, anything);
        }
        visitor::walk_pattern(self, pattern);
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(handler) = handler;
        let caught = handler
            .type_
            .as_deref()
            .map_or(NOTHING, |it| self.instance(it));
        handler.name.iter().for_each(|name| self.bind(name, caught));
        self.visit_body(&handler.body);
    }
}

impl<'a> Reader<'a> {
    fn line_of(&self, node: &impl Ranged) -> u32 {
        self.lines.line(node.start().into())
    }

    fn lines_of(&self, node: &impl Ranged) -> [u32; 2] {
        [self.line_of(node), self.lines.line(node.end().into())]
    }

    fn bind(&mut self, name: &str, value: Node) {
        let variable = self
            .scopes
            .declare(&mut self.facts, self.scopes.level(), name);
        self.facts.copy(value, variable);
    }

    fn import(&mut self, statement: &ast::StmtImport) {
        for alias in &statement.names {
            let module = self.facts.import(&alias.name);
            match (&alias.asname, alias.name.split_once('.')) {
                (Some(name), _) => self.bind(name, module),
                (None, None) => self.bind(&alias.name, module),
                (None, Some((first, _))) => {
                    let package = self.facts.import(first);
                    self.bind(first, package);
                }
            }
        }
    }

    fn import_from(&mut self, statement: &ast::StmtImportFrom) {
        let dots = ".".repeat(statement.level as usize);
        let package = dots + statement.module.as_deref().unwrap_or_default();
        let module = self.facts.import(&package);
        for alias in &statement.names {
            if &alias.name == "*" {
                self.has_star_import = true;
                self.facts.step(Action::Inherit, module, MODULE);
                continue;
            }
            let member = self.facts.load(module, &alias.name);
            self.bind(alias.asname.as_ref().unwrap_or(&alias.name), member);
        }
    }

    fn assign_in(&mut self, statement: &Stmt, target: &'a Expr, value: Node) {
        let names = target
            .as_tuple_expr()
            .map_or(std::slice::from_ref(target), |it| &it.elts);
        for name in names.iter().filter_map(Expr::as_name_expr) {
            self.facts
                .note_declaration(&name.id, self.lines_of(statement));
        }
        self.assign(target, value);
    }

    fn assign(&mut self, target: &'a Expr, value: Node) {
        match target {
            Expr::Name(it) => self.bind(&it.id, value),
            Expr::Starred(it) => {
                let rest = self.facts.collection(&[value]);
                self.assign(&it.value, rest);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let element = self.facts.element(value);
                elts.iter().for_each(|it| self.assign(it, element));
            }
            Expr::Attribute(it) => {
                let is_self = it
                    .value
                    .as_name_expr()
                    .is_some_and(|it| Some(&*it.id) == self.self_name);
                // Subclasses inherit it, and need no copy each.
                let base = match self.classes.last().filter(|_| is_self) {
                    Some(class) => class.node,
                    None => self.value(&it.value),
                };
                self.facts.write(base, &it.attr, value);
            }
            Expr::Subscript(it) => {
                let (base, key) = (self.value(&it.value), self.value(&it.slice));
                self.facts.store(base, ELEMENT, value);
                self.facts
                    .send_implicitly(base, "__setitem__", &[key, value], self.line_of(it));
            }
            _ => {}
        }
    }
}
