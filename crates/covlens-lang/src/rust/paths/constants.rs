//! The values that can be read off the text.

use std::collections::HashMap;

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::{self, AstNode};

use crate::paths::{Constant, Constants, Test};
use crate::rust::syntax;

/// Those of a literal, whose name the file declares once.
pub fn constants_of(root: &SyntaxNode) -> Constants {
    let mut declared: HashMap<String, Option<Constant>> = HashMap::new();
    let items = root.descendants();
    for item in items.filter(|it| matches!(it.kind(), CONST | STATIC | CONST_PARAM)) {
        let is_plain = item.kind() == CONST && syntax::child(&item, ATTR).is_none();
        let value = syntax::body(&item).filter(|_| is_plain);
        declared
            .entry(syntax::name(&item).unwrap_or_default())
            .and_modify(|it| *it = None)
            .or_insert(value.and_then(|it| test_of(&it).constant()));
    }
    let known = declared.into_iter();
    known.filter_map(|(name, it)| Some((name, it?))).collect()
}

pub fn test_of(expression: &SyntaxNode) -> Test {
    let expression = syntax::without_parentheses(expression.clone());
    let mut operands = syntax::operands(&expression).map(|it| test_of(&it));
    match expression.kind() {
        LITERAL => literal(&expression).map_or(Test::Unknown, Test::Constant),
        PATH_EXPR => Test::Name(syntax::compact(&expression)),
        PREFIX_EXPR if syntax::token(&expression, BANG).is_some() => {
            // Of an integer, `!` turns the bits.
            let operand = syntax::operands(&expression).next();
            match operand.filter(|_| is_truth_wanted(&expression)) {
                Some(operand) => Test::Not(test_of(&operand).into()),
                None => Test::Unknown,
            }
        }
        BIN_EXPR => {
            let operator = ast::BinExpr::cast(expression).and_then(|it| it.op_token());
            let (Some(left), Some(operator), Some(right)) =
                (operands.next(), operator, operands.next())
            else {
                return Test::Unknown;
            };
            match operator.text() {
                "&&" => Test::All(vec![left, right]),
                "||" => Test::Any(vec![left, right]),
                other => Test::comparing(left, other, right),
            }
        }
        _ => Test::Unknown,
    }
}

fn is_truth_wanted(expression: &SyntaxNode) -> bool {
    let mut around = expression.ancestors().skip(1);
    let user = around.find(|it| !matches!(it.kind(), PAREN_EXPR | PREFIX_EXPR));
    user.is_some_and(|it| {
        matches!(it.kind(), IF_EXPR | WHILE_EXPR) || syntax::is_short_circuit(&it)
    })
}

fn literal(node: &SyntaxNode) -> Option<Constant> {
    match ast::Literal::cast(node.clone())?.kind() {
        ast::LiteralKind::Bool(truth) => Some(Constant::Truth(truth)),
        ast::LiteralKind::IntNumber(number) => {
            Some(Constant::Integer(number.value().ok()?.try_into().ok()?))
        }
        _ => None,
    }
}

/// For `let name = literal` and `name = literal`.
pub fn assigned_by(statement: &SyntaxNode) -> Option<(String, Constant)> {
    let name = match statement.kind() {
        LET_STMT => syntax::name(&syntax::child(statement, IDENT_PAT)?)?,
        BIN_EXPR => {
            syntax::token(statement, EQ)?;
            syntax::compact(
                &statement
                    .first_child()
                    .filter(|it| it.kind() == PATH_EXPR)?,
            )
        }
        _ => return None,
    };
    Some((name, test_of(&syntax::body(statement)?).constant()?))
}

pub fn has_items(collection: &SyntaxNode) -> Option<bool> {
    let mut operands = syntax::operands(collection);
    match collection.kind() {
        ARRAY_EXPR if syntax::token(collection, SEMICOLON).is_none() => {
            Some(operands.next().is_some())
        }
        RANGE_EXPR => {
            let mut bound = || match test_of(&operands.next()?).constant()? {
                Constant::Integer(number) => Some(number),
                Constant::Truth(_) => None,
            };
            let (start, end) = (bound()?, bound()?);
            Some(start < end || (start == end && syntax::token(collection, DOT2EQ).is_some()))
        }
        _ => None,
    }
}
