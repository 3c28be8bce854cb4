//! The page on which a script draws the graph, and what that script loads.

use anyhow::Result;
use askama::Template;
use covlens_model::graph::CallKind;

use super::{Atlas, Page};
use crate::assets;

#[derive(Template)]
#[template(path = "atlas/picture.html")]
struct Picture {
    is_empty: bool,
}

impl Atlas<'_> {
    pub fn picture(&self) -> Result<Page> {
        let is_empty = self.graph.files.iter().all(|it| it.is_test);
        Page::of("Calls", &Picture { is_empty })
    }

    /// calls.js describes it.
    pub fn data(&self) -> Result<String> {
        let graph = self.graph;
        let files = graph.files.iter().zip(&self.pages).map(|(file, page)| {
            let project = file.project.iter().map(|it| format!("{it}:/"));
            (
                project.chain([file.path.to_string()]).collect::<String>(),
                &file.service,
                page,
                file.is_test,
            )
        });
        let functions = graph.functions.iter().map(|it| {
            let lines = it.lines.unwrap_or_default();
            (
                it.file,
                &it.name,
                it.line,
                lines.covered,
                lines.total,
                &it.signature,
            )
        });
        let own = graph.calls.iter().filter(|it| it.kind != CallKind::Relayed);
        let own = own.map(|it| (it.from, it.to, u8::from(it.kind > CallKind::Confirmed)));
        let remote = self
            .links
            .links
            .iter()
            .map(|it| (it.from, self.entry(it.entry).function, 2));
        let calls = own
            .chain(remote)
            .filter(|it| !graph.file_of(it.0).is_test && !graph.file_of(it.1).is_test);
        let apis = (0..)
            .zip(&graph.entry_points)
            .map(|(index, it)| (it.function, it.address.to_string(), self.address_of(index)));
        let data = Data {
            files: Vec::from_iter(files),
            functions: Vec::from_iter(functions),
            calls: calls.collect(),
            apis: apis.collect(),
        };
        assets::data_script("calls", &data)
    }
}

#[derive(serde::Serialize)]
struct Data<Files, Functions> {
    files: Files,
    functions: Functions,
    calls: Vec<(u32, u32, u8)>,
    apis: Vec<(u32, String, String)>,
}
