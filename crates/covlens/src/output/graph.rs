//! The call graph: for people, for scripts and for Graphviz.

use std::collections::BTreeSet;

use anyhow::Result;
use covlens_analysis::words::figures::counted;
use covlens_graph::{Link, Links};
use covlens_model::Skipped;
use covlens_model::graph::{Address, Graph, Unresolved};
use serde::Serialize;

use super::terminal::{FAINT, STRONG, inert, styled};

pub struct Shown<'a> {
    graph: &'a Graph,
    links: Links,
    /// By function. `None` for one that is not shown.
    ids: Vec<Option<String>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    schema: u32,
    functions: Vec<FunctionJson<'a>>,
    calls: Vec<CallJson<'a>>,
    entry_points: Vec<EntryJson<'a>>,
    unresolved: Vec<UnresolvedJson<'a>>,
    skipped: &'a [Skipped],
}

#[derive(Serialize)]
struct FunctionJson<'a> {
    id: &'a str,
    path: &'a str,
    line: u32,
    end_line: Option<u32>,
    name: &'a str,
    signature: &'a str,
}

#[derive(Serialize)]
struct CallJson<'a> {
    from: &'a str,
    to: &'a str,
    kind: &'static str,
    basis: &'static str,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    api: Option<String>,
}

#[derive(Serialize)]
struct EntryJson<'a> {
    service: &'a str,
    name: String,
    function: &'a str,
    middleware: Vec<&'a str>,
}

#[derive(Serialize)]
struct UnresolvedJson<'a> {
    from: &'a str,
    path: &'a str,
    line: u32,
    call: &'a str,
    reason: &'a str,
}

impl<'a> Shown<'a> {
    pub fn of(graph: &'a Graph, links: Links, with_tests: bool) -> Self {
        // A file's top level is shown only if it calls anything.
        let mut is_caller = vec![false; graph.functions.len()];
        let unresolved = graph.unresolved.iter().chain(&links.unanswered);
        let callers = graph.calls.iter().map(|it| it.from);
        let clients = links.links.iter().map(|it| it.from);
        for caller in callers.chain(clients).chain(unresolved.map(|it| it.from)) {
            is_caller[caller as usize] = true;
        }
        let ids = (0..).zip(is_caller).map(|(index, is_caller)| {
            let is_shown = (with_tests || !graph.file_of(index).is_test)
                && (is_caller || !graph.is_top_level(index));
            is_shown.then(|| graph.id_of(index))
        });
        Self {
            graph,
            ids: ids.collect(),
            links,
        }
    }

    fn id(&self, function: u32) -> Option<&str> {
        self.ids[function as usize].as_deref()
    }

    fn calls(&self) -> impl Iterator<Item = CallJson<'_>> {
        let own = self.graph.calls.iter().filter_map(|it| {
            Some(CallJson {
                from: self.id(it.from)?,
                to: self.id(it.to)?,
                kind: it.kind.certainty(),
                basis: it.kind.basis(),
                line: it.line,
                api: None,
            })
        });
        own.chain(
            self.links
                .links
                .iter()
                .filter_map(|it| self.remote_call(it)),
        )
    }

    fn remote_call(&self, link: &Link) -> Option<CallJson<'_>> {
        let entry = &self.graph.entry_points[link.entry as usize];
        Some(CallJson {
            from: self.id(link.from)?,
            to: self.id(entry.function)?,
            kind: if link.is_certain {
                "certain"
            } else {
                "possible"
            },
            basis: match entry.address {
                Address::Http { .. } => "http",
                Address::Grpc { .. } => "grpc",
            },
            line: link.line,
            api: Some(entry.address.to_string()),
        })
    }

    fn unresolved(&self) -> impl Iterator<Item = &Unresolved> {
        let all = self.links.unanswered.iter().chain(&self.graph.unresolved);
        all.filter(|it| self.id(it.from).is_some())
    }

    pub fn json(&self, skipped: &[Skipped]) -> Result<String> {
        let graph = self.graph;
        let path_of = |function: u32| graph.file_of(function).path.as_str();
        let functions = (0..).zip(&graph.functions).filter_map(|(index, it)| {
            Some(FunctionJson {
                id: self.id(index)?,
                path: path_of(index),
                line: it.line,
                end_line: (!graph.is_top_level(index)).then_some(it.end_line),
                name: &it.name,
                signature: &it.signature,
            })
        });
        let entry_points = graph.entry_points.iter().filter_map(|it| {
            Some(EntryJson {
                service: &it.service,
                name: it.address.to_string(),
                function: self.id(it.function)?,
                middleware: it.guards.iter().filter_map(|&it| self.id(it)).collect(),
            })
        });
        let unresolved = self.unresolved().map(|it| UnresolvedJson {
            from: self.id(it.from).unwrap_or_default(),
            path: path_of(it.from),
            line: it.line,
            call: &it.call,
            reason: &it.reason,
        });
        let answer = Answer {
            schema: 1,
            functions: functions.collect(),
            calls: self.calls().collect(),
            entry_points: entry_points.collect(),
            unresolved: unresolved.collect(),
            skipped,
        };
        Ok(serde_json::to_string(&answer)? + "\n")
    }

    pub fn dot(&self) -> String {
        let mut text = "digraph calls {\n  rankdir=LR;\n  node [shape=box];\n".to_owned();
        for (id, function) in self.ids.iter().zip(&self.graph.functions) {
            let Some(id) = id else { continue };
            text += &format!("  {} [label={}];\n", quoted(id), quoted(&function.name));
        }
        for entry in &self.graph.entry_points {
            let Some(id) = self.id(entry.function) else {
                continue;
            };
            let api = quoted(&format!("{} {}", entry.service, entry.address));
            text += &format!("  {api} [shape=ellipse];\n  {api} -> {};\n", quoted(id));
        }
        for call in self.calls() {
            let (from, to) = (quoted(call.from), quoted(call.to));
            let style = match call.kind {
                "certain" => "solid",
                _ => "dashed",
            };
            let label = call.api.map(|it| format!(", label={}", quoted(&it)));
            let label = label.unwrap_or_default();
            text += &format!("  {from} -> {to} [style={style}{label}];\n");
        }
        text + "}\n"
    }

    pub fn text(&self) -> String {
        let graph = self.graph;
        let mut text = String::new();
        let mut clients = vec![BTreeSet::new(); graph.entry_points.len()];
        for link in &self.links.links {
            clients[link.entry as usize].extend(self.id(link.from));
        }
        let mut service = None;
        for (entry, clients) in graph.entry_points.iter().zip(clients) {
            if service.replace(&entry.service) != Some(&entry.service) {
                text += &format!("{}\n", styled(STRONG, inert(&entry.service)));
            }
            let handler = styled(FAINT, inert(&graph.id_of(entry.function)));
            text += &format!("  {}  {handler}\n", inert(&entry.address.to_string()));
            for client in clients {
                text += &styled(FAINT, format!("    called by {}\n", inert(client)));
            }
        }
        let unanswered = self.links.unanswered.iter();
        for request in unanswered.filter(|it| self.id(it.from).is_some()) {
            let place = format!("{}:{}", graph.file_of(request.from).path, request.line);
            text += &(inert(&format!("{place}: {}: {}", request.call, request.reason)) + "\n");
        }
        text.extend((!text.is_empty()).then_some("\n"));
        text + &format!(
            "{}, {} and {}; {} not resolved. `--format json` has them all\n",
            counted(self.ids.iter().flatten().count(), "function"),
            counted(self.calls().count(), "call"),
            counted(graph.entry_points.len(), "API"),
            counted(self.unresolved().count(), "call"),
        )
    }
}

/// As a string of Graphviz's language.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", inert(&escaped))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_can_neither_end_its_string_nor_drive_the_terminal() {
        assert_eq!(quoted("a\"\\\n\x1b[2J"), r#""a\"\\\n\u{1b}[2J""#);
    }
}
