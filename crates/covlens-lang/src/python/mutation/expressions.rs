//! Finds the edits to expressions. Annotations and patterns have none.

use covlens_model::Mutator;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    Comprehension, Expr, ExprBinOp, ExprBoolOp, ExprCall, ExprCompare, ExprLambda,
    OperatorPrecedence,
};
use ruff_text_size::{Ranged, TextRange};

use super::finder::Finder;
use super::plan::{Difference, Site};
use super::{filters, literals};
use crate::mutation::operators::substitutes;

/// The runtime can work these out for plain values, to see whether a mutant gives another result.
const COMPUTABLE: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "+", "-"];

const PREDICATES: [&str; 9] = [
    "all",
    "any",
    "bool",
    "callable",
    "endswith",
    "hasattr",
    "isinstance",
    "issubclass",
    "startswith",
];

impl<'a> Finder<'a> {
    pub fn condition(&mut self, test: &'a Expr) {
        if !filters::is_one_comparison(test) && !test.is_literal_expr() {
            let inverted = match test {
                Expr::UnaryOp(it) if it.op.is_not() => {
                    self.text[it.range]["not".len()..].trim_start().to_owned()
                }
                _ => self.negated(test),
            };
            self.replace(Mutator::InvertedCondition, test, &inverted);
        }
        self.visit_expr(test);
    }

    pub fn returned(&mut self, value: &'a Expr) {
        let is_mutated_anyway = filters::is_one_comparison(value)
            || literals::change(self.text, value).is_some()
            || value.is_f_string_expr();
        if is_mutated_anyway || value.is_none_literal_expr() {
            return self.visit_expr(value);
        }
        if self.returns_bool || is_boolean(value) {
            self.replace(Mutator::NegatedReturn, value, &self.negated(value));
        } else {
            self.replace(Mutator::EmptiedReturn, value, emptied(value));
        }
        self.visit_expr(value);
    }

    pub fn raised(&mut self, exception: &'a Expr) {
        match exception {
            Expr::Call(call) => self.call(call, true),
            other => self.visit_expr(other),
        }
    }

    fn replace(&mut self, mutator: Mutator, expression: &Expr, replacement: &str) {
        let range = expression.range();
        self.add(mutator, range, replacement, Site::Expression(range));
    }

    fn negated(&self, expression: &Expr) -> String {
        let text = &self.text[expression.range()];
        let binds_tighter = expression.precedence() > OperatorPrecedence::Not;
        match binds_tighter && !expression.is_tuple_expr() {
            true => format!("not {text}"),
            false => format!("not ({text})"),
        }
    }

    fn comparison(&mut self, comparison: &'a ExprCompare) {
        if let [right] = &*comparison.comparators {
            return self.operation(comparison.range, [&comparison.left, right]);
        }
        let mut left = &*comparison.left;
        for right in &comparison.comparators {
            self.swap_operator([left, right], |_| Site::Expression(comparison.range));
            self.visit_expr(left);
            left = right;
        }
        self.visit_expr(left);
    }

    fn arithmetic(&mut self, operation: &'a ExprBinOp) {
        let operands = [&*operation.left, &*operation.right];
        let is_neutral = filters::changes_nothing(operation.op, &operation.right);
        if is_neutral || operands.into_iter().any(filters::is_no_number) {
            operands.into_iter().for_each(|it| self.visit_expr(it));
        } else {
            self.operation(operation.range, operands);
        }
    }

    fn operation(&mut self, range: TextRange, operands: [&'a Expr; 2]) {
        let (_, operator) = self.operator_between(operands[0], operands[1]);
        let site = |difference| match COMPUTABLE.into_iter().find(|it| *it == operator) {
            Some(operator) => Site::Operation(range, operator, difference),
            None => Site::Expression(range),
        };
        self.swap_operator(operands, |it| site(Difference::Operator(it)));
        let sides: [fn(String) -> Difference; 2] = [Difference::Left, Difference::Right];
        for (operand, side) in operands.into_iter().zip(sides) {
            match literals::change(self.text, operand) {
                Some(change) => {
                    let site = site(side(change.value));
                    self.add(Mutator::Constant, change.range, &change.replacement, site);
                }
                None => self.visit_expr(operand),
            }
        }
    }

    fn swap_operator(&mut self, operands: [&Expr; 2], site: impl Fn(&'static str) -> Site<'a>) {
        let (range, operator) = self.operator_between(operands[0], operands[1]);
        for (mutator, substitute) in substitutes(&operator) {
            self.add(mutator, range, substitute, site(substitute));
        }
    }

    fn short_circuit(&mut self, operation: &'a ExprBoolOp) {
        for pair in operation.values.windows(2) {
            self.swap_operator([&pair[0], &pair[1]], |_| Site::Expression(operation.range));
        }
        operation.values.iter().for_each(|it| self.visit_expr(it));
    }

    fn call(&mut self, call: &'a ExprCall, is_raised: bool) {
        if self.walker.translated.is_compiler(&call.func) {
            return;
        }
        let takes_message = is_raised || filters::takes_a_message(call);
        let is_message = |argument| takes_message && filters::is_text(argument);
        self.visit_expr(&call.func);
        for (index, argument) in call.arguments.args.iter().enumerate() {
            let is_left_out = is_message(argument)
                || filters::only_names_a_type(call, index)
                || filters::only_sizes_a_cache(call, None);
            if !is_left_out {
                self.visit_expr(argument);
            }
        }
        for keyword in &call.arguments.keywords {
            let is_left_out = is_message(&keyword.value)
                || filters::is_help_text(keyword)
                || filters::only_sizes_a_cache(call, Some(keyword));
            if !is_left_out {
                self.visit_expr(&keyword.value);
            }
        }
    }

    fn lambda(&mut self, lambda: &'a ExprLambda) {
        if let Some(parameters) = &lambda.parameters {
            self.at_definition(|this| this.visit_parameters(parameters));
        }
        self.in_function(lambda.range, "<lambda>", |it| it.returned(&lambda.body));
    }

    fn walk_as_one_site(&mut self, expression: &'a Expr) {
        let outer = self.shared_site;
        self.shared_site.get_or_insert(expression.range());
        visitor::walk_expr(self, expression);
        self.shared_site = outer;
    }
}

impl<'a> Visitor<'a> for Finder<'a> {
    fn visit_annotation(&mut self, _annotation: &'a Expr) {}

    fn visit_comprehension(&mut self, clause: &'a Comprehension) {
        self.visit_expr(&clause.iter);
        clause.ifs.iter().for_each(|it| self.condition(it));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if filters::only_logs(self.text, expression)
            || filters::only_describes_a_type(expression)
            || filters::asks_how_it_is_run(expression)
        {
            return;
        }
        if let Some(change) = literals::change(self.text, expression) {
            let site = Site::Expression(expression.range());
            return self.add(Mutator::Constant, change.range, &change.replacement, site);
        }
        let is_decompiled = self.walker.translated.decompiles_expressions;
        match expression {
            Expr::Lambda(_) | Expr::Generator(_) if is_decompiled => {}
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Compare(comparison) => self.comparison(comparison),
            Expr::BinOp(operation) => self.arithmetic(operation),
            Expr::BoolOp(operation) => self.short_circuit(operation),
            Expr::Call(call) => self.call(call, false),
            Expr::If(ternary) => {
                self.condition(&ternary.test);
                self.visit_expr(&ternary.body);
                self.visit_expr(&ternary.orelse);
            }
            // Before Python 3.12, positions within an f-string are unreliable.
            Expr::FString(string) => {
                let is_empty = string.value.is_empty_literal();
                let other = literals::other_string(&self.text[string.range], is_empty);
                self.replace(Mutator::Constant, expression, &other);
                self.walk_as_one_site(expression);
            }
            Expr::TString(_) => self.walk_as_one_site(expression),
            _ if literals::is_constant(expression) => self.walk_as_one_site(expression),
            _ => visitor::walk_expr(self, expression),
        }
    }
}

fn is_boolean(expression: &Expr) -> bool {
    match expression {
        Expr::Compare(_) | Expr::BooleanLiteral(_) => true,
        Expr::UnaryOp(it) => it.op.is_not(),
        Expr::BoolOp(it) => it.values.iter().all(is_boolean),
        Expr::Call(call) => {
            let name = filters::last_name(&call.func).trim_start_matches('_');
            PREDICATES.contains(&name) || name.starts_with("is_") || name.starts_with("has_")
        }
        _ => false,
    }
}

fn emptied(value: &Expr) -> &'static str {
    match value {
        Expr::List(list) if !list.is_empty() => "[]",
        Expr::ListComp(_) => "[]",
        Expr::Dict(dict) if !dict.is_empty() => "{}",
        Expr::DictComp(_) => "{}",
        _ => "None",
    }
}
