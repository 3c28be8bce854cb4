//! Imports and exports. Both kinds of module are taken alike.

use covlens_model::facts::{Action, EXPORTED, MODULE, Node};
use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, ImportDeclaration, ImportDeclarationSpecifier,
    ModuleDeclaration, TSImportEqualsDeclaration, TSModuleReference,
};
use oxc_ast_visit::Visit;

use super::Reader;

const DEFAULT: &str = "default";

impl Reader<'_> {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) => self.import(it),
            ModuleDeclaration::ExportDeclaration(it) => {
                self.visit_declaration(&it.declaration);
                for name in declared_names(&it.declaration) {
                    self.export(name, name);
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    self.export(&specifier.local.name(), &specifier.exported.name());
                }
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                let module = self.facts.import(&it.source.value);
                for specifier in &it.specifiers {
                    let member = self.imported(module, &specifier.local.name());
                    self.facts
                        .define(MODULE, &specifier.exported.name(), member);
                }
            }
            ModuleDeclaration::ExportAllDeclaration(it) => {
                let module = self.facts.import(&it.source.value);
                match &it.exported {
                    Some(name) => self.facts.define(MODULE, &name.name(), module),
                    None => self.facts.step(Action::Inherit, module, MODULE),
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.export_default(&it.declaration),
            ModuleDeclaration::TSExportAssignment(it) => {
                let value = self.value(&it.expression);
                self.facts.copy(value, EXPORTED);
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn import(&mut self, declaration: &ImportDeclaration) {
        let module = self.facts.import(&declaration.source.value);
        for specifier in declaration.specifiers.iter().flatten() {
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    self.imported(module, &it.imported.name())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    self.imported(module, DEFAULT)
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
            };
            self.bind(0, &specifier.local().name, value);
        }
    }

    /// The default of a CommonJS module is all of it.
    fn imported(&mut self, module: Node, name: &str) -> Node {
        let member = self.facts.load(module, name);
        match name {
            DEFAULT => self.facts.union(&[member, module]),
            _ => member,
        }
    }

    pub(super) fn import_equals(&mut self, declaration: &TSImportEqualsDeclaration) {
        if let TSModuleReference::ExternalModuleReference(it) = &declaration.module_reference {
            let module = self.facts.import(&it.expression.value);
            self.bind(0, &declaration.id.name, module);
        }
    }

    fn export(&mut self, local: &str, exported: &str) {
        let variable = self.scopes.mention(&mut self.facts, local);
        self.facts.define(MODULE, exported, variable);
    }

    fn export_default(&mut self, declaration: &ExportDefaultDeclarationKind) {
        let (value, id) = match declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                self.given_name = Some((it.span.start, DEFAULT.to_owned()));
                (self.function(it, Default::default()), it.id.as_ref())
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => (self.class(it), it.id.as_ref()),
            other => match other.as_expression() {
                Some(expression) => (self.named_value(expression, DEFAULT), None),
                None => return,
            },
        };
        id.into_iter().for_each(|id| self.bind(0, &id.name, value));
        self.facts.define(MODULE, DEFAULT, value);
    }
}

fn declared_names<'d>(declaration: &'d Declaration) -> Vec<&'d str> {
    let ids = match declaration {
        Declaration::VariableDeclaration(it) => it
            .declarations
            .iter()
            .flat_map(|it| it.id.get_binding_identifiers())
            .collect(),
        other => Vec::from_iter(other.id()),
    };
    ids.into_iter().map(|it| it.name.as_str()).collect()
}
