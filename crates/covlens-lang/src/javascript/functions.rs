//! Functions, and the initial values of class fields.

use covlens_model::{ContentHash, FunctionForm, Probe};
use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Expression, FormalParameters, Function,
    FunctionBody,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::syntax::takes_its_name_from_its_place;
use super::walker::Walker;
use crate::builder::{FunctionHead, Outer};

const ANONYMOUS: &str = "<anonymous>";

impl Walker<'_> {
    pub fn function(&mut self, it: &Function) {
        if let Some(body) = &it.body {
            let name = self.name_of(it.span, it.id.as_ref().map(|id| id.name.as_str()));
            self.block_function(&name, it.span, &it.params, body, it.generator);
        }
    }

    pub fn arrow(&mut self, it: &ArrowFunctionExpression) {
        let name = self.name_of(it.span, None);
        if let ArrowFunctionBody::FunctionBody(body) = &it.body {
            self.block_function(&name, it.span, &it.params, body, false);
        } else if let Some(body) = it.body.as_expression()
            && !self.is_ignored(body.span())
        {
            let probe = self.probe_before(body.span());
            let outer = self.enter_function(&name, FunctionForm::Expression, it.span, probe);
            self.add_statement(body.span(), probe);
            self.visit_expression(body);
            self.visit_formal_parameters(&it.params);
            self.path_of_expression(body);
            self.outline.leave(outer);
        }
    }

    fn block_function(
        &mut self,
        name: &str,
        span: Span,
        parameters: &FormalParameters,
        body: &FunctionBody,
        is_generator: bool,
    ) {
        let probe = self.outline.new_probe();
        let outer = self.enter_function(name, FunctionForm::Block, span, probe);
        self.visit_formal_parameters(parameters);
        self.entered_block(&body.statements, body.span.end - 1, probe);
        self.paths_of(body, is_generator);
        self.outline.leave(outer);
    }

    fn enter_function(
        &mut self,
        name: &str,
        form: FunctionForm,
        span: Span,
        probe: Probe,
    ) -> Outer {
        let first = self.tokens.partition_point(|it| it.start() < span.start);
        let tokens = self.tokens[first..].iter();
        let texts = tokens
            .take_while(|token| token.end() <= span.end)
            .map(|token| &self.text.as_bytes()[token.start() as usize..token.end() as usize]);
        let place = self.place(span);
        let head = FunctionHead {
            name,
            form,
            body_hash: ContentHash::of(&texts.collect::<Vec<_>>().join(&0)),
            line: place.start.line,
            span: place,
        };
        self.outline.enter_function(head, probe)
    }

    /// Names `value`, in case it is a function or class without a name of its own.
    pub fn give_name(&mut self, value: &Expression, name: Option<impl ToString>) {
        if takes_its_name_from_its_place(value) {
            let start = value.get_inner_expression().span().start;
            self.given_name = name.map(|name| (start, name.to_string()));
        }
    }

    pub fn name_of(&mut self, span: Span, own_name: Option<&str>) -> String {
        let given = self.given_name.take_if(|(start, _)| *start == span.start);
        let name = own_name.map(str::to_owned).or(given.map(|(_, name)| name));
        name.unwrap_or_else(|| ANONYMOUS.to_owned())
    }

    /// The field may now end in a parenthesis, which the next member must not continue.
    pub fn end_field(&mut self, field: Span) {
        if !field.source_text(self.text).ends_with(';') {
            self.edits.insert(field.end, ";".to_owned());
        }
    }

    pub fn field_value(&mut self, value: &Expression) {
        let class_statement = self.outline.current_statement();
        if field_value_takes_a_probe(value) && !self.is_ignored(value.span()) {
            let probe = self.probe_before(value.span());
            self.add_statement(value.span(), probe);
        }
        self.visit_expression(value);
        self.outline.resume_statement(class_statement);
    }
}

/// A field's value is a statement, unless a probe would change its name. Calls stay bare too,
/// since compilers look for those such as `Symbol()` and Angular's `input()`.
pub fn field_value_takes_a_probe(value: &Expression) -> bool {
    !takes_its_name_from_its_place(value) && !value.is_call_expression()
}
