//! The steps that record the paths of a function.

mod constants;
mod onlookers;
mod parts;

use covlens_model::Probe;
use ruff_python_ast::{Stmt, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};

pub use onlookers::Onlookers;

use super::plan::{Moment, Site, Step};
use super::walker::Walker;
use crate::paths::{self, Action, Constants, Next};

impl Walker<'_> {
    /// `body` has been walked, and lacks the docstring unless that is all there is.
    pub(super) fn paths_of(&mut self, function: &StmtFunctionDef, body: &[Stmt]) {
        if !self.outline.measures_paths() {
            return;
        }
        let Some(described) = parts::describe(self, body) else {
            return self.outline.skip_paths(paths::TOO_DEEP);
        };
        let tokens = self.tokens_from(function.start());
        let tokens = &tokens[..tokens.partition_point(|it| it.start() < function.end())];
        let obstacle = self.onlookers.obstacle(&function.name, tokens);
        // A module's variables are no constants, since tests patch them.
        let Some(plan) = paths::plan(&mut self.outline, described, &Constants::new(), obstacle)
        else {
            return;
        };
        let entry = Site {
            moment: Moment::Before,
            statement: self.start_of(&body[0]),
        };
        let beginning = Action {
            hit: None,
            next: Some(Next::ENTRY),
        };
        let beginning = (plan.variable_count > 0).then_some((entry, beginning));
        for (site, action) in beginning.into_iter().chain(plan.actions) {
            self.add_step(function.end(), Step::Path(site, action));
        }
    }

    /// The probe that is to be passed once the body has its value.
    pub(super) fn path_of_lambda(&mut self, body: TextRange) -> Option<Probe> {
        let line = self.position(body.start()).line;
        paths::plan_expression(&mut self.outline, line)
    }
}
