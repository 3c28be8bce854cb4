//! Sends each kind of node to the code that probes it, and passes over what is ignored or a type.

use oxc_allocator::Vec as ArenaVec;
use oxc_ast::ast::{
    AccessorProperty, ArrowFunctionExpression, AssignmentExpression, CallExpression, CatchClause,
    Class, ConditionalExpression, Expression, Function, LogicalExpression, MethodDefinition,
    ObjectProperty, PropertyDefinition, Statement, TSEnumDeclaration, TSExternalModuleDeclaration,
    TSGlobalDeclaration, TSNamespaceDeclaration, TSType, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::exports::is_read_by_export_lexer;
use super::walker::Walker;

impl<'a> Visit<'a> for Walker<'_> {
    fn visit_statements(&mut self, it: &ArenaVec<'a, Statement<'a>>) {
        self.statements(it, None);
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        if !self.is_ignored(it.span) && !self.is_ignored(it.body.span) {
            self.outline.forks(1);
            walk::walk_catch_clause(self, it);
        }
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        if !self.exclusions.nodes.contains(&it.span().start) {
            self.descend(it.span(), |walker| walk::walk_expression(walker, it));
        }
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        self.ternary(it);
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        self.outline.forks(1);
        self.operand(&it.left);
        self.operand(&it.right);
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        let target = it.left.as_simple_assignment_target();
        self.give_name(&it.right, target.and_then(|it| it.get_identifier_name()));
        match it.operator.is_logical() {
            true => self.logical_assignment(it),
            false => walk::walk_assignment_expression(self, it),
        }
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if self.is_ignored(it.span) {
            return;
        }
        if let Some(value) = &it.init {
            self.give_name(value, it.id.get_identifier_name());
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if !self.is_ignored(it.span) {
            self.give_name(&it.value, it.key.name());
            walk::walk_object_property(self, it);
        }
    }

    fn visit_function(&mut self, it: &Function<'a>, _flags: ScopeFlags) {
        if !self.is_ignored(it.span) {
            self.function(it);
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        if !self.is_ignored(it.span) {
            self.arrow(it);
        }
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if !it.declare {
            let name = self.name_of(it.span, it.id.as_ref().map(|id| id.name.as_str()));
            let outer = self.outline.enter_class(&name);
            walk::walk_class(self, it);
            self.outline.leave(outer);
        }
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        if !self.is_ignored(it.span) {
            self.visit_decorators(&it.decorators);
            self.visit_property_key(&it.key);
            self.given_name = (it.key.name()).map(|name| (it.value.span.start, name.into_owned()));
            self.function(&it.value);
        }
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        if self.is_ignored(it.span) {
            return;
        }
        self.visit_decorators(&it.decorators);
        self.visit_property_key(&it.key);
        if let Some(value) = &it.value {
            self.give_name(value, it.key.name());
            self.field_value(value);
            self.end_field(it.span);
        }
    }

    fn visit_accessor_property(&mut self, it: &AccessorProperty<'a>) {
        walk::walk_accessor_property(self, it);
        self.end_field(it.span);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if !is_read_by_export_lexer(it.span.source_text(self.text)) {
            walk::walk_call_expression(self, it);
        }
    }

    fn visit_ts_namespace_declaration(&mut self, it: &TSNamespaceDeclaration<'a>) {
        if !it.declare {
            walk::walk_ts_namespace_declaration(self, it);
        }
    }

    /// The compiler works out the members' values.
    fn visit_ts_enum_declaration(&mut self, _: &TSEnumDeclaration<'a>) {}

    fn visit_ts_external_module_declaration(&mut self, _: &TSExternalModuleDeclaration<'a>) {}

    fn visit_ts_global_declaration(&mut self, _: &TSGlobalDeclaration<'a>) {}

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
}
