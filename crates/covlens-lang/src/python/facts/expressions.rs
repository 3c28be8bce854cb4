//! Expressions, each of which gives the node that holds its value.

use covlens_model::facts::{ELEMENT, NOTHING, Node, Part};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, CmpOp, Expr, Operator};
use ruff_text_size::Ranged;

use super::definitions::last_name;
use super::{METADATA, Reader};
use crate::facts::ScopeKind;

impl<'a> Reader<'a> {
    pub(super) fn value_if_any(&mut self, expression: Option<&'a Expr>) -> Node {
        expression.map_or(NOTHING, |it| self.value(it))
    }

    pub(super) fn values(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Node> {
        expressions.into_iter().map(|it| self.value(it)).collect()
    }

    pub(super) fn value(&mut self, expression: &'a Expr) -> Node {
        match expression {
            Expr::Name(it) => self.scopes.mention(&mut self.facts, &it.id),
            Expr::Attribute(it) => {
                let base = self.value(&it.value);
                self.facts.read(base, &it.attr)
            }
            Expr::Call(it) => self.call(it),
            Expr::Lambda(it) => self.lambda(it),
            Expr::Await(it) => self.value(&it.value),
            Expr::Starred(it) => self.iterate(&it.value),
            Expr::Subscript(it) => self.subscript(it),
            Expr::StringLiteral(it) => self.facts.text(it.value.to_str()),
            Expr::FString(it) => self.interpolation(it),
            Expr::BinOp(it) => self.operation(it),
            Expr::Compare(it) => self.comparison(it),
            Expr::Named(it) => {
                let value = self.value(&it.value);
                self.assign(&it.target, value);
                value
            }
            Expr::BoolOp(it) => {
                let values = self.values(&it.values);
                self.facts.union(&values)
            }
            Expr::If(it) => {
                let values = self.values([&*it.test, &*it.body, &*it.orelse]);
                self.facts.union(&values[1..])
            }
            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => {
                let elements = self.values(elts);
                self.facts.collection(&elements)
            }
            Expr::Dict(it) => self.dictionary(it),
            Expr::ListComp(ast::ExprListComp {
                elt, generators, ..
            })
            | Expr::SetComp(ast::ExprSetComp {
                elt, generators, ..
            })
            | Expr::Generator(ast::ExprGenerator {
                elt, generators, ..
            }) => self.comprehension(generators, None, elt),
            Expr::DictComp(it) => self.comprehension(&it.generators, it.key.as_deref(), &it.value),
            Expr::Yield(it) => {
                let value = self.value_if_any(it.value.as_deref());
                self.facts.yield_value(value);
                NOTHING
            }
            Expr::YieldFrom(it) => {
                let value = self.iterate(&it.value);
                self.facts.yield_value(value);
                NOTHING
            }
            _ => {
                visitor::walk_expr(self, expression);
                NOTHING
            }
        }
    }

    /// Returns the elements.
    pub(super) fn iterate(&mut self, iterable: &'a Expr) -> Node {
        let value = self.value(iterable);
        self.elements_of(value, self.line_of(iterable))
    }

    pub(super) fn elements_of(&mut self, iterable: Node, line: u32) -> Node {
        let iterator = self.facts.send_implicitly(iterable, "__iter__", &[], line);
        let both = self.facts.union(&[iterable, iterator]);
        let elements = [
            self.facts.element(both),
            self.facts.send_implicitly(both, "__next__", &[], line),
        ];
        self.facts.union(&elements)
    }

    fn subscript(&mut self, it: &'a ast::ExprSubscript) -> Node {
        if let Some(parts) = it
            .slice
            .as_tuple_expr()
            .filter(|_| last_name(&it.value) == "Annotated")
            && let [class, metadata @ ..] = &self.values(&parts.elts)[..]
        {
            let alias = self.facts.collection(&[]);
            metadata
                .iter()
                .for_each(|&it| self.facts.store(alias, METADATA, it));
            return self.facts.union(&[alias, *class]);
        }
        let (base, key) = (self.value(&it.value), self.value(&it.slice));
        let own = self
            .facts
            .send_implicitly(base, "__getitem__", &[key], self.line_of(it));
        let usual = if it.slice.is_slice_expr() {
            base
        } else {
            self.facts.element(base)
        };
        self.facts.union(&[own, usual])
    }

    fn dictionary(&mut self, it: &'a ast::ExprDict) -> Node {
        let dictionary = self.facts.collection(&[]);
        for item in &it.items {
            self.value_if_any(item.key.as_ref());
            let mut value = self.value(&item.value);
            if item.key.is_none() {
                value = self.facts.element(value);
            }
            self.facts.store(dictionary, ELEMENT, value);
        }
        dictionary
    }

    fn comprehension(
        &mut self,
        loops: &'a [ast::Comprehension],
        key: Option<&'a Expr>,
        element: &'a Expr,
    ) -> Node {
        let mut outermost = loops.first().map(|it| self.iterate(&it.iter));
        self.scopes.open(ScopeKind::Function);
        for it in loops {
            let value = outermost.take().unwrap_or_else(|| self.iterate(&it.iter));
            self.assign(&it.target, value);
            it.ifs
                .iter()
                .for_each(|condition| self.visit_expr(condition));
        }
        self.value_if_any(key);
        let element = self.value(element);
        self.scopes.close(&mut self.facts);
        self.facts.collection(&[element])
    }

    pub(super) fn part(&mut self, expression: &Expr, value: Node) -> Part {
        match expression {
            Expr::StringLiteral(it) => self.facts.literal_part(it.value.to_str()),
            _ => self.facts.value_part(value, &self.text[expression.range()]),
        }
    }

    fn interpolation(&mut self, string: &'a ast::ExprFString) -> Node {
        let mut parts = Vec::new();
        for element in string.value.elements() {
            parts.push(match element {
                ast::InterpolatedStringElement::Literal(it) => self.facts.literal_part(&it.value),
                ast::InterpolatedStringElement::Interpolation(it) => {
                    let value = self.value(&it.expression);
                    self.facts
                        .send_implicitly(value, "__str__", &[], self.line_of(it));
                    self.part(&it.expression, value)
                }
            });
        }
        self.facts.join(parts)
    }

    fn operation(&mut self, it: &'a ast::ExprBinOp) -> Node {
        if let (Expr::StringLiteral(template), Operator::Mod) = (&*it.left, it.op) {
            let single = std::slice::from_ref(&*it.right);
            let operands = it.right.as_tuple_expr().map_or(single, |it| &it.elts);
            let parts = Vec::from_iter(operands.iter().map(|operand| {
                let value = self.value(operand);
                self.part(operand, value)
            }));
            return self.facts.format(template.value.to_str(), '%', &parts);
        }
        let (left, right) = (self.value(&it.left), self.value(&it.right));
        let own = self
            .facts
            .send_implicitly(left, it.op.dunder(), &[right], self.line_of(it));
        let operands = [&*it.left, &*it.right];
        let usual = match it.op {
            _ if operands
                .iter()
                .any(|it| it.is_list_expr() || it.is_tuple_expr()) =>
            {
                self.facts.union(&[left, right])
            }
            Operator::Add if !it.right.is_number_literal_expr() => {
                let parts = vec![self.part(&it.left, left), self.part(&it.right, right)];
                self.facts.join(parts)
            }
            _ => NOTHING,
        };
        self.facts.union(&[own, usual])
    }

    fn comparison(&mut self, it: &'a ast::ExprCompare) -> Node {
        let mut left = self.value(&it.left);
        for (operator, right) in it.ops.iter().zip(&it.comparators) {
            let right = self.value(right);
            let (receiver, method, argument) = match operator {
                CmpOp::In | CmpOp::NotIn => (right, "__contains__", left),
                CmpOp::Eq | CmpOp::NotEq => (left, "__eq__", right),
                CmpOp::Is | CmpOp::IsNot => (NOTHING, "", NOTHING),
                _ => (left, "__lt__", right),
            };
            self.facts
                .send_implicitly(receiver, method, &[argument], self.line_of(it));
            left = right;
        }
        NOTHING
    }
}
