//! Questions about the syntax tree.

use tree_sitter::Node;

pub use crate::nodes::{all_of_kind, descend, field, fields, range, token, too_deep_at};

/// The named children, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children.filter(|it| it.kind() != "comment").collect()
}

/// The offsets of the `new` and `make` whose calls did not parse.
pub fn misread_builtin_calls(root: Node, text: &[u8]) -> Vec<usize> {
    let mut offsets = Vec::new();
    descend(root, |node, _| {
        let call = &text[node.byte_range()];
        let is_builtin = call.starts_with(b"new(") || call.starts_with(b"make(");
        if is_builtin && node.has_error() {
            offsets.push(node.start_byte());
        }
        node.has_error()
    });
    offsets
}

/// The first error in a node, other than those in the statements of its blocks and clauses.
pub fn own_error(top: Node) -> Option<Node> {
    let mut found = None;
    descend(top, |node, _| {
        if node.is_error() || node.is_missing() {
            found.get_or_insert(node);
        } else if node.kind() == "statement_list" {
            // An error between statements leaves in doubt where they start and end.
            let mut cursor = node.walk();
            let mut children = node.children(&mut cursor);
            found = found.or(children.find(|it| it.is_error() || it.is_missing()));
            return false;
        }
        found.is_none() && node.has_error()
    });
    found
}

/// The statements of a block or of a clause.
pub fn statements(parent: Node) -> Vec<Node> {
    let mut all = token(parent, "statement_list").map_or(Vec::new(), parts);
    all.retain(|it| it.kind() != "empty_statement");
    all
}

pub fn unlabelled(statement: Node) -> (Option<Node>, Vec<Node>) {
    crate::nodes::unlabelled(statement, "labeled_statement", parts)
}

/// The last statement of a block or clause.
pub fn last_statement(parent: Node) -> Option<Node> {
    unlabelled(*statements(parent).last()?).0
}

/// A loop's condition or range clause, unless it is endless.
pub fn loop_test(statement: Node) -> Option<Node> {
    let clause = parts(statement)
        .into_iter()
        .find(|it| it.kind() != "block")?;
    let test = match clause.kind() {
        "for_clause" => clause.child_by_field_name("condition")?,
        _ => clause,
    };
    (test.kind() != "true").then_some(test)
}

pub fn jumps_away(block: Node) -> bool {
    last_statement(block).is_some_and(|last| {
        matches!(
            last.kind(),
            "return_statement" | "break_statement" | "continue_statement" | "goto_statement"
        )
    })
}

/// The jumps of one kind within a node, but not within its function literals.
pub fn jumps<'t>(top: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    descend(top, |node, _| {
        if node.kind() == kind {
            found.push(node);
        }
        holds_statements(node)
    });
    found
}

/// The `break` statements without a label that leave the loop with this body.
pub fn plain_breaks(body: Node) -> Vec<Node> {
    let mut found = Vec::new();
    descend(body, |node, _| {
        if node.kind() == "break_statement" && parts(node).is_empty() {
            found.push(node);
        }
        holds_statements(node) && node.kind() != "for_statement" && !has_clauses(node)
    });
    found
}

fn holds_statements(node: Node) -> bool {
    has_clauses(node)
        || is_clause(node)
        || matches!(
            node.kind(),
            "block" | "statement_list" | "labeled_statement" | "if_statement" | "for_statement"
        )
}

pub fn has_clauses(node: Node) -> bool {
    matches!(
        node.kind(),
        "expression_switch_statement" | "type_switch_statement" | "select_statement"
    )
}

pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "function_declaration" | "method_declaration" | "func_literal"
    )
}

pub fn is_clause(node: Node) -> bool {
    node.kind().ends_with("_case")
}

pub fn operator(node: Node<'_>) -> Option<&str> {
    Some(node.child_by_field_name("operator")?.kind())
}

/// Whether it is an `&&` or an `||`, perhaps in parentheses.
pub fn is_short_circuit(node: Node) -> bool {
    match node.kind() {
        "parenthesized_expression" => parts(node).into_iter().all(is_short_circuit),
        "binary_expression" => matches!(operator(node), Some("&&" | "||")),
        _ => false,
    }
}

/// Whether the next statement is sure to follow: this one cannot panic, block or jump.
pub fn always_completes(node: Node) -> bool {
    match node.kind() {
        "identifier"
        | "int_literal"
        | "float_literal"
        | "rune_literal"
        | "true"
        | "false"
        | "nil"
        | "interpreted_string_literal"
        | "raw_string_literal"
        | "type_identifier"
        | "slice_type"
        | "qualified_type"
        | "pointer_type" => true,
        "unary_expression" if matches!(operator(node), Some("*" | "<-")) => false,
        // Comparing interfaces, dividing and shifting can all panic.
        "binary_expression" | "assignment_statement" | "unary_expression" => {
            let operator = operator(node).unwrap_or_default();
            let can_panic = matches!(operator, "==" | "!=")
                || matches!(operator.trim_end_matches('='), "/" | "%" | "<<" | ">>");
            !can_panic && parts(node).into_iter().all(always_completes)
        }
        "short_var_declaration"
        | "var_declaration"
        | "var_spec_list"
        | "var_spec"
        | "inc_statement"
        | "dec_statement"
        | "expression_list"
        | "parenthesized_expression" => parts(node).into_iter().all(always_completes),
        _ => false,
    }
}
