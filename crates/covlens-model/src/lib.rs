//! Outlines, records and tests: plain data in no language's terms, with no I/O.
//!
//! Internal to covlens, with no stable API. These types are stored by position, so a change to
//! their fields is a change to the stored format (see `covlens-store`).

mod build;
mod counts;
pub mod cpan;
mod dependence;
pub mod facts;
mod flow;
pub mod graph;
mod hash;
mod live;
mod mutant;
mod outline;
mod packed;
mod path;
mod places;
mod record;
mod reported;
mod sketch;
mod syntax;
mod test;
mod tokens;
mod totals;

pub use build::{BaseRecord, Build, BuildChange, ChangedSource, Feature, Provenance};
pub use counts::Counts;
pub use dependence::{Group, Input, Uses, tidy_groups};
pub use flow::{CodePath, Flow, Flows, Jump, JumpKind, Start, StartKind};
pub use hash::ContentHash;
pub use live::{Slice, unix_milliseconds};
pub use mutant::{Mutant, MutantId, Mutation, Mutator, Shards, TestName, Verdict, mutation_score};
pub use outline::{
    Arm, Condition, Decision, Function, FunctionForm, Granularity, Keeper, Outline, Position,
    Probe, Sharing, Skip, Span, Statement,
};
pub use packed::PackedOutline;
pub use path::ProjectPath;
pub use places::Places;
pub use record::{FileRecord, Hits, Origin, Record, Skipped, Suite};
pub use reported::{MutantStatus, Platform, ReportedMutant, ReportedMutation};
pub use sketch::{Branch, Code, Sketch, SketchedFunction, Stretch, Way};
pub use syntax::{Block, Node};
pub use test::{Frame, Outcome, Test};
pub use tokens::{Phrase, Row, Token, Tokens};
pub use totals::{Ratio, Totals};
