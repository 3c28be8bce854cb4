//! What holds for a whole function, wherever in it it stands.

use oxc_ast::AstKind;
use oxc_ast::ast::BindingIdentifier;
use oxc_span::Span;

/// A name comes with its kind, since `var` reaches further than `let`.
pub fn made_by(kind: AstKind) -> Vec<(Span, String)> {
    let binding = |kind: &str, id: &BindingIdentifier| (id.span, format!("{kind} {}", id.name));
    match kind {
        AstKind::VariableDeclaration(it) => {
            let kind = if it.kind.is_var() { "var" } else { "let" };
            let declarators = it.declarations.iter();
            let names = declarators.flat_map(|it| it.id.get_binding_identifiers());
            names.map(|id| binding(kind, id)).collect()
        }
        AstKind::Function(it) if it.is_declaration() => {
            Vec::from_iter(it.id.as_ref().map(|id| binding("function", id)))
        }
        AstKind::Class(it) if it.is_declaration() => {
            Vec::from_iter(it.id.as_ref().map(|id| binding("let", id)))
        }
        AstKind::TSEnumDeclaration(it) => vec![binding("let", &it.id)],
        AstKind::Directive(it) => vec![(it.span, it.directive.to_string())],
        _ => Vec::new(),
    }
}
