//! The APIs and functions that a change touches: for people and for scripts.

use std::collections::BTreeSet;

use covlens_analysis::words::figures::counted;
use covlens_analysis::words::text::and_more;
use covlens_engine::graph::Trace;
use covlens_graph::{Neighbours, Related, Relations};
use covlens_model::Ratio;
use covlens_model::graph::{EntryPoint, Graph};
use serde_json::{Value, json};

use super::terminal::{self, FAINT, STRONG, inert, styled};
use crate::answer;

/// Text shows so many of each list. JSON has them all.
const SHOWN: usize = 8;
const APIS_WITH_DETAIL: usize = 30;

pub struct Impact<'t> {
    trace: &'t Trace,
    graph: &'t Graph,
    neighbours: Neighbours<'t>,
    relations: Relations<'t>,
    /// The outermost first.
    apis: Vec<Api<'t>>,
}

struct Api<'t> {
    entry: &'t EntryPoint,
    /// From a function of its own to a changed one.
    chain: Vec<u32>,
    related: Related<'t>,
    is_removed: bool,
}

impl<'t> Impact<'t> {
    pub fn of(trace: &'t Trace) -> Self {
        let graph = &trace.graph;
        let (neighbours, relations) = (Neighbours::of(graph, &trace.links), Relations::of(graph));
        let apis = trace.ascent.entries.iter().map(|&(entry, function)| Api {
            entry: &graph.entry_points[entry as usize],
            chain: trace.ascent.chain(function),
            is_removed: trace.removed_entries.contains(&entry),
            related: relations.of_entry(&neighbours, entry),
        });
        let mut apis = Vec::from_iter(apis);
        apis.sort_by_key(|it| std::cmp::Reverse(it.chain.len()));
        Self {
            trace,
            graph,
            neighbours,
            relations,
            apis,
        }
    }

    pub fn warn_of_gaps(&self) {
        if !self.graph.entry_points.is_empty() {
            answer::warn_of_skipped(&self.trace.skipped);
        }
        for (case, api) in self
            .relations
            .loose_ties
            .iter()
            .filter(|it| it.0.project.is_none())
        {
            let text = format!(
                "the case `{}` is tied to `{api}`, which is no known API",
                case.name
            );
            terminal::warn(&inert(&text));
        }
    }

    /// Its callers and its callees, less those in tests.
    fn neighbours_of(&self, function: u32) -> [Vec<u32>; 2] {
        let sides = [
            Vec::from_iter(self.neighbours.callers(function)),
            self.neighbours.callees(function).collect(),
        ];
        sides.map(|side| {
            side.into_iter()
                .filter(|&it| it != function && !self.graph.file_of(it).is_test)
                .collect()
        })
    }

    fn untested(&self) -> impl Iterator<Item = &EntryPoint> {
        let apis = self
            .apis
            .iter()
            .filter(|it| it.related.is_empty() && !it.is_removed);
        apis.map(|it| it.entry)
    }

    /// The changed functions from which no chain of calls leads to an API, in a project that has some.
    fn loose_functions(&self) -> Vec<u32> {
        let behind = self.neighbours.behind_entries();
        let functions = self.trace.functions.iter().copied();
        functions
            .filter(|it| !behind.is_empty() && !behind.contains(it))
            .collect()
    }

    fn unresolved_count(&self) -> usize {
        let calls = self.graph.unresolved.iter();
        calls
            .filter(|it| !self.graph.file_of(it.from).is_test)
            .count()
    }

    fn lines(&self, function: u32) -> Option<Ratio> {
        self.graph.functions[function as usize].lines
    }

    pub fn add_to(&self, fields: &mut Value) {
        let untested = self
            .untested()
            .map(|it| json!({ "service": it.service, "name": it.address.to_string() }));
        let changed = self.trace.functions.iter().map(|&function| {
            let sides = self.neighbours_of(function);
            let mut whole = self.function_json(function);
            [whole["callers"], whole["callees"]] =
                sides.map(|side| side.into_iter().map(|it| self.function_json(it)).collect());
            whole
        });
        fields["entry_points"] = self.apis.iter().map(|it| self.api_json(it)).collect();
        fields["untested_entry_points"] = untested.collect();
        fields["functions_without_entry_point"] = self
            .loose_functions()
            .into_iter()
            .map(|it| self.graph.id_of(it))
            .collect();
        fields["functions"] = changed.collect();
    }

    fn function_json(&self, function: u32) -> Value {
        json!({
            "id": self.graph.id_of(function),
            "path": self.graph.file_of(function).path,
            "line": self.graph.functions[function as usize].line,
            "lines": self.lines(function),
        })
    }

    fn api_json(&self, api: &Api) -> Value {
        let tests = api.related.tests.iter().map(|it| {
            let basis = if it.is_recorded { "record" } else { "code" };
            json!({ "id": it.id, "project": it.project, "basis": basis })
        });
        let cases = api.related.cases.iter().map(|&(case, entry)| {
            let tied_to = self.graph.entry_points[entry as usize].address.to_string();
            json!({ "name": case.name, "project": case.project, "api": tied_to })
        });
        json!({
            "service": api.entry.service,
            "name": api.entry.address.to_string(),
            "project": self.graph.file_of(api.entry.function).project,
            "removed": api.is_removed,
            "chain": Vec::from_iter(api.chain.iter().map(|&it| self.graph.id_of(it))),
            "tests": Vec::from_iter(tests),
            "cases": Vec::from_iter(cases),
        })
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        if !self.trace.functions.is_empty() {
            lines.extend([
                String::new(),
                "Changed functions, with the lines covered:".to_owned(),
            ]);
            lines.extend(self.changed_functions());
        }
        if !self.apis.is_empty() {
            lines.extend([
                String::new(),
                format!("The change touches {}:", counted(self.apis.len(), "API")),
            ]);
            for (index, api) in self.apis.iter().enumerate() {
                let remark = if api.is_removed { " (removed)" } else { "" };
                lines.push(styled(STRONG, name_of(api.entry)) + remark);
                if index < APIS_WITH_DETAIL {
                    lines.extend(self.chain(api));
                    lines.extend(self.tests(api));
                }
            }
        }
        let loose = self.loose_functions();
        if !loose.is_empty() {
            let title =
                "No API is seen to call these; they may still run at start-up, or for a library:";
            lines.extend([String::new(), title.to_owned()]);
            lines.extend(indented_list(
                "  ",
                loose.into_iter().map(|it| inert(&self.graph.id_of(it))),
            ));
        }
        let unresolved = self.unresolved_count();
        if unresolved > 0 && !self.graph.entry_points.is_empty() {
            let calls = counted(unresolved, "unresolved call");
            let remark = format!(
                "\nThe project has {calls}, which may hide more. \
                 `covlens graph --format json` lists them"
            );
            lines.push(styled(FAINT, remark));
        }
        let untested = BTreeSet::from_iter(self.untested().map(name_of));
        if !untested.is_empty() {
            lines.extend([String::new(), "No test covers:".to_owned()]);
            lines.extend(untested.into_iter().map(|it| format!("  {it}")));
        }
        lines.into_iter().map(|it| it + "\n").collect()
    }

    fn function_text(&self, function: u32) -> String {
        let lines = self.lines(function).filter(|it| it.total > 0);
        let lines = lines.map(|it| styled(FAINT, format!("  {}/{}", it.covered, it.total)));
        inert(&self.graph.id_of(function)) + &lines.unwrap_or_default()
    }

    fn changed_functions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for &function in self.trace.functions.iter().take(SHOWN) {
            lines.push(format!("  {}", self.function_text(function)));
            for (side, word) in self
                .neighbours_of(function)
                .into_iter()
                .zip(["called by", "calls"])
            {
                lines.extend(indented_list(
                    "    ",
                    side.into_iter()
                        .map(|it| format!("{word} {}", self.function_text(it))),
                ));
            }
        }
        lines.extend(remainder("  ", self.trace.functions.len()));
        lines
    }

    fn chain(&self, api: &Api) -> Vec<String> {
        let callers = [None]
            .into_iter()
            .chain(api.chain.iter().copied().map(Some));
        let steps = callers.zip(&api.chain).map(|(caller, &function)| {
            let asked = caller
                .into_iter()
                .flat_map(|it| self.neighbours.asked_by(it));
            let mut asked = asked.map(|&it| &self.graph.entry_points[it as usize]);
            let hop = asked.find(|it| it.function == function || it.guards.contains(&function));
            let hop = hop
                .map(|it| format!("[{}] ", name_of(it)))
                .unwrap_or_default();
            format!("  -> {hop}{}", self.function_text(function))
        });
        steps.collect()
    }

    fn tests(&self, api: &Api) -> Vec<String> {
        let of_project =
            |project: Option<&str>| project.map(|it| format!(" ({it})")).unwrap_or_default();
        let tests = api
            .related
            .tests
            .iter()
            .map(|it| format!("test: {}{}", it.id, of_project(it.project)));
        let cases = api.related.cases.iter().map(|(it, _)| {
            format!(
                "manual case: {}{}",
                it.name,
                of_project(it.project.as_deref())
            )
        });
        [
            indented_list("  ", tests.map(|it| inert(&it))),
            indented_list("  ", cases.map(|it| inert(&it))),
        ]
        .concat()
    }
}

fn name_of(entry: &EntryPoint) -> String {
    inert(&format!("{} {}", entry.service, entry.address))
}

fn indented_list(indent: &str, items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let rest = remainder(indent, items.len());
    items
        .take(SHOWN)
        .map(|it| format!("{indent}{it}"))
        .chain(rest)
        .collect()
}

fn remainder(indent: &str, count: usize) -> Option<String> {
    and_more(count, SHOWN).map(|it| styled(FAINT, format!("{indent}{it}")))
}
