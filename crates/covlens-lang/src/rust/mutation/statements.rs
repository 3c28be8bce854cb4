//! Edits that take a statement out.
//!
//! It stays in the text under `if false`, since types are inferred from it and names used by it.

use covlens_model::Mutator;
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::BinaryOp;

use super::{Finder, filters};
use crate::rust::attributes;
use crate::rust::syntax::{self, range};

impl Finder<'_> {
    pub(super) fn remove_each(&mut self, list: &SyntaxNode) {
        for statement in list.children().filter(|it| it.kind() == EXPR_STMT) {
            let has_attributes = !attributes::of(&statement).is_empty();
            let Some(mutator) = mutator_for(&statement).filter(|_| !has_attributes) else {
                continue;
            };
            let replacement = format!("if false {{ {} }}", self.file.text(&statement));
            self.list.add(mutator, range(&statement), replacement);
        }
    }
}

fn mutator_for(statement: &SyntaxNode) -> Option<Mutator> {
    let core = syntax::core(statement);
    let mut call = core.clone();
    while matches!(call.kind(), TRY_EXPR | AWAIT_EXPR) {
        call = syntax::body(&call)?;
    }
    match call.kind() {
        CALL_EXPR | METHOD_CALL_EXPR => {
            let is_wanted = !filters::logs(&call) && !is_mere_hint(&call);
            (is_wanted && !has_to_diverge(statement)).then_some(Mutator::RemovedCall)
        }
        MACRO_EXPR => {
            let name = syntax::macro_name(&call)?;
            let prints = matches!(&*name, "write" | "writeln" | "print" | "println");
            prints.then_some(Mutator::RemovedCall)
        }
        BIN_EXPR => {
            let is_assignment =
                matches!(syntax::binary_operator(&core)?, BinaryOp::Assignment { .. });
            (is_assignment && !may_initialise(&core)).then_some(Mutator::RemovedStatement)
        }
        BREAK_EXPR | CONTINUE_EXPR | RETURN_EXPR => {
            can_do_without(statement, &core).then_some(Mutator::RemovedStatement)
        }
        _ => None,
    }
}

/// `save().expect("…")` still saves.
fn is_mere_hint(call: &SyntaxNode) -> bool {
    let method = syntax::child(call, NAME_REF);
    filters::is_hint(call) && !method.is_some_and(|it| syntax::compact(&it).starts_with("expect"))
}

/// Whether the compiler relies on a block's last statement not to return.
fn has_to_diverge(statement: &SyntaxNode) -> bool {
    let owner = statement.ancestors().nth(3);
    let needs_value =
        owner.is_some_and(|it| it.kind() == LET_ELSE || syntax::child(&it, RET_TYPE).is_some());
    statement.next_sibling().is_none()
        && (needs_value || syntax::ends_program(&syntax::core(statement)))
}

/// Whether its function declares the variable with no value.
fn may_initialise(assignment: &SyntaxNode) -> bool {
    let Some(target) = assignment.first_child().filter(|it| it.kind() == PATH_EXPR) else {
        return false;
    };
    let name = syntax::compact(&target);
    let lists = assignment.ancestors().filter(|it| it.kind() == STMT_LIST);
    let mut declarations = lists
        .flat_map(|it| it.children())
        .filter(|it| it.kind() == LET_STMT);
    declarations.any(|it| {
        syntax::token(&it, EQ).is_none() && syntax::code_tokens(&it).any(|word| word.text() == name)
    })
}

/// A jump in an `if` with no `else`, where control could as well go on and has something to do.
fn can_do_without(statement: &SyntaxNode, jump: &SyntaxNode) -> bool {
    let Some(choice) = statement
        .ancestors()
        .nth(3)
        .filter(|it| it.kind() == IF_EXPR)
    else {
        return false;
    };
    let is_followed = choice
        .parent()
        .is_some_and(|it| it.kind() == EXPR_STMT && it.next_sibling().is_some());
    syntax::token(&choice, ELSE_KW).is_none() && (is_followed || jump.kind() == BREAK_EXPR)
}
