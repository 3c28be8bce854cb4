//! What attributes say about the code that they stand on.

use ra_ap_syntax::SyntaxKind::{ATTR, EXPR_STMT, FN, ITEM_LIST};
use ra_ap_syntax::SyntaxNode;

use super::syntax;

const TEST_MAKERS: [&str; 9] = [
    "test",
    "bench",
    "rstest",
    "test_case",
    "test_matrix",
    "quickcheck",
    "proptest",
    "wasm_bindgen_test",
    "traced_test",
];

/// Those of a node, and the inner ones of a module.
pub fn of(node: &SyntaxNode) -> Vec<SyntaxNode> {
    let mut holders = vec![node.clone()];
    holders.extend(syntax::child(node, ITEM_LIST));
    // The parser gives a statement's attributes to its leftmost expression.
    if node.kind() == EXPR_STMT || syntax::is_expression(node) {
        let leftmost = std::iter::successors(node.first_child(), SyntaxNode::first_child);
        let start = syntax::range(node).start;
        holders.extend(leftmost.take_while(|it| syntax::range(it).start == start));
    }
    let parts = holders.iter().flat_map(SyntaxNode::children);
    parts.filter(|it| it.kind() == ATTR).collect()
}

/// What stands between the brackets, with no spaces.
fn content(attribute: &SyntaxNode) -> String {
    let text = syntax::compact(attribute);
    let inside = text.trim_start_matches(['#', '!', '[']);
    inside.trim_end_matches(']').to_owned()
}

/// The last part of each one's path, as `test` is of `tokio::test(start_paused = true)`.
pub fn names(node: &SyntaxNode) -> Vec<String> {
    let last_part = |attribute: &SyntaxNode| {
        let content = content(attribute);
        let path = content.split(['(', '=']).next().unwrap_or_default();
        path.rsplit(':').next().unwrap_or_default().to_owned()
    };
    of(node).iter().map(last_part).collect()
}

/// Those that decide whether the node is compiled, on one line.
pub fn conditions(node: &SyntaxNode) -> String {
    let attributes = of(node).into_iter();
    let conditions = attributes.filter(|it| content(it).starts_with("cfg("));
    conditions.map(|it| syntax::compact(&it)).collect()
}

pub fn is_test_function(node: &SyntaxNode) -> bool {
    node.kind() == FN && names(node).iter().any(|it| TEST_MAKERS.contains(&&**it))
}

pub fn is_only_for_tests(node: &SyntaxNode) -> bool {
    is_test_function(node) || of(node).iter().any(|it| needs_tests(&content(it)))
}

/// `content` is that of an attribute, with no spaces.
pub fn needs_tests(content: &str) -> bool {
    let Some(all) = content.strip_prefix("cfg(all(") else {
        return content == "cfg(test)";
    };
    let mut depth = 0;
    let mut conditions = all.split(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || (depth == 0 && character == ',')
    });
    conditions.any(|it| it == "test")
}

/// Its body is assembly, with no room for a call.
pub fn is_naked(function: &SyntaxNode) -> bool {
    (of(function).iter()).any(|it| matches!(&*content(it), "naked" | "unsafe(naked)"))
}
