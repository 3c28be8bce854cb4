//! Reports the stores by which a sub may keep a value from one subtest to the next.

use tree_sitter::Node;

use super::parsing::File;
use super::syntax::{self, field};
use crate::keepers::{KeeperFinder, Target};
use crate::nodes::{descend, range};

const RECEIVERS: [&str; 3] = ["self", "this", "class"];

pub fn find<'a>(file: &'a File<'a>) -> KeeperFinder<'a> {
    let mut finder = KeeperFinder::default();
    let mut function_depths: Vec<usize> = Vec::new();
    descend(file.root(), |node, depth| {
        while function_depths.pop_if(|it| *it >= depth).is_some() {
            finder.leave_function();
        }
        if syntax::is_function(node) {
            finder.enter_function(range(node));
            function_depths.push(depth);
        }
        report(file, node, &mut finder);
        !syntax::is_quoted(node)
    });
    finder
}

fn report<'a>(file: &'a File<'a>, node: Node<'a>, finder: &mut KeeperFinder<'a>) {
    let first_part = || syntax::parts(node).first().copied();
    match node.kind() {
        "variable_declaration" | "signature" if syntax::first_token(node) != "our" => {
            // A `state` variable outlives the call, as one of the file does.
            descend(node, |inner, _| {
                if inner.kind() == "varname" && syntax::first_token(node) != "state" {
                    finder.declare(file.text(inner));
                }
                true
            });
        }
        "assignment_expression" => {
            let Some(left) = field(node, "left") else {
                return;
            };
            let is_made_once = syntax::first_token(left) == "state";
            if is_made_once {
                finder.single_value(range(node), None);
            } else if let Some(target) = target(file, left) {
                if matches!(syntax::operator(node), "||=" | "//=") {
                    finder.check_at(target.field, range(node).start);
                }
                finder.store(target, range(node).start);
            }
        }
        "func1op_call_expression" if matches!(file.callee(node), "exists" | "defined") => {
            if let Some(target) = first_part().and_then(|it| target(file, it)) {
                finder.check(target.field);
            }
        }
        "conditional_statement" | "postfix_conditional_expression" => {
            let mut tested = field(node, "condition");
            if let Some(negation) = tested.filter(|&it| syntax::operator(it) == "!") {
                tested = field(negation, "operand");
            }
            if let Some(target) = tested.and_then(|it| target(file, it)) {
                finder.check(target.field);
            }
        }
        "coderef_call_expression" => {
            if let Some(target) = first_part().and_then(|it| target(file, it)) {
                finder.call(target.root);
            }
        }
        _ => {}
    }
}

fn target<'a>(file: &'a File<'a>, node: Node<'a>) -> Option<Target<'a>> {
    let parts = syntax::parts(node);
    match node.kind() {
        "scalar" | "array" | "hash" | "container_variable" => {
            let name = file.text(*parts.first()?).rsplit("::").next()?;
            Some(Target {
                root: name,
                field: name,
                is_receiver: RECEIVERS.contains(&name),
                is_entry: false,
            })
        }
        "hash_element_expression" | "array_element_expression" => {
            let container = target(file, *parts.first()?)?;
            let key = field(node, "key").filter(|it| it.kind() == "autoquoted_bareword");
            Some(Target {
                field: key.map_or(container.field, |it| file.text(it)),
                is_entry: key.is_none(),
                ..container
            })
        }
        _ => None,
    }
}
