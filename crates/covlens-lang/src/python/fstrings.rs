//! Counts nodes as the runtime does where it cannot go by their positions.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, Parameters};
use ruff_text_size::{Ranged, TextRange};

/// Every `and`, `or`, ternary and lambda in an expression, parents before their children, and
/// children in the order of the fields of CPython's `ast` nodes.
pub fn parents_in_field_order(expression: &Expr) -> Vec<TextRange> {
    let mut walk = FieldOrder::default();
    walk.visit_expr(expression);
    walk.parents
}

#[derive(Default)]
struct FieldOrder {
    parents: Vec<TextRange>,
}

impl FieldOrder {
    fn visit_all<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) {
        for expression in expressions {
            self.visit_expr(expression);
        }
    }

    fn visit_clauses(&mut self, clauses: &[Comprehension]) {
        for clause in clauses {
            self.visit_all([&clause.target, &clause.iter]);
            self.visit_all(&clause.ifs);
        }
    }
}

impl<'a> Visitor<'a> for FieldOrder {
    fn visit_expr(&mut self, expression: &'a Expr) {
        if matches!(expression, Expr::BoolOp(_) | Expr::If(_) | Expr::Lambda(_)) {
            self.parents.push(expression.range());
        }
        let (results, clauses) = match expression {
            Expr::ListComp(it) => ([None, Some(&*it.elt)], &it.generators),
            Expr::SetComp(it) => ([None, Some(&*it.elt)], &it.generators),
            Expr::Generator(it) => ([None, Some(&*it.elt)], &it.generators),
            Expr::DictComp(it) => ([it.key.as_deref(), Some(&*it.value)], &it.generators),
            Expr::Dict(dict) => {
                self.visit_all(dict.iter_keys().flatten());
                return self.visit_all(dict.iter_values());
            }
            _ => return visitor::walk_expr(self, expression),
        };
        self.visit_all(results.into_iter().flatten());
        self.visit_clauses(clauses);
    }

    fn visit_parameters(&mut self, parameters: &'a Parameters) {
        let positional = parameters.posonlyargs.iter().chain(&parameters.args);
        let all = parameters.kwonlyargs.iter().chain(positional);
        self.visit_all(all.filter_map(|parameter| parameter.default()));
    }
}
