//! Finds functions whose bytecode a library translates, and would choke on a probe.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

const NUMBA_COMPILERS: [&str; 8] = [
    "jit",
    "njit",
    "vectorize",
    "guvectorize",
    "stencil",
    "cfunc",
    "jitclass",
    "register_jitable",
];

#[derive(Default)]
pub struct Translated<'a> {
    /// What the file calls Numba's compilers.
    compilers: HashSet<&'a str>,
    /// Functions handed to one of them in a call, not by a decorator.
    handed_over: HashSet<&'a str>,
    /// Pony ORM turns lambdas and generator expressions back into source.
    pub decompiles_expressions: bool,
}

impl<'a> Translated<'a> {
    pub fn find(text: &str, module: &'a [Stmt]) -> Self {
        let mut found = Self::default();
        if ["import numba", "from numba", "njit"]
            .iter()
            .any(|sign| text.contains(sign))
        {
            found.compilers.extend(NUMBA_COMPILERS);
        }
        if !found.compilers.is_empty() || text.contains("pony") {
            found.visit_body(module);
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.compilers.is_empty() && !self.decompiles_expressions
    }

    pub fn is_compiler(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Call(call) => self.is_compiler(&call.func),
            Expr::Attribute(attribute) => self.compilers.contains(attribute.attr.as_str()),
            Expr::Name(name) => self.compilers.contains(name.id.as_str()),
            _ => false,
        }
    }

    pub fn includes(&self, function: &StmtFunctionDef) -> bool {
        let mut decorators = function.decorator_list.iter();
        self.handed_over.contains(function.name.as_str())
            || decorators.any(|decorator| self.is_compiler(&decorator.expression))
    }
}

impl<'a> Visitor<'a> for Translated<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let is_pony = |module: &str| module.split('.').next() == Some("pony");
        match statement {
            Stmt::Import(import) => {
                self.decompiles_expressions |= import.names.iter().any(|it| is_pony(&it.name));
            }
            Stmt::ImportFrom(import) => {
                self.decompiles_expressions |= import.module.as_deref().is_some_and(is_pony);
                for alias in &import.names {
                    if self.compilers.contains(alias.name.as_str()) {
                        self.compilers.extend(alias.asname.as_deref());
                    }
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Expr::Call(call) = expression
            && self.is_compiler(&call.func)
            && let Some(Expr::Name(function)) = call.arguments.args.first()
        {
            self.handed_over.insert(function.id.as_str());
        }
        visitor::walk_expr(self, expression);
    }
}
