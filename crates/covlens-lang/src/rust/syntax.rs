//! Questions about the parser's nodes.

use std::ops::Range;

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::ast::{self, AstNode, BinaryOp};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, WalkEvent};

pub fn range(node: &SyntaxNode) -> Range<u32> {
    node.text_range().start().into()..node.text_range().end().into()
}

pub fn token_range(token: &SyntaxToken) -> Range<u32> {
    token.text_range().start().into()..token.text_range().end().into()
}

/// Visits nodes in the order of the text. `visit` returns whether to look inside.
pub fn descend(top: &SyntaxNode, mut visit: impl FnMut(&SyntaxNode) -> bool) {
    let mut events = top.preorder();
    while let Some(event) = events.next() {
        if let WalkEvent::Enter(node) = event
            && !visit(&node)
        {
            events.skip_subtree();
        }
    }
}

pub fn all_tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens()
        .filter_map(|it| it.into_token())
}

/// Without comments and spaces.
pub fn code_tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    all_tokens(node).filter(|it| !it.kind().is_trivia())
}

/// The tokens with nothing between them.
pub fn compact(node: &SyntaxNode) -> String {
    code_tokens(node).map(|it| it.text().to_owned()).collect()
}

pub fn child(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.children().find(|it| it.kind() == kind)
}

pub fn token(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxToken> {
    let mut tokens = node.children_with_tokens().filter_map(|it| it.into_token());
    tokens.find(|it| it.kind() == kind)
}

pub fn is_expression(node: &SyntaxNode) -> bool {
    ast::Expr::can_cast(node.kind())
}

/// The expressions right below a node.
pub fn operands(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    node.children().filter(is_expression)
}

pub fn name(item: &SyntaxNode) -> Option<String> {
    Some(child(item, NAME)?.text().to_string())
}

/// From where the node's own code starts, after its attributes and comments.
pub fn without_attributes(node: &SyntaxNode) -> Range<u32> {
    let mut parts = node.children_with_tokens();
    let first = parts.find(|it| !it.kind().is_trivia() && it.kind() != ATTR);
    let whole = range(node);
    match first {
        Some(part) => match part.as_node().filter(|_| node.kind() == EXPR_STMT) {
            Some(expression) => without_attributes(expression).start..whole.end,
            None => part.text_range().start().into()..whole.end,
        },
        None => whole,
    }
}

/// The statements and items of a block, and the expression that it ends with.
pub fn statements(block: &SyntaxNode) -> Vec<SyntaxNode> {
    let list = child(block, STMT_LIST).into_iter();
    let parts = list.flat_map(|it| it.children());
    parts.filter(|it| it.kind() != ATTR).collect()
}

/// The expression whose value a block has.
pub fn tail(block: &SyntaxNode) -> Option<SyntaxNode> {
    statements(block).pop().filter(is_expression)
}

/// Where code may go in a block, which is after its inner attributes.
pub fn entry(block: &SyntaxNode) -> u32 {
    let first = statements(block).into_iter().next();
    first.map_or(range(block).end - 1, |it| range(&it).start)
}

/// The expression of a statement, or else the node itself.
pub fn core(statement: &SyntaxNode) -> SyntaxNode {
    let inner = operands(statement).next();
    (inner.filter(|_| statement.kind() == EXPR_STMT)).unwrap_or_else(|| statement.clone())
}

pub fn without_parentheses(mut node: SyntaxNode) -> SyntaxNode {
    while let Some(inner) = operands(&node).next().filter(|_| node.kind() == PAREN_EXPR) {
        node = inner;
    }
    node
}

/// Of a function, a closure, a loop or an arm.
pub fn body(node: &SyntaxNode) -> Option<SyntaxNode> {
    operands(node).last()
}

/// A block whose code runs where it stands.
pub fn is_inline_block(node: &SyntaxNode) -> bool {
    let is_deferred = || [ASYNC_KW, CONST_KW, GEN_KW].map(|it| token(node, it).is_some());
    node.kind() == BLOCK_EXPR && !is_deferred().contains(&true)
}

/// A block with no label and no keyword.
pub fn is_bare_block(node: &SyntaxNode) -> bool {
    node.kind() == BLOCK_EXPR && node.first_token().is_some_and(|it| it.kind() == L_CURLY)
}

pub fn binary_operator(node: &SyntaxNode) -> Option<BinaryOp> {
    ast::BinExpr::cast(node.clone())?.op_kind()
}

pub fn is_short_circuit(node: &SyntaxNode) -> bool {
    matches!(binary_operator(node), Some(BinaryOp::LogicOp(_)))
}

/// Whether a condition is a `let`, or a chain with one.
pub fn binds(condition: &SyntaxNode) -> bool {
    condition.kind() == LET_EXPR
        || (is_short_circuit(condition) && operands(condition).any(|it| binds(&it)))
}

/// Whether the compiler works out all that is below this node, but for functions there.
pub fn is_constant_context(node: &SyntaxNode) -> bool {
    let is_array_length = || {
        let array = node.parent().filter(|it| it.kind() == ARRAY_EXPR);
        let is_last_of_several = || node.next_sibling().is_none() && node.prev_sibling().is_some();
        array.is_some_and(|it| is_last_of_several() && token(&it, SEMICOLON).is_some())
    };
    matches!(node.kind(), CONST | STATIC | CONST_ARG | VARIANT | ATTR)
        || ast::Pat::can_cast(node.kind())
        || (node.kind() == BLOCK_EXPR && token(node, CONST_KW).is_some())
        || is_array_length()
}

/// The last part of the name of a macro that is called.
pub fn macro_name(node: &SyntaxNode) -> Option<String> {
    let call = match node.kind() {
        MACRO_EXPR => child(node, MACRO_CALL)?,
        MACRO_CALL => node.clone(),
        _ => return None,
    };
    Some(child(&call, PATH)?.last_token()?.text().to_owned())
}

pub fn is_panic(node: &SyntaxNode) -> bool {
    let names = ["panic", "unreachable", "todo", "unimplemented"];
    macro_name(node).is_some_and(|it| names.contains(&&*it))
}

/// A call of `process::exit` or the like.
pub fn ends_program(node: &SyntaxNode) -> bool {
    let callee = operands(node).next().filter(|_| node.kind() == CALL_EXPR);
    let name = callee.filter(|it| it.kind() == PATH_EXPR);
    let name = name.and_then(|it| it.last_token());
    name.is_some_and(|it| matches!(it.text(), "exit" | "abort" | "unreachable_unchecked"))
}

/// A compound statement up to its opening brace, or all of a simple one.
pub fn header(statement: &SyntaxNode) -> Range<u32> {
    let (whole, core) = (range(statement), core(statement));
    let opening = match core.kind() {
        IF_EXPR => operands(&core).nth(1),
        MATCH_EXPR => child(&core, MATCH_ARM_LIST),
        FOR_EXPR | WHILE_EXPR | LOOP_EXPR => body(&core),
        _ => None,
    };
    whole.start..opening.map_or(whole.end, |it| range(&it).start + 1)
}

/// The same, but it also stops at any block within the statement.
pub fn up_to_first_block(statement: &SyntaxNode) -> Range<u32> {
    let mut blocks = statement.descendants();
    let block = blocks.find(|it| matches!(it.kind(), STMT_LIST | MATCH_ARM_LIST));
    let whole = range(statement);
    whole.start..block.map_or(whole.end, |it| range(&it).start)
}

/// The nodes whose value an `if`, a `match` or a block may have, or else the node itself.
pub fn results(node: &SyntaxNode) -> Vec<SyntaxNode> {
    let inner: Vec<SyntaxNode> = match node.kind() {
        IF_EXPR => operands(node).skip(1).collect(),
        MATCH_EXPR => arms(node).filter_map(|it| body(&it)).collect(),
        BLOCK_EXPR if is_inline_block(node) => Vec::from_iter(tail(node)),
        _ => return vec![node.clone()],
    };
    inner.iter().flat_map(results).collect()
}

pub fn arms(expression: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    let list = child(expression, MATCH_ARM_LIST).into_iter();
    let parts = list.flat_map(|it| it.children());
    parts.filter(|it| it.kind() == MATCH_ARM)
}
