//! The text that records the paths of a function.
//!
//! It leaves tests and operands in the shape that TypeScript narrows and infers types by.

mod constants;
mod parts;
mod sites;

use oxc_ast::ast::{Expression, FunctionBody};
use oxc_span::GetSpan;

pub use constants::of_file as constants_of;

use self::sites::Site;
use super::walker::Walker;
use crate::paths::{self, Action, Hit};

impl Walker<'_> {
    /// For a function that has just been walked.
    pub fn paths_of(&mut self, body: &FunctionBody, is_generator: bool) {
        if !self.outline.measures_paths() {
            return;
        }
        let described = match parts::describe(self, body, is_generator) {
            Ok(described) => described,
            Err(reason) => return self.outline.skip_paths(reason),
        };
        let Some(plan) = paths::plan(&mut self.outline, described, &self.constants, None) else {
            return;
        };
        if let Some(first) = body.statements.first().filter(|_| plan.variable_count > 0) {
            let names = (0..plan.variable_count).map(|it| self.probes.path_variable(it));
            // TypeScript may forbid a variable that is never read.
            let declarations = names.map(|name| format!("var {name}=0;void {name};"));
            let declarations = declarations.collect();
            self.edits.insert(self.probe_offset(first), declarations);
        }
        for (site, action) in plan.actions {
            self.carry_out(&action, site);
        }
    }

    /// For an arrow function that has just been walked.
    pub fn path_of_expression(&mut self, body: &Expression) {
        let line = self.lines.line(body.span().start);
        if let Some(first_probe) = paths::plan_expression(&mut self.outline, line) {
            let hit = Hit {
                first_probe,
                variable: 0,
                starts: 0..1,
            };
            let action = Action {
                hit: Some(hit),
                next: None,
            };
            self.carry_out(&action, Site::of_arrow(body, self.is_typescript));
        }
    }
}
