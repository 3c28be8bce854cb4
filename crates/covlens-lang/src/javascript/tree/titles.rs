//! The titles of the statements that declare tests.

use oxc_ast::ast::{CallExpression, Expression, Statement};
use oxc_parser::Token;
use oxc_span::{GetSpan, Span};

const DECLARERS: [&str; 10] = [
    "it",
    "test",
    "describe",
    "suite",
    "context",
    "specify",
    "tape",
    "xit",
    "xtest",
    "xdescribe",
];
const MODIFIERS: [&str; 6] = [
    "skip",
    "todo",
    "concurrent",
    "sequential",
    "failing",
    "fails",
];

/// These decide whether other tests run.
const FOCUSING: [&str; 4] = ["only", "runOnly", "fit", "fdescribe"];

/// tape has no hooks, so tests with such titles serve as them, and belong to the whole file.
const HOOK_TITLES: [&str; 3] = ["setup", "teardown", "cleanup"];

pub struct Titles {
    /// Ascending.
    focusing_offsets: Vec<u32>,
}

impl Titles {
    pub fn new(text: &str, tokens: &[Token]) -> Self {
        let is_focusing = |token: &&Token| FOCUSING.contains(&token.span().source_text(text));
        Self {
            focusing_offsets: tokens
                .iter()
                .filter(is_focusing)
                .map(Token::start)
                .collect(),
        }
    }

    pub fn of(&self, statement: &Statement) -> Option<String> {
        let call = call_of(statement).filter(|call| declares_a_test(call))?;
        let title = match call
            .arguments
            .first()?
            .as_expression()?
            .without_parentheses()
        {
            Expression::StringLiteral(it) if !it.lone_surrogates => it.value,
            Expression::TemplateLiteral(it) => it.single_quasi()?,
            _ => return None,
        };
        let affects_others = is_hook_title(&title) || self.has_focus(statement.span());
        (!title.is_empty() && !affects_others).then(|| title.to_string())
    }

    fn has_focus(&self, span: Span) -> bool {
        let before = self.focusing_offsets.partition_point(|&it| it < span.start);
        (self.focusing_offsets.get(before)).is_some_and(|&it| it < span.end)
    }
}

fn is_hook_title(title: &str) -> bool {
    let mut letters = title.to_ascii_lowercase();
    letters.retain(|it| it.is_ascii_alphabetic());
    HOOK_TITLES.iter().any(|word| letters.starts_with(word))
}

pub fn call_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s CallExpression<'a>> {
    let Statement::ExpressionStatement(statement) = statement else {
        return None;
    };
    let expression = match statement.expression.without_parentheses() {
        Expression::AwaitExpression(it) => &it.argument,
        other => other,
    };
    match expression {
        Expression::CallExpression(call) => Some(call),
        _ => None,
    }
}

fn declares_a_test(call: &CallExpression) -> bool {
    let mut callee = &call.callee;
    while let Expression::StaticMemberExpression(member) = callee
        && MODIFIERS.contains(&member.property.name.as_str())
    {
        callee = &member.object;
    }
    match callee {
        Expression::Identifier(it) => DECLARERS.contains(&it.name.as_str()),
        // A regular expression's `test` takes one argument.
        Expression::StaticMemberExpression(it) => {
            matches!(it.property.name.as_str(), "test" | "it" | "describe")
                && it.object.is_identifier_reference()
                && call.arguments.len() > 1
        }
        _ => false,
    }
}
