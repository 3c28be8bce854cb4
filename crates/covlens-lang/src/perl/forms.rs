//! Sorts statements by how control goes through them.

use tree_sitter::Node;

use super::parsing::File;
use super::syntax::{self, field};
use crate::nodes::token;

#[derive(Clone, Copy)]
pub enum Form<'t> {
    /// It does nothing where it stands, such as `package` and a named sub.
    Declaration,
    /// `use` or `no`.
    Import,
    /// A block that runs at another time, such as `BEGIN`.
    Phase(Node<'t>),
    /// A bare block, or that of a package.
    Block(Node<'t>),
    If,
    /// `body if condition`, or the same with `unless`.
    Guarded(Guard<'t>),
    Loop(Loop<'t>),
    /// `try` or `defer`.
    Protected,
    Simple(Node<'t>),
}

#[derive(Clone, Copy)]
pub struct Guard<'t> {
    pub body: Node<'t>,
    pub condition: Node<'t>,
    pub is_negated: bool,
}

#[derive(Clone, Copy)]
pub struct Loop<'t> {
    pub node: Node<'t>,
    /// A block, or the expression before a modifier.
    pub body: Node<'t>,
    pub test: LoopTest<'t>,
    /// `do {…} while`
    pub tests_last: bool,
    pub is_negated: bool,
}

#[derive(Clone, Copy)]
pub enum LoopTest<'t> {
    Endless,
    List(Node<'t>),
    /// Perl adds `defined`, and maybe an assignment to `$_`, so it must stay as it is.
    Reading(Node<'t>),
    Condition(Node<'t>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump<'t> {
    Return,
    Throw,
    Exit,
    /// With their labels.
    Last(Option<Node<'t>>),
    Next(Option<Node<'t>>),
    /// `redo`, or `goto` a label.
    Irregular,
}

impl Form<'_> {
    pub fn runs_in_place(self) -> bool {
        !matches!(self, Self::Declaration | Self::Import | Self::Phase(_))
    }
}

impl Loop<'_> {
    /// Whether `next` and `last` in its body mean it.
    pub fn takes_jumps(self) -> bool {
        self.node.kind() != "postfix_loop_expression"
    }
}

impl File<'_> {
    pub fn form<'t>(&self, statement: Node<'t>) -> Form<'t> {
        let block = || token(statement, "block");
        let form = match statement.kind() {
            "use_statement" | "use_version_statement" => Some(Form::Import),
            "phaser_statement" | "class_phaser_statement" => block().map(Form::Phase),
            "package_statement" | "class_statement" | "role_statement" => block().map(Form::Block),
            "block_statement" if self.looks_like_hash(statement) => Some(Form::Simple(statement)),
            "block_statement" => Some(Form::Block(statement)),
            "conditional_statement" => Some(Form::If),
            "loop_statement" | "for_statement" | "cstyle_for_statement" => {
                field(statement, "block").map(|body| self.loop_form(statement, body))
            }
            "try_statement" | "defer_statement" => Some(Form::Protected),
            "expression_statement" => {
                let expression = syntax::parts(statement).first().copied();
                Some(self.expression_form(expression.unwrap_or(statement)))
            }
            _ => None,
        };
        form.unwrap_or(Form::Declaration)
    }

    fn expression_form<'t>(&self, expression: Node<'t>) -> Form<'t> {
        let body = syntax::parts(expression).first().copied();
        match (expression.kind(), body, field(expression, "condition")) {
            ("postfix_conditional_expression", Some(body), Some(condition)) => {
                Form::Guarded(Guard {
                    body,
                    condition,
                    is_negated: token(expression, "unless").is_some(),
                })
            }
            ("postfix_loop_expression" | "postfix_for_expression", Some(body), _) => {
                self.loop_form(expression, body)
            }
            _ => Form::Simple(expression),
        }
    }

    fn loop_form<'t>(&self, node: Node<'t>, body: Node<'t>) -> Form<'t> {
        let is_negated = token(node, "until").is_some();
        let do_block = Some(syntax::unparenthesized(body))
            .filter(|it| it.kind() == "do_expression" && node.kind() == "postfix_loop_expression")
            .and_then(|it| token(it, "block"));
        let condition = field(node, "condition").and_then(|it| match it.kind() {
            "expression_statement" => syntax::parts(it).pop(),
            _ => Some(it).filter(Node::is_named),
        });
        let test = match (field(node, "list"), condition) {
            (Some(list), _) => LoopTest::List(list),
            (None, None) => LoopTest::Endless,
            (None, Some(it)) if is_negated => LoopTest::Condition(it),
            (None, Some(it)) if self.text(syntax::unparenthesized(it)) == "1" => LoopTest::Endless,
            (None, Some(it)) if self.is_reading(it) => LoopTest::Reading(it),
            (None, Some(it)) => LoopTest::Condition(it),
        };
        Form::Loop(Loop {
            node,
            body: do_block.unwrap_or(body),
            test,
            tests_last: do_block.is_some(),
            is_negated,
        })
    }

    fn is_reading(&self, condition: Node) -> bool {
        let mut value = syntax::unparenthesized(condition);
        if value.kind() == "assignment_expression"
            && let Some((left, right)) = syntax::operands(value)
            && syntax::operator(value) == "="
            && !is_list(left)
        {
            value = syntax::unparenthesized(right);
        }
        let function = self.callee(value).trim_start_matches("CORE::");
        matches!(value.kind(), "readline_expression" | "fileglob_expression")
            || matches!(function, "readline" | "readdir" | "glob" | "each")
    }

    /// The name of the function that the node calls, or nothing.
    pub fn callee(&self, node: Node) -> &str {
        match node.kind() {
            "bareword" | "function" => self.text(node),
            _ => field(node, "function").map_or("", |it| self.text(it)),
        }
    }

    pub fn jump<'t>(&self, expression: Node<'t>) -> Option<Jump<'t>> {
        let operand = || syntax::parts(expression).pop();
        match expression.kind() {
            "return_expression" => Some(Jump::Return),
            "loopex_expression" | "goto_expression" => match syntax::first_token(expression) {
                "last" => Some(Jump::Last(operand())),
                "next" => Some(Jump::Next(operand())),
                "goto" if self.text(operand()?).starts_with('&') => Some(Jump::Return),
                _ => Some(Jump::Irregular),
            },
            _ => match self.callee(expression) {
                "die" | "Carp::croak" | "Carp::confess" => Some(Jump::Throw),
                name if self.carp_names.contains(&name) => Some(Jump::Throw),
                "exit" => Some(Jump::Exit),
                _ => None,
            },
        }
    }

    /// Where braces may be either, Perl takes them for a hash by their first two tokens.
    pub fn looks_like_hash(&self, block: Node) -> bool {
        let Some(mut first) = syntax::statements(block).first().copied() else {
            return syntax::children(block).len() == 2;
        };
        while let Some(child) = first.child(0).filter(|_| !syntax::is_token(first)) {
            first = child;
        }
        let starts_with = |test: fn(&u8) -> bool| self.bytes(first).first().is_some_and(test);
        let is_word = starts_with(|it| it.is_ascii_alphanumeric() || *it == b'_');
        let is_string = syntax::is_quoted(first) && starts_with(|it| b"'\"`q".contains(it));
        let rest = self.source[first.end_byte()..].trim_ascii_start();
        (is_word || is_string) && (rest.starts_with(b",") || rest.starts_with(b"=>"))
    }
}

/// Whether an assignment to it gives its other side list context.
pub fn is_list(target: Node) -> bool {
    match target.kind() {
        "variable_declaration" | "localization_expression" => {
            token(target, "(").is_some() || syntax::parts(target).into_iter().any(is_list)
        }
        "conditional_expression" => field(target, "consequent").is_some_and(is_list),
        kind => matches!(
            kind,
            "array"
                | "hash"
                | "parenthesized_expression"
                | "stub_expression"
                | "slice_expression"
                | "array_deref_expression"
                | "hash_deref_expression"
        ),
    }
}
