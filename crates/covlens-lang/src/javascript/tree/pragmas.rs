//! The comments that tools obey.

use oxc_ast::Comment;

use crate::markers::Marker;
use crate::tree::TreeBuilder;

/// Found anywhere in a comment.
const SIGNS: [&str; 23] = [
    "@jest-",
    "@vitest-",
    "@module-tag",
    "@jsx",
    "@ts-",
    "@flow",
    "@noflow",
    "@vite-",
    "@refresh",
    "@ngInject",
    "__PURE__",
    "__NO_SIDE_EFFECTS__",
    "<reference",
    "<amd-",
    "sourceMappingURL=",
    "sourceURL=",
    "istanbul ignore",
    "c8 ignore",
    "v8 ignore",
    "node:coverage",
    "@preserve",
    "@preval",
    "@codegen",
];

pub fn add_to(tree: &mut TreeBuilder, text: &str, comments: &[Comment]) {
    for comment in comments {
        let content = comment.content_span().source_text(text);
        let words: Vec<&str> = content.split_whitespace().filter(|it| *it != "*").collect();
        let spelling = words.join(" ");
        let is_obeyed = SIGNS.iter().any(|sign| spelling.contains(sign))
            || is_for_webpack(&spelling)
            || Marker::in_comment(content).is_some();
        if is_obeyed {
            tree.token(comment.span.start..comment.span.end, spelling.into_bytes());
        }
    }
}

/// Such as `webpackChunkName: "a"`.
fn is_for_webpack(comment: &str) -> bool {
    let option = comment.strip_prefix("webpack");
    option.is_some_and(|it| it.starts_with(char::is_uppercase))
}
