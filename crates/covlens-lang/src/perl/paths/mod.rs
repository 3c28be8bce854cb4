//! Plans the paths of a sub before it is walked. The walk then puts each step in its place.

mod parts;
mod results;

use tree_sitter::Node;

pub use parts::shortcut;
pub use results::Postponed;

use super::walker::{Steps, Walker};
use crate::nodes::range;
use crate::paths::{self, Action, Constants};

const VARIABLE: &str = "$_covlens_path";

/// Each has the id of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    /// Control has run to the end of this block.
    End(usize),
    /// The test of this decision or loop leads past its body.
    Skipped(usize),
    /// The test of this `do` leads back to its body.
    Repeats(usize),
    Jump(usize),
}

impl<'a> Walker<'a> {
    pub(super) fn plan_paths(&mut self, body: Node<'a>) {
        if !self.outline.measures_paths() {
            return;
        }
        let described = match parts::describe(self, body) {
            Ok(described) => described,
            Err(obstacle) => return self.outline.skip_paths(obstacle),
        };
        let Some(plan) = paths::plan(&mut self.outline, described, &Constants::new(), None) else {
            return;
        };
        if plan.variable_count > 0 {
            self.insert(range(body).start + 1, format!("my {VARIABLE}=0;"));
        }
        let actions = plan.actions.iter();
        self.scope.path_steps = actions.map(|(site, it)| (*site, steps_of(it))).collect();
    }

    pub(super) fn path_steps(&self, site: Site) -> Steps {
        let steps = self.scope.path_steps.get(&site);
        steps.cloned().unwrap_or_default()
    }
}

fn steps_of(action: &Action) -> Steps {
    let ending = (action.hit.as_ref())
        .map(|hit| Steps::hit(format!("{}{}", hit.first_probe, hit.offset(VARIABLE))));
    let beginning = (action.next).map(|next| Steps::effect(format!("{VARIABLE}={}", next.start)));
    (ending.unwrap_or_default()).then(&beginning.unwrap_or_default())
}
