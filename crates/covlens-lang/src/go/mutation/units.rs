//! Switches that put the edited statement or condition beside the original.

use tree_sitter::Node;

use super::switches::Form;
use super::{File, ancestors, infection, is_comparison, is_condition, syntax};
use crate::Edit;

/// A place at which the edited text can stand beside the original.
#[derive(Clone, Copy)]
pub enum Unit<'a> {
    Statement(Node<'a>),
    /// A statement in the head of another, such as a loop's `i++`.
    Update(Node<'a>),
    Boolean(Node<'a>),
}

/// The most exact first.
pub fn around(node: Node) -> Vec<Unit> {
    let mut units = Vec::new();
    let is_in_list = |it: Node| {
        let parent = it.parent().map(|it| it.kind());
        matches!(parent, Some("statement_list" | "labeled_statement"))
    };
    for outer in ancestors(node) {
        let is_update = match outer.kind() {
            "inc_statement" | "dec_statement" => true,
            "assignment_statement" => syntax::operator(outer) != Some("="),
            _ => false,
        };
        if is_in_list(outer) {
            if is_simple_and_declares_nothing(outer) {
                units.insert(0, Unit::Statement(outer));
            }
            break;
        } else if is_update {
            units.push(Unit::Update(outer));
        } else if is_whole_boolean(outer) {
            units.push(Unit::Boolean(outer));
        }
    }
    units
}

fn is_simple_and_declares_nothing(statement: Node) -> bool {
    let kind = statement
        .kind()
        .strip_suffix("_statement")
        .unwrap_or_default();
    matches!(
        kind,
        "expression"
            | "assignment"
            | "inc"
            | "dec"
            | "send"
            | "return"
            | "go"
            | "defer"
            | "break"
            | "continue"
    )
}

/// Whether it is boolean and no operand of a logical operator, since vet looks at those together.
fn is_whole_boolean(node: Node) -> bool {
    let is_logical = |it: Node| matches!(syntax::operator(it), Some("&&" | "||" | "!"));
    let is_boolean =
        is_logical(node) || is_comparison(node) || matches!(node.kind(), "true" | "false");
    let mut above = ancestors(node).skip(1);
    let user = above.find(|it| it.kind() != "parenthesized_expression");
    is_condition(node) || is_boolean && !user.is_some_and(is_logical)
}

impl<'a> Unit<'a> {
    pub fn node(self) -> Node<'a> {
        let (Self::Statement(node) | Self::Update(node) | Self::Boolean(node)) = self;
        node
    }

    /// The tests of the switch are comparisons, which fit any named boolean type.
    pub fn write(self, file: &File, edit: &Edit, sign: Option<infection::Sign>, form: &mut Form) {
        let number = form.number;
        let is_watched = match sign {
            Some(_) => format!("_covlens.CovlensMutant=={number}"),
            None => format!("_covlens.CovlensWatched[{number}]!=0"),
        };
        let mut is_on = format!("{is_watched}&&_covlens.CovlensMeet({number})!=0");
        if let Some(sign) = sign {
            let differs = &sign.differs;
            let watch = format!(
                "_covlens.CovlensWatched[{number}]!=0&&_covlens.CovlensSee({number},({differs})==true)!=0"
            );
            match sign.at {
                Some(node) => form.wrap(file, node, &format!("({watch}||"), ")"),
                None => is_on = format!("({is_on}||{watch})"),
            }
        }
        let (opening, closing, after) = match self {
            Self::Statement(_) => (format!("if {is_on}{{"), "}else{".to_owned(), "}"),
            Self::Update(_) => (format!("func(){{if {is_on}{{"), "}else{".to_owned(), "}}()"),
            Self::Boolean(_) => {
                let otherwise = format!(")||_covlens.CovlensMutant!={number}&&(");
                (format!("({is_on}&&("), otherwise, "))")
            }
        };
        let copy = file.edited(syntax::range(self.node()), edit);
        form.wrap_with_copy(file, self.node(), [&opening, &copy, &closing], after);
    }
}
