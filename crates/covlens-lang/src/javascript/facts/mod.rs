//! Facts for the call graph. A prototype is taken for an instance of its function.

mod calls;
mod definitions;
mod expressions;
mod modules;
mod patterns;
mod plugins;

use covlens_model::facts::{Action, EXPORTED, Facts, MODULE, NOTHING, Node};
use oxc_ast::ast::{
    BlockStatement, CatchClause, Class, Expression, ForOfStatement, ForStatementLeft, Function,
    JSXElement, ModuleDeclaration, Program, ReturnStatement, TSEnumDeclaration,
    TSImportEqualsDeclaration, TSInterfaceDeclaration, TSType, VariableDeclaration,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use crate::Unreadable;
use crate::facts::{FactsBuilder, ScopeKind, Scopes};
use crate::lines::LineIndex;

/// The member of a function that holds what `bind` gives it.
const BOUND_THIS: &str = "bound this";

struct Reader<'t> {
    text: &'t str,
    lines: &'t LineIndex,
    facts: FactsBuilder,
    scopes: Scopes,
    this: This,
    /// For a function, class or object that starts at this offset and has no name of its own.
    given_name: Option<(u32, String)>,
    depth: usize,
    too_deep_at: Option<u32>,
}

/// What `this` and `super` stand for.
#[derive(Clone, Copy, Default)]
struct This {
    value: Node,
    /// What stores go to. Subclasses inherit them, and need no copy each.
    home: Node,
    /// The class that is extended.
    parent: Node,
}

pub fn of(text: &str, lines: &LineIndex, program: &Program) -> Result<Facts, Unreadable> {
    let mut reader = Reader {
        text,
        lines,
        facts: FactsBuilder::new(),
        scopes: Scopes::default(),
        this: This::default(),
        given_name: None,
        depth: 0,
        too_deep_at: None,
    };
    reader.scopes.open(ScopeKind::Function);
    reader.visit_statements(&program.body);
    if let Some(offset) = reader.too_deep_at {
        return Err(Unreadable::too_deep(lines.line(offset)));
    }

    let mut facts = reader.facts;
    for (name, node, is_declared) in reader.scopes.close(&mut facts) {
        match &*name {
            _ if is_declared => {}
            "exports" => facts.copy(EXPORTED, node),
            "fetch" => {
                let library = facts.import("node-fetch");
                facts.copy(library, node);
            }
            _ => facts.put(Action::Foreign, node),
        }
    }
    facts.copy(MODULE, EXPORTED);
    Ok(facts.finish())
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.value(it);
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.in_block(|this| this.visit_statements(&it.body));
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.in_block(|this| {
            let thrown = this.facts.make(Action::Unknown);
            if let Some(parameter) = &it.param {
                this.destructure(this.scopes.level(), &parameter.pattern, thrown);
            }
            this.visit_statements(&it.body.body);
        });
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let value = self.function(it, This::default());
        if let Some(id) = &it.id {
            self.bind(self.scopes.level_of_function(), &id.name, value);
        }
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        let value = self.class(it);
        if let Some(id) = &it.id {
            self.facts
                .note_declaration(&id.name, self.lines_of(it.span));
            self.bind(self.scopes.level(), &id.name, value);
        }
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.variables(it, NOTHING);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        let iterable = self.value(&it.right);
        let element = self.facts.element(iterable);
        self.in_block(|this| {
            match &it.left {
                ForStatementLeft::VariableDeclaration(declaration) => {
                    this.variables(declaration, element)
                }
                other => other
                    .as_assignment_target()
                    .into_iter()
                    .for_each(|it| this.assign(it, element)),
            }
            this.visit_statement(&it.body);
        });
    }

    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        let value = self.value_if_any(it.argument.as_ref());
        self.facts.give_result(value);
    }

    fn visit_module_declaration(&mut self, it: &ModuleDeclaration<'a>) {
        self.module_declaration(it);
    }

    fn visit_ts_import_equals_declaration(&mut self, it: &TSImportEqualsDeclaration<'a>) {
        self.import_equals(it);
    }

    fn visit_ts_interface_declaration(&mut self, it: &TSInterfaceDeclaration<'a>) {
        self.interface(it);
    }

    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        self.facts
            .note_declaration(&it.id.name, self.lines_of(it.span));
    }

    fn visit_jsx_element(&mut self, it: &JSXElement<'a>) {
        self.component(it);
        walk::walk_jsx_element(self, it);
    }
}

impl Reader<'_> {
    fn lines_of(&self, span: Span) -> [u32; 2] {
        [self.lines.line(span.start), self.lines.line(span.end)]
    }

    fn line_of(&self, node: &impl GetSpan) -> u32 {
        self.lines.line(node.span().start)
    }

    fn bind(&mut self, level: usize, name: &str, value: Node) {
        let variable = self.scopes.declare(&mut self.facts, level, name);
        self.facts.copy(value, variable);
    }

    fn in_block(&mut self, work: impl FnOnce(&mut Self)) {
        self.scopes.open(ScopeKind::Block);
        work(self);
        self.scopes.close(&mut self.facts);
    }
}
