//! Finds the paths of a function, and what its code must do to record them.
//!
//! A language describes the function's statements as `Part`s, with a *site* of its own choosing
//! wherever a jump may be taken. It gets back an `Action` for each site.
//!
//! Each activation keeps the number of the start that it came by last in a local variable. At a
//! jump, that number picks the probe, so recursion, generators and threads cannot mix up paths.

mod constants;
mod layout;
mod line_up;
mod listing;
mod parts;

use std::ops::Range;

use covlens_model::Probe;

pub(crate) use constants::{Constant, Constants, Test};
pub(crate) use parts::{Body, Case, Clause, Condition, Part, Shape};

use crate::builder::OutlineBuilder;

/// A function with more is not measured. Their number grows with the square of its decisions.
const MAX_PATHS: usize = 10_000;

pub(crate) const TOO_DEEP: &str = "it is nested too deeply";

pub(crate) struct Plan<S> {
    /// How many variables the function needs. All start at 0.
    pub variable_count: u32,
    /// In the order of the text.
    pub actions: Vec<(S, Action)>,
}

pub(crate) struct Action {
    /// The path that ends here.
    pub hit: Option<Hit>,
    /// The path that begins.
    pub next: Option<Next>,
}

/// The probe is `first_probe`, plus as much as the variable lies above the first of `starts`.
#[derive(Clone, Default)]
pub(crate) struct Hit {
    pub first_probe: Probe,
    pub variable: u32,
    /// If a site is also passed by control that takes no jump there, the variable then lies above.
    pub starts: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Next {
    pub variable: u32,
    pub start: u32,
}

impl Next {
    pub const ENTRY: Self = Self {
        variable: 0,
        start: 0,
    };
}

impl Hit {
    /// As C's heirs write it, for a variable of this name. It is empty if there is one probe.
    pub fn offset(&self, variable: &str) -> String {
        match (self.starts.len(), self.starts.start) {
            (1, _) => String::new(),
            (_, 0) => format!("+{variable}"),
            (_, first) => format!("+{variable}-{first}"),
        }
    }
}

/// Adds the paths of the function that `outline` is in. If it would need a variable, an `obstacle`
/// says why it cannot have one.
pub(crate) fn plan<S>(
    outline: &mut OutlineBuilder,
    body: Body<S>,
    constants: &Constants,
    obstacle: Option<&str>,
) -> Option<Plan<S>> {
    let layout = line_up::function(outline.function_line(), body, constants);
    if layout.path_count() > MAX_PATHS {
        outline.skip_paths(&format!("it has more than {MAX_PATHS}"));
        return None;
    }
    if let Some(reason) = obstacle.filter(|_| layout.variable_count() > 0) {
        outline.skip_paths(reason);
        return None;
    }
    Some(listing::add_to(outline, layout))
}

/// For a function whose body is an expression. Returns the probe to pass once that has its value.
pub(crate) fn plan_expression(outline: &mut OutlineBuilder, line: u32) -> Option<Probe> {
    if !outline.measures_paths() {
        return None;
    }
    let body = Body {
        parts: vec![Part::at(line, Shape::Return(()))],
        end: (),
        end_line: line,
    };
    let layout = line_up::function(outline.function_line(), body, &Constants::new());
    let plan = listing::add_to(outline, layout);
    let mut hits = plan.actions.into_iter().filter_map(|(_, it)| it.hit);
    hits.next().map(|it| it.first_probe)
}
