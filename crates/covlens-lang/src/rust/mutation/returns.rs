//! Edits to what a function returns, by the type that it declares.

use covlens_model::Mutator;
use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;

use super::Finder;
use crate::rust::syntax;

const INTEGERS: [&str; 12] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];

const COLLECTIONS: [&str; 8] = [
    "String", "Vec", "VecDeque", "HashMap", "HashSet", "BTreeMap", "BTreeSet", "PathBuf",
];

impl Finder<'_> {
    pub(super) fn change_results(&mut self, function: &SyntaxNode) {
        let declared = syntax::child(function, RET_TYPE).and_then(|it| it.last_child());
        let (Some(declared), Some(body)) = (declared, syntax::body(function)) else {
            return;
        };
        let mut values = syntax::results(&body);
        syntax::descend(&body, |node| {
            if node.kind() == RETURN_EXPR {
                values.extend(syntax::operands(node).flat_map(|it| syntax::results(&it)));
            }
            let is_deferred = node.kind() == BLOCK_EXPR && !syntax::is_inline_block(node);
            !is_deferred && !matches!(node.kind(), FN | CLOSURE_EXPR)
        });
        for value in values {
            self.change_result(&value, &declared);
        }
    }

    fn change_result(&mut self, value: &SyntaxNode, declared: &SyntaxNode) {
        let has_no_value = matches!(
            value.kind(),
            RETURN_EXPR | BREAK_EXPR | CONTINUE_EXPR | LOOP_EXPR
        ) || syntax::is_panic(value)
            || syntax::ends_program(value);
        if has_no_value || value.kind() == LITERAL || syntax::child(value, ATTR).is_some() {
            return;
        }
        let (name, first_argument) = name_and_first_argument(declared);
        let empty = match &*name {
            "bool" => return self.negate(Mutator::NegatedReturn, value),
            "Result" => {
                if let Some((inner, declared)) = argument_of_ok(value).zip(first_argument) {
                    self.change_result(&inner, &declared);
                }
                return;
            }
            "Option" => "None",
            "f32" | "f64" => "0.0",
            "&str" => "\"\"",
            "&[]" => "&[]",
            _ if INTEGERS.contains(&&*name) => "0",
            _ if COLLECTIONS.contains(&&*name) && !is_new_and_empty(value) => "Default::default()",
            _ => return,
        };
        self.replace(Mutator::EmptiedReturn, value, empty);
    }
}

/// The name has no path. That of a shared reference starts with `&`.
fn name_and_first_argument(declared: &SyntaxNode) -> (String, Option<SyntaxNode>) {
    match (declared.kind(), declared.last_child()) {
        (REF_TYPE, Some(inner)) if syntax::token(declared, MUT_KW).is_none() => {
            (format!("&{}", name_and_first_argument(&inner).0), None)
        }
        (SLICE_TYPE, _) => ("[]".to_owned(), None),
        (PATH_TYPE, Some(path)) => {
            let segment = path.last_child().unwrap_or(path);
            let name = syntax::child(&segment, NAME_REF).map(|it| syntax::compact(&it));
            let arguments = syntax::child(&segment, GENERIC_ARG_LIST);
            let first = arguments.and_then(|it| syntax::child(&it, TYPE_ARG)?.first_child());
            (name.unwrap_or_default(), first)
        }
        _ => (String::new(), None),
    }
}

fn argument_of_ok(value: &SyntaxNode) -> Option<SyntaxNode> {
    let callee = syntax::child(value, PATH_EXPR).filter(|_| value.kind() == CALL_EXPR)?;
    let arguments = syntax::child(value, ARG_LIST).filter(|_| callee.text() == "Ok")?;
    syntax::operands(&arguments).next()
}

fn is_new_and_empty(value: &SyntaxNode) -> bool {
    let text = syntax::compact(value);
    let is_constructor = |name: &&str| {
        let rest = text.strip_prefix(name);
        rest.is_some_and(|it| it == "::new()" || it == "::default()")
    };
    text == "vec![]" || text.starts_with("\"\".") || COLLECTIONS.iter().any(is_constructor)
}
