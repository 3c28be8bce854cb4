//! The static call graph, entry points, and links between services. All are pure functions.
//!
//! Internal to covlens, with no stable API. docs/graph.md says how it works.

mod apis;
mod calls;
mod confirming;
mod coverage;
mod flow;
mod impact;
mod joining;
mod links;
mod program;
mod proto;
mod related;
mod services;

use covlens_model::graph::Graph;

pub use confirming::confirm;
pub use coverage::{Measured, add_coverage, add_recorded_tests};
pub use impact::{Ascent, Descendant, Neighbours};
pub use joining::{append, mark_as_of};
pub use links::{Link, Links};
pub use program::{Dialect, Layout, Unit};
pub use proto::ProtoFile;
pub use related::{Related, RelatedTest, Relations};

/// `units` have to be sorted by path. The graph's files are those, and then `protos`.
pub fn build(units: &[Unit], protos: &[ProtoFile], layout: &Layout) -> Graph {
    let program = program::Program::new(units, protos, layout);
    let flow = flow::Flow::of(&program);
    let apis = apis::find(&flow);
    let ((calls, mut unresolved), mut graph) =
        rayon::join(|| calls::of(&flow, &apis), || program.outline());
    // Freeing the solver's sets takes a while.
    rayon::join(
        || drop(flow),
        || services::name(&program, apis.entries, &mut graph),
    );
    unresolved.extend(apis.unresolved);
    unresolved.sort();
    unresolved.dedup();
    Graph {
        calls,
        unresolved,
        requests: apis.requests,
        ..graph
    }
}
