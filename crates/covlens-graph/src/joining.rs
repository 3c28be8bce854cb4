//! One graph from those of several projects.

use covlens_model::graph::Graph;

/// For a graph that is to join that of another project.
pub fn mark_as_of(graph: &mut Graph, project: &str) {
    let of_files = graph.files.iter_mut().map(|it| &mut it.project);
    let of_cases = graph.cases.iter_mut().map(|it| &mut it.project);
    of_files
        .chain(of_cases)
        .for_each(|it| *it = Some(project.to_owned()));
}

/// The indexes of `graph` stay as they are.
pub fn append(graph: &mut Graph, mut other: Graph) {
    let (files, functions) = (graph.files.len() as u32, graph.functions.len() as u32);
    other.functions.iter_mut().for_each(|it| it.file += files);
    for entry in &mut other.entry_points {
        let own = entry.guards.iter_mut().chain([&mut entry.function]);
        own.for_each(|it| *it += functions);
        entry.places.iter_mut().for_each(|it| it.0 += files);
    }
    let ends = other
        .calls
        .iter_mut()
        .flat_map(|it| [&mut it.from, &mut it.to]);
    let clients = other.requests.iter_mut().map(|it| &mut it.from);
    let tests = other.tests.iter_mut().map(|it| &mut it.function);
    ends.chain(clients)
        .chain(tests)
        .for_each(|it| *it += functions);

    graph.files.extend(other.files);
    graph.functions.extend(other.functions);
    graph.calls.extend(other.calls);
    graph.entry_points.extend(other.entry_points);
    graph.requests.extend(other.requests);
    graph.tests.extend(other.tests);
    graph.cases.extend(other.cases);
}
