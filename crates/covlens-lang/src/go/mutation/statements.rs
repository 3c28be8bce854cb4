//! Edits that remove a statement.

use covlens_model::Mutator;
use tree_sitter::Node;

use super::{Finder, ancestors, filters, syntax};

impl<'a> Finder<'a> {
    pub(super) fn remove_each(&mut self, list: Node<'a>) {
        for statement in syntax::parts(list) {
            if let Some(mutator) = self.remover_of(statement)
                && !filters::is_left_alone(self.file, statement)
            {
                let stand_in = self.keep_names_in_use(statement, statement);
                self.list.add(mutator, syntax::range(statement), stand_in);
            }
        }
    }

    fn remover_of(&self, statement: Node) -> Option<Mutator> {
        let first = syntax::parts(statement).into_iter().next();
        let can_go = match statement.kind() {
            "go_statement" | "defer_statement" => return Some(Mutator::RemovedCall),
            "expression_statement" => match self.file.callee(first?) {
                Some("panic") if stands_for_a_return(statement) => false,
                Some(_) => return Some(Mutator::RemovedCall),
                None => true,
            },
            "assignment_statement" => !self.only_silences_the_compiler(statement),
            "inc_statement" | "dec_statement" | "send_statement" => true,
            "return_statement" => first.is_none() && !is_last_in(statement, syntax::is_function),
            "continue_statement" => first.is_some() || !is_last_in(statement, is_loop),
            "break_statement" => first.is_some() || !is_last_in(statement, syntax::is_clause),
            _ => false,
        };
        can_go.then_some(Mutator::RemovedStatement)
    }

    /// As `_ = x` does.
    fn only_silences_the_compiler(&self, assignment: Node) -> bool {
        let sides = syntax::parts(assignment);
        let mut targets = syntax::parts(sides[0]).into_iter();
        targets.all(|it| self.file.text(it) == "_") && !filters::has_call(sides[1])
    }

    /// A statement that does nothing, but uses the names that would be unused without the part
    /// of `statement` that is `lost`. It is empty if there are none.
    pub(super) fn keep_names_in_use(&self, statement: Node, lost: Node) -> String {
        let orphans = self.file.names.orphans_without(lost);
        let names_label = syntax::token(lost, "label_name").is_some();
        if orphans.may_include_import || names_label {
            return format!("if false {{ {} }}", self.file.text(statement));
        }
        let variables = Vec::from_iter(orphans.variables);
        match variables.len() {
            0 => String::new(),
            count => format!("{} = {}", vec!["_"; count].join(", "), variables.join(", ")),
        }
    }
}

fn is_loop(node: Node) -> bool {
    node.kind() == "for_statement"
}

/// Whether a function with results could not end without this `panic`.
fn stands_for_a_return(statement: Node) -> bool {
    is_last_in(statement, |it| {
        syntax::is_function(it) && it.child_by_field_name("result").is_some()
    })
}

/// Whether nothing follows the statement in the nearest node of some kind, short of a loop's end.
fn is_last_in(statement: Node, is_wanted: impl Fn(Node) -> bool) -> bool {
    let mut inner = statement;
    for outer in ancestors(statement).skip(1) {
        if is_wanted(outer) {
            return true;
        }
        let is_followed = outer.kind() == "statement_list" && {
            let mut statements = syntax::parts(outer).into_iter();
            statements.rfind(|it| it.kind() != "empty_statement") != Some(inner)
        };
        if is_followed || is_loop(outer) || syntax::is_function(outer) {
            return false;
        }
        inner = outer;
    }
    false
}
