//! Values that a library keeps, as `sync.Once` does.

use tree_sitter::Node;

use super::Scan;
use crate::go::syntax::{self, range};
use crate::keepers::sounds_like_a_cache;

impl<'a> Scan<'a> {
    /// As in `once.Do(fill)`.
    pub(super) fn once(&mut self, call: Node<'a>) -> Option<()> {
        let callee = call.child_by_field_name("function")?;
        (callee.kind() == "selector_expression" && self.last_name(callee) == "Do").then_some(())?;
        let [maker] = syntax::parts(call.child_by_field_name("arguments")?)[..] else {
            return None;
        };
        (self.finder).single_value(range(call), self.first_statement(maker));
        Some(())
    }

    /// As in `sync.OnceValue(load)` and `memoize(func…)`.
    pub(super) fn wrapper(&mut self, call: Node<'a>, callee: Node<'a>, maker: Node<'a>) {
        let name = self.last_name(callee);
        if matches!(name, "OnceFunc" | "OnceValue" | "OnceValues")
            || (maker.kind() == "func_literal" && sounds_like_a_cache(name))
        {
            self.wrap(call, self.first_statement(maker));
        }
    }

    pub(super) fn wrap(&mut self, value: Node<'a>, first_statement: Option<u32>) {
        if let Some(name) = self.holder(value) {
            self.finder.wrapper(range(value), name, first_statement);
        }
    }

    /// The name of the variable, field or function by which other code gets at a value.
    fn holder(&self, value: Node<'a>) -> Option<&'a str> {
        std::iter::successors(Some(value), Node::parent).find_map(|node| {
            let name = match node.kind() {
                "var_spec" | "function_declaration" | "method_declaration" => {
                    node.child_by_field_name("name")
                }
                "short_var_declaration" | "assignment_statement" | "keyed_element" => {
                    node.named_child(0)?.named_child(0)
                }
                _ => None,
            };
            Some(self.target(name?)?.field)
        })
    }

    /// Of a literal, or of a function that this file declares.
    fn first_statement(&self, function: Node<'a>) -> Option<u32> {
        let is_meant = |it: &Node| {
            let name = it.child_by_field_name("name").map(|it| self.text(it));
            it.kind() == "function_declaration" && name == Some(self.text(function))
        };
        let function = match function.kind() {
            "func_literal" => function,
            _ => syntax::parts(self.root).into_iter().find(is_meant)?,
        };
        let statements = syntax::statements(function.child_by_field_name("body")?);
        Some(range(*statements.first()?).start)
    }
}
