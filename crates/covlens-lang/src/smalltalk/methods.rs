//! Outlines the methods of a file, and says where their probes go.

use covlens_model::{ContentHash, FunctionForm, Granularity, Outline};

use super::tonel::{File, Method};
use crate::builder::{FunctionHead, OutlineBuilder};
use crate::markers::{IgnoredLines, Marker};
use crate::{Instrumented, Mode, Unreadable};

const PRIMITIVE_PRAGMAS: [&str; 3] = ["primitive:", "apicall:", "cdecl:"];
/// Pharo and its traits know an abstract method by a body that sends only one of these.
const PLACEHOLDERS: [&str; 5] = [
    "subclassResponsibility",
    "shouldNotImplement",
    "explicitRequirement",
    "requirement",
    "traitConflict",
];

pub fn instrument(file: &File, mode: Mode) -> Result<Instrumented, Unreadable> {
    let ignored = ignored_lines(file)?;
    let mut builder = OutlineBuilder::new(Mode::Plain);
    if mode == Mode::WithPaths {
        builder.skip(1, "paths, since only methods are measured".to_owned());
    }
    let mut code = String::new();
    for method in &file.methods {
        let span = file.lines.span(method.bytes.clone());
        let (line, end_line) = (span.start.line, span.end.line);
        let offset = method.body.tokens[method.body.first_statement].start;
        let last_line_of_head = line.max(file.lines.line(offset) - 1);
        if ignored.any_between(line, last_line_of_head) {
            continue;
        }
        let (name, probe) = (&method.name, builder.new_probe());
        let head = FunctionHead {
            name,
            form: FunctionForm::Block,
            body_hash: hash_of(method),
            line,
            span,
        };
        let outer = builder.enter_function(head, probe);
        builder.forks(method.body.forks);
        builder.leave(outer);
        if let Some(obstacle) = obstacle_in(method) {
            builder.skip(line, format!("`{name}`, since {obstacle}"));
        } else if !is_abstract(method) {
            code += &format!("{offset} {line} {end_line} {name}\n");
        }
    }
    Ok(Instrumented {
        outline: Outline {
            granularity: Granularity::Functions,
            ..builder.finish()
        },
        code: format!("{code}\n{}", file.text).into_bytes(),
    })
}

fn ignored_lines(file: &File) -> Result<IgnoredLines, Unreadable> {
    let mut ignored = IgnoredLines::default();
    for &(offset, comment) in &file.comments {
        if let Some(marker) = Marker::in_comment(comment) {
            ignored.add(marker, file.lines.line(offset));
        }
    }
    ignored.finish()
}

fn hash_of(method: &Method) -> ContentHash {
    let tokens = method.pattern.iter().chain(&method.body.tokens);
    ContentHash::of_parts(tokens.map(|it| it.text.as_bytes()))
}

/// Why a probe would miss calls of it.
fn obstacle_in(method: &Method) -> Option<&'static str> {
    let body = &method.body;
    let mut pragmas = body.pragmas.iter().map(|it| body.tokens[it.start + 1].text);
    if pragmas.any(|it| PRIMITIVE_PRAGMAS.contains(&it)) {
        return Some("its statements run only when its primitive fails");
    }
    let mut words = body.code().iter().map(|it| it.text);
    words
        .any(|it| matches!(it, "ffiCall:" | "nbCall:"))
        .then_some("Pharo replaces its body at the first foreign call")
}

fn is_abstract(method: &Method) -> bool {
    let words = method.body.code().iter().map(|it| it.text);
    let words = Vec::from_iter(words.filter(|it| !matches!(*it, "^" | ".")));
    matches!(words[..], ["self", selector] if PLACEHOLDERS.contains(&selector))
}
