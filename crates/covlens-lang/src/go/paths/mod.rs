//! The text that records the paths of a function.
//!
//! Nothing is added after a terminating statement, so no function comes to need another `return`.

mod constants;
mod parts;
mod results;

use std::ops::Range;

use tree_sitter::Node;

pub use constants::FileNames;

use super::syntax;
use super::walker::{Walker, hit};
use crate::paths::{self, Action, Hit};
use crate::unreadable::UNPARSED;

#[derive(Clone, Copy)]
pub enum Site<'a> {
    At(u32),
    /// It is also passed after a `break`, a `fallthrough`, or a case that ran to its end.
    Shared(u32),
    /// The condition of the `if` with this block has failed.
    Otherwise(Node<'a>),
    /// A `return` has evaluated its operands.
    Returning(Node<'a>),
    /// This argument of `panic` has been evaluated.
    Panicking(Node<'a>),
}

impl<'a> Walker<'a> {
    /// For a function that has just been walked.
    pub(super) fn paths_of(&mut self, function: Node<'a>, body: Node<'a>) {
        if !self.outline.measures_paths() {
            return;
        }
        if body.has_error() {
            return self.outline.skip_paths(&format!("it has a {UNPARSED}"));
        }
        if self.names.hides_panic && self.name(body).contains("panic(") {
            return (self.outline).skip_paths("the file gives the name `panic` another meaning");
        }
        let described = parts::describe(self, body);
        let constants = &self.names.constants;
        let Some(plan) = paths::plan(&mut self.outline, described, constants, None) else {
            return;
        };
        // At the function's start, no `goto` can jump over a declaration.
        let start = syntax::range(body).start + 1;
        for name in (0..plan.variable_count).map(variable) {
            self.insert(start, format!("{name}:=0;_={name};"));
        }
        let mut sites = plan.actions.iter().map(|(site, _)| site);
        let result_count = match sites.any(|it| matches!(it, Site::Returning(_))) {
            true => self.declare_returned_values(function, start),
            false => 0,
        };
        for (site, action) in &plan.actions {
            self.carry_out(action, *site, result_count);
        }
    }

    fn carry_out(&mut self, action: &Action, site: Site, result_count: usize) {
        let mut steps = action
            .hit
            .as_ref()
            .map(|it| hit(slot(it)))
            .unwrap_or_default();
        if let Some(next) = action.next {
            steps += &format!("{}={};", variable(next.variable), next.start);
        }
        let ending = || action.hit.as_ref().expect("such a site ends a path");
        match site {
            Site::At(offset) => self.insert(offset, format!(";{steps}")),
            Site::Shared(offset) => {
                // Control that gets here in another way has jumped to a later start.
                let (name, limit) = (variable(ending().variable), ending().starts.end);
                self.insert(offset, format!(";if {name}<{limit}{{{steps}}};"));
            }
            Site::Otherwise(block) => {
                let pass = format!("_covlens.CovlensPass(#{})", slot(ending()));
                let step = match action.next {
                    Some(next) => format!("{}={pass}+{}", variable(next.variable), next.start),
                    None => pass,
                };
                // The endless loop never runs. It leaves a terminating `if` a terminating one.
                self.wrap(
                    syntax::range(block),
                    "",
                    &format!("else if {step};0!=0{{for{{}}}}"),
                );
            }
            Site::Returning(statement) => self.return_after(statement, &steps, result_count),
            Site::Panicking(argument) => {
                let opening = format!("_covlens.CovlensSlot(#{}).Pass(", slot(ending()));
                self.wrap(syntax::range(argument), &opening, ")");
            }
        }
    }

    fn wrap(&mut self, range: Range<u32>, before: &str, after: &str) {
        (self.edits).wrap(range, format!("\0{before}\0"), format!("\0{after}\0"));
    }
}

fn variable(number: u32) -> String {
    format!("_covlensPath{number}")
}

fn slot(hit: &Hit) -> String {
    format!("{}{}", hit.first_probe, hit.offset(&variable(hit.variable)))
}
