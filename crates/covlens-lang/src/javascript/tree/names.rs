//! The names by which code can tell that a top-level definition is there.

use oxc_ast::ast::{Declaration, Statement};

use crate::javascript::syntax::declaration_of;

/// `None` unless the statement does nothing where it stands but define a function or a type.
pub fn known_by<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    let declaration = declaration_of(statement)?;
    defined_function(declaration).or_else(|| defined_type(declaration))
}

/// Code can also find this without its name, by going through all that the module exports.
pub fn exported_function<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    let declaration = declaration_of(statement).filter(|_| statement.is_module_declaration());
    defined_function(declaration?)
}

fn defined_function<'a>(declaration: &Declaration<'a>) -> Option<&'a str> {
    match declaration {
        Declaration::FunctionDeclaration(it) => Some(it.id.as_ref()?.name.as_str()),
        Declaration::VariableDeclaration(it) if !it.kind.is_using() => {
            let [only] = &it.declarations[..] else {
                return None;
            };
            let is_function = only.init.as_ref()?.get_inner_expression().is_function();
            is_function.then_some(only.id.get_binding_identifier()?.name.as_str())
        }
        _ => None,
    }
}

/// A compiler takes these from a file that may never be loaded.
fn defined_type<'a>(declaration: &Declaration<'a>) -> Option<&'a str> {
    match declaration {
        Declaration::TSInterfaceDeclaration(it) => Some(it.id.name.as_str()),
        Declaration::TSTypeAliasDeclaration(it) => Some(it.id.name.as_str()),
        Declaration::TSEnumDeclaration(it) if it.r#const => Some(it.id.name.as_str()),
        _ => None,
    }
}
