//! One walk over a file's tree, which finds the places to mutate.

use std::collections::HashSet;

use covlens_model::Mutator;
use oxc_allocator::Vec as ArenaVec;
use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrowFunctionExpression, ComputedMemberExpression, Expression, FormalParameter, Function,
    PropertyKey, Statement, TSEnumDeclaration, TSExternalModuleDeclaration, TSGlobalDeclaration,
    TSType, TSTypeAnnotation,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParserReturn, Token};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::filters;
use crate::javascript::comments::Exclusions;
use crate::lines::LineIndex;

/// An edit, and how to switch it on at run time.
pub struct Site {
    pub mutator: Mutator,
    pub span: Span,
    pub replacement: String,
    pub runs_at_definition: bool,
    /// The expression or statement that the switch goes around.
    pub node: Span,
    pub switch: Switch,
}

pub enum Switch {
    /// Both operands are evaluated, whichever operator is then applied.
    Operator {
        token: Span,
    },
    ShortCircuit {
        token: Span,
    },
    /// This text is evaluated in the node's place.
    Alternative(String),
    Negation,
    Removal,
    /// The call gives its receiver back.
    Bypass {
        receiver: Span,
    },
}

#[derive(Default)]
pub struct Found {
    /// Outer ones first.
    pub sites: Vec<Site>,
    pub loop_bodies: Vec<Span>,
    /// Where no semicolon keeps a parenthesis from joining two statements or class members.
    pub open_seams: HashSet<u32>,
    /// What comments leave out of coverage.
    pub ignored: Vec<Span>,
}

pub struct Finder<'s> {
    pub text: &'s str,
    pub tokens: &'s [Token],
    pub found: Found,
    /// Statements and expressions that get no edit of their own, though their parts may.
    pub spared: HashSet<Span>,
    /// Statements that stand in a list, and not as the body of another.
    pub listed: HashSet<Span>,
    /// Logical expressions that are the left operand of their own operator.
    pub chained: HashSet<Span>,
    /// Whether the function around the current place is declared to return a boolean.
    pub returns_boolean: bool,
    /// The texts that errors and symbols are given.
    messages: HashSet<Span>,
    lines: &'s LineIndex,
    exclusions: Exclusions,
    runs_at_definition: bool,
}

impl<'s> Finder<'s> {
    pub fn search(
        text: &'s str,
        lines: &'s LineIndex,
        parsed: &'s ParserReturn,
        exclusions: Exclusions,
    ) -> Found {
        let mut finder = Self {
            text,
            tokens: &parsed.tokens,
            found: Found::default(),
            spared: HashSet::new(),
            listed: HashSet::new(),
            chained: HashSet::new(),
            returns_boolean: false,
            messages: HashSet::new(),
            lines,
            exclusions,
            runs_at_definition: false,
        };
        finder.visit_program(&parsed.program);
        finder.found
    }

    pub fn text_of(&self, span: Span) -> &'s str {
        span.source_text(self.text)
    }

    /// Puts `replacement` in the place of `span`, which lies within `node`.
    pub fn add(
        &mut self,
        mutator: Mutator,
        span: Span,
        replacement: &str,
        node: Span,
        switch: Switch,
    ) {
        self.found.sites.push(Site {
            mutator,
            span,
            replacement: self.set_apart(span, replacement),
            runs_at_definition: self.runs_at_definition,
            node,
            switch,
        });
    }

    fn within_function(
        &mut self,
        returns: Option<&TSTypeAnnotation>,
        step: impl FnOnce(&mut Self),
    ) {
        let returns_boolean = returns.is_some_and(|it| match &it.type_annotation {
            TSType::TSTypePredicate(predicate) => !predicate.asserts,
            other => matches!(other, TSType::TSBooleanKeyword(_)),
        });
        let outer = std::mem::replace(&mut self.returns_boolean, returns_boolean);
        step(self);
        self.returns_boolean = outer;
    }

    fn note_ignored(&mut self, kind: AstKind) {
        let exclusions = &self.exclusions;
        let span = kind.span();
        let line = self.lines.line(span.start);
        let is_on_ignored_line = exclusions.lines.any_between(line, line);
        let ignored = &mut self.found.ignored;
        match kind {
            AstKind::Program(_) => ignored.extend(exclusions.whole_file.then_some(span)),
            _ if exclusions.nodes.contains(&span.start) => ignored.push(span),
            AstKind::IfStatement(it) => {
                let first_clause = Span::new(span.start, it.consequent.span().end);
                ignored.extend(is_on_ignored_line.then_some(first_clause));
                if exclusions.true_arms.contains(&span.start) {
                    ignored.push(it.consequent.span());
                }
                if exclusions.false_arms.contains(&span.start) {
                    ignored.extend(it.alternate.as_ref().map(GetSpan::span));
                }
            }
            _ => ignored.extend(is_on_ignored_line.then_some(span)),
        }
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.note_ignored(kind);
        match kind {
            AstKind::FunctionBody(it) => self.spare_last(&it.statements, filters::is_bare_return),
            AstKind::PropertyDefinition(_) | AstKind::AccessorProperty(_)
                if !self.text_of(kind.span()).ends_with(';') =>
            {
                self.found.open_seams.insert(kind.span().end);
            }
            _ => {}
        }
    }

    fn visit_statements(&mut self, it: &ArenaVec<'a, Statement<'a>>) {
        for statement in it {
            self.note_listed(statement);
            self.visit_statement(statement);
        }
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        if !filters::is_left_alone(it, self.text) {
            self.statement(it);
            walk::walk_statement(self, it);
        }
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        if self.messages.contains(&it.span()) || filters::is_not_worth_a_test(it, self.text) {
            return;
        }
        if !self.spared.contains(&it.span()) {
            self.expression(it);
        }
        self.messages.extend(filters::messages_in(it, self.text));
        walk::walk_expression(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.within_function(it.return_type.as_deref(), |finder| {
            walk::walk_function(finder, it, flags);
        });
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.within_function(it.return_type.as_deref(), |finder| {
            if let Some(body) = it.body.as_expression() {
                finder.returned(body);
            }
            walk::walk_arrow_function_expression(finder, it);
        });
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        let outer = std::mem::replace(&mut self.runs_at_definition, true);
        self.visit_decorators(&it.decorators);
        self.runs_at_definition = outer;
        self.visit_binding_pattern(&it.pattern);
        if let Some(value) = &it.initializer {
            self.visit_expression(value);
        }
    }

    /// A literal here is a name.
    fn visit_property_key(&mut self, it: &PropertyKey<'a>) {
        if let Some(key) = it.as_expression().filter(|key| !key.is_literal()) {
            self.visit_expression(key);
        }
    }

    fn visit_computed_member_expression(&mut self, it: &ComputedMemberExpression<'a>) {
        if it.expression.is_string_literal() {
            self.spared.insert(it.expression.span());
        }
        walk::walk_computed_member_expression(self, it);
    }

    fn visit_ts_enum_declaration(&mut self, _: &TSEnumDeclaration<'a>) {}

    fn visit_ts_external_module_declaration(&mut self, _: &TSExternalModuleDeclaration<'a>) {}

    fn visit_ts_global_declaration(&mut self, _: &TSGlobalDeclaration<'a>) {}

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
}
