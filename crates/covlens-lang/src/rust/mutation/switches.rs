//! Writes each edited expression beside its original, so that the compiler checks the real edit.
//!
//! Marks tell the toolchain where things are, so that it can take out a switch that does not
//! compile. `(7` and `)` are around the switch of mutant 7. Within it, `=` and `|` are around the
//! original, and what follows is the edited copy. `fn` and `nf` are around a function.

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::{SyntaxNode, TextRange};

use crate::rust::parsing::File;
use crate::rust::syntax::{self, range};
use crate::splice::Edits;
use crate::{Edit, Switched};

/// Copies of longer code would make nested switches grow with the square of their number.
const MAX_COPY_BYTES: usize = 8000;

pub fn switched(file: &File, edits: &[(u32, &Edit)]) -> Switched {
    let mut splices = Edits::default();
    mark_functions_and_loops(&file.root, &mut splices);
    let mut numbers = Vec::new();
    for &(number, edit) in edits.iter().filter(|(_, it)| !it.runs_at_definition) {
        let unit = unit_of(file, edit);
        let test = format!("if!covlens_runtime::is_on({number})");
        let (opening, closing) = if unit.kind() == EXPR_STMT {
            (format!("{test}{{"), "}".to_owned())
        } else if let Some(copy) = edited_on_one_line(file, &unit, edit) {
            (format!("({test}{{"), format!("}}else{{{copy}}})"))
        } else {
            continue;
        };
        let before = format!("\0({number}\0{opening}\0=\0");
        splices.wrap(range(&unit), before, format!("\0|\0{closing}\0)\0"));
        numbers.push(number);
    }
    Switched {
        code: splices.apply(file.source.as_bytes()),
        numbers,
    }
}

/// Each turn of a loop is a step, so that an endless one is soon noticed.
fn mark_functions_and_loops(root: &SyntaxNode, splices: &mut Edits<String>) {
    syntax::descend(root, |node| {
        match (node.kind(), syntax::body(node)) {
            (FN, _) if syntax::token(node, CONST_KW).is_some() => return false,
            (FN, _) => splices.wrap(range(node), "\0fn\0".to_owned(), "\0nf\0".to_owned()),
            (LOOP_EXPR | WHILE_EXPR | FOR_EXPR, Some(body)) => {
                splices.insert(syntax::entry(&body), "covlens_runtime::step();".to_owned());
            }
            _ => {}
        }
        !syntax::is_constant_context(node)
    });
}

/// The smallest expression or statement that holds the edit, and can stand in brackets.
fn unit_of(file: &File, edit: &Edit) -> SyntaxNode {
    let bytes = TextRange::new(edit.bytes.start.into(), edit.bytes.end.into());
    let covering = file.root.covering_element(bytes);
    let mut around = covering.ancestors();
    let unit = around.find(|it| syntax::is_expression(it) || it.kind() == EXPR_STMT);
    let unit = unit.expect("only expressions and statements are edited");
    let changes_precedence = range(&unit) != edit.bytes && syntax::is_short_circuit(&unit);
    let whole = unit.ancestors().take_while(|it| {
        // The smallest integer of a type is only valid with its sign.
        *it == unit
            || (changes_precedence && syntax::is_short_circuit(it))
            || (unit.kind() == LITERAL && it.kind() == PREFIX_EXPR)
    });
    whole.last().unwrap_or(unit)
}

/// `None` if it is too long, or has a string of several lines.
fn edited_on_one_line(file: &File, unit: &SyntaxNode, edit: &Edit) -> Option<String> {
    let whole = range(unit);
    if whole == edit.bytes && !edit.replacement.contains('\n') {
        return Some(edit.replacement.clone());
    }
    if whole.len() > MAX_COPY_BYTES {
        return None;
    }
    let before = file.text_in(whole.start..edit.bytes.start);
    let after = file.text_in(edit.bytes.end..whole.end);
    let edited = format!("{before}{}{after}", edit.replacement);
    let tokens = ra_ap_parser::LexedStr::new(ra_ap_syntax::Edition::Edition2021, &edited);
    let words = (0..tokens.len()).map(|index| match tokens.kind(index).is_trivia() {
        true => " ",
        false => tokens.text(index),
    });
    Some(words.collect::<String>()).filter(|it| !it.contains('\n'))
}
