//! The text that records the paths of a function.

mod constants;
mod parts;

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;

pub use constants::constants_of;

use super::syntax::{self, range};
use super::walker::{FILE, Walker, hit};
use crate::paths::{self, Action};

const VARIABLE: &str = "covlens_path";

#[derive(Clone)]
pub enum Site {
    /// Where a statement may stand.
    At(u32),
    /// This expression is about to be evaluated.
    Before(SyntaxNode),
    /// This expression has its value.
    After(SyntaxNode),
    /// The value of this arm is about to be evaluated.
    Entering(SyntaxNode),
    /// The condition of the `if` with this block has failed.
    Otherwise(SyntaxNode),
    /// This loop has ended, also if by a `break`.
    AfterLoop(SyntaxNode),
    /// The compiler has checked that control does not get here.
    Never,
}

pub fn has_jump_token(node: &SyntaxNode) -> bool {
    syntax::code_tokens(node).any(|it| matches!(it.text(), "break" | "continue"))
}

impl Walker<'_> {
    /// For a function that has just been walked.
    pub(super) fn paths_of(&mut self, body: &SyntaxNode) {
        if !self.outline.measures_paths() {
            return;
        }
        let described = match parts::describe(self, body) {
            Ok(described) => described,
            Err(obstacle) => return self.outline.skip_paths(obstacle),
        };
        let Some(plan) = paths::plan(&mut self.outline, described, &self.constants, None) else {
            return;
        };
        let has_variable = plan.variable_count > 0;
        if has_variable {
            self.begin_with(body, &format!("let mut {VARIABLE}=0u32;"));
        }
        let (insertions, wraps): (Vec<_>, Vec<_>) =
            (plan.actions.iter()).partition(|(site, _)| matches!(site, Site::At(_)));
        // Of two wraps of one expression, the later jump has to be the outer.
        for (site, action) in insertions.into_iter().chain(wraps.into_iter().rev()) {
            self.carry_out(site, action, &steps(action, has_variable));
        }
    }

    fn carry_out(&mut self, site: &Site, action: &Action, steps: &str) {
        match site {
            Site::At(offset) => self.edits.insert(*offset, steps.to_owned()),
            Site::Before(value) => self.wrap(range(value), format!("{{{steps}"), "}"),
            Site::Entering(value) => {
                (self.edits).wrap_outside(range(value), format!("{{{steps}"), "}".to_owned());
            }
            Site::After(value) => {
                // A macro may stand for several statements.
                let (open, close) = match value.kind() {
                    MACRO_EXPR => ("{", "}"),
                    _ => ("", ""),
                };
                let call = format!(" covlens_runtime::after({open}");
                self.wrap(range(value), call, format!("{close},{{{steps}}})"));
            }
            Site::Otherwise(block) => {
                self.wrap(
                    range(block),
                    "",
                    format!("else if({{{steps}false}}){{loop{{}}}}"),
                );
            }
            Site::AfterLoop(repetition) => {
                // Control that gets here by a `break` has jumped to a later start.
                let limit = action.hit.as_ref().map_or(0, |it| it.starts.end);
                let check = format!("if {VARIABLE}<{limit}{{{steps}}}}}");
                self.wrap(syntax::without_attributes(repetition), "{", check);
            }
            Site::Never => {}
        }
    }
}

fn steps(action: &Action, has_variable: bool) -> String {
    let mut steps = match &action.hit {
        None => String::new(),
        Some(end) if !has_variable => hit(end.first_probe),
        Some(end) => format!(
            "covlens_runtime::path({FILE},{},{VARIABLE},{},{});",
            end.first_probe, end.starts.start, end.starts.end
        ),
    };
    if let Some(next) = action.next {
        steps += &format!("{VARIABLE}={};", next.start);
    }
    steps
}
