//! What takes the place of a literal.

use ruff_python_ast::{Expr, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use crate::mutation::operators::{FILLER, next_number};

pub struct Change {
    pub range: TextRange,
    pub replacement: String,
    /// The whole literal after the change, with its sign.
    pub value: String,
}

pub fn change(text: &str, literal: &Expr) -> Option<Change> {
    let replacement = match literal {
        Expr::UnaryOp(signed)
            if signed.op == UnaryOp::USub && signed.operand.is_number_literal_expr() =>
        {
            let unsigned = change(text, &signed.operand)?;
            let value = format!("-{}", unsigned.value);
            return Some(Change { value, ..unsigned });
        }
        Expr::NumberLiteral(number) => next_number(&text[number.range])?,
        Expr::BooleanLiteral(it) if it.value => "False".to_owned(),
        Expr::BooleanLiteral(_) => "True".to_owned(),
        Expr::StringLiteral(it) => other_string(&text[it.range], it.value.is_empty()),
        Expr::BytesLiteral(it) => {
            format!("b{}", other_string(&text[it.range], it.value.is_empty()))
        }
        _ => return None,
    };
    Some(Change {
        range: literal.range(),
        value: replacement.clone(),
        replacement,
    })
}

/// It has the same quotes, since before Python 3.12 an f-string around it may forbid the others.
pub fn other_string(literal: &str, is_empty: bool) -> String {
    let quote = literal.chars().find(|it| ['"', '\''].contains(it));
    let quote = quote.unwrap_or('"');
    let content = if is_empty { FILLER } else { "" };
    format!("{quote}{content}{quote}")
}

/// CPython builds such a collection once, when it compiles it.
pub fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::Tuple(it) => it.iter().all(is_constant),
        Expr::List(it) => it.iter().all(is_constant),
        Expr::Set(it) => it.iter().all(is_constant),
        Expr::UnaryOp(it) => it.operand.is_number_literal_expr(),
        other => other.is_literal_expr(),
    }
}
