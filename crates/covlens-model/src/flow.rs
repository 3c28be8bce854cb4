//! The paths through functions: each a linear code sequence and jump (LCSAJ).

use serde::{Deserialize, Serialize};

use crate::{Probe, Skip};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flows {
    /// Sorted by function.
    pub measured: Vec<Flow>,
    /// The functions whose paths are not measured.
    pub skipped: Vec<Skip>,
}

/// How control can pass through one function. All lists are in the order of the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flow {
    pub function: u32,
    pub starts: Vec<Start>,
    pub jumps: Vec<Jump>,
    pub paths: Vec<CodePath>,
}

/// It runs from its start to its jump, and takes none of the jumps between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodePath {
    pub start: u32,
    pub jump: u32,
    pub probe: Probe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub line: u32,
    pub kind: StartKind,
    /// The index of the first jump after it.
    pub first_jump: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StartKind {
    Entry,
    /// The head of a loop, in any turn but the first.
    NextTurn,
    Handler,
    Finally,
    /// The target of any other jump.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jump {
    pub line: u32,
    pub kind: JumpKind,
    /// The index of a start. `None` if it leaves the function, or that depends on the run.
    pub target: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JumpKind {
    IfFalse,
    LoopEnds,
    /// The test at the end of a loop holds.
    LoopRepeats,
    Case {
        line: u32,
    },
    NoCase,
    /// From the end of one clause, over those after it.
    Skip,
    NextTurn,
    Break,
    Continue,
    Goto,
    Return,
    Throw,
    EndOfFinally,
    EndOfFunction,
}

impl Flows {
    pub fn paths(&self) -> impl Iterator<Item = &CodePath> {
        self.measured.iter().flat_map(|flow| &flow.paths)
    }
}

impl Flow {
    pub fn start_of(&self, path: &CodePath) -> &Start {
        &self.starts[path.start as usize]
    }

    pub fn jump_of(&self, path: &CodePath) -> &Jump {
        &self.jumps[path.jump as usize]
    }

    pub fn target_of(&self, path: &CodePath) -> Option<&Start> {
        Some(&self.starts[self.jump_of(path).target? as usize])
    }

    pub fn jumps_passed_by(&self, path: &CodePath) -> &[Jump] {
        &self.jumps[self.start_of(path).first_jump as usize..path.jump as usize]
    }

    /// Whether every index in it points at something.
    pub(crate) fn is_consistent(&self) -> bool {
        let start = |index: u32| self.starts.get(index as usize);
        let is_sound = |path: &CodePath| {
            (path.jump as usize) < self.jumps.len()
                && start(path.start).is_some_and(|it| it.first_jump <= path.jump)
        };
        let mut targets = self.jumps.iter().filter_map(|it| it.target);
        self.paths.iter().all(is_sound) && targets.all(|it| start(it).is_some())
    }
}
