//! The pages of a call graph: its APIs, each one's detail, and a picture to explore.

mod detail;
mod list;
mod picture;

use anyhow::Result;
use askama::Template;
use covlens_graph::{Links, Neighbours, Relations};
use covlens_model::ContentHash;
use covlens_model::graph::{EntryPoint, Graph};

use crate::links::{CALLS_PAGE, Link};
use crate::table::Cell;

pub const DATA: &str = "data/calls.js";

/// So many of the functions behind an API are shown and counted, the nearest first.
const MOST_FUNCTIONS: usize = 300;

pub struct Atlas<'g> {
    graph: &'g Graph,
    links: Links,
    neighbours: Neighbours<'g>,
    relations: Relations<'g>,
    /// By API, the function and line of each call to it, less those in tests.
    clients: Vec<Vec<(u32, u32)>>,
    /// By file, the address of its source page.
    pages: Vec<Option<String>>,
}

/// The content of a page, which still needs its frame.
#[derive(Template)]
#[template(source = "{{ markup|safe }}", ext = "html")]
pub struct Page {
    pub title: String,
    markup: String,
}

impl Page {
    fn of(title: &str, content: &impl Template) -> Result<Self> {
        Ok(Self {
            title: title.to_owned(),
            markup: content.render()?,
        })
    }
}

impl<'g> Atlas<'g> {
    pub fn of(graph: &'g Graph, pages: Vec<Option<String>>) -> Self {
        let links = Links::of(graph);
        let mut clients = vec![Vec::new(); graph.entry_points.len()];
        for link in &links.links {
            if !graph.file_of(link.from).is_test {
                clients[link.entry as usize].push((link.from, link.line));
            }
        }
        Self {
            graph,
            clients,
            neighbours: Neighbours::of(graph, &links.links),
            relations: Relations::of(graph),
            links,
            pages,
        }
    }

    fn entry(&self, index: u32) -> &'g EntryPoint {
        &self.graph.entry_points[index as usize]
    }

    /// It stays the same for as long as the API and its handler's name do.
    pub fn address_of(&self, index: u32) -> String {
        let entry = self.entry(index);
        let whole = format!(
            "{} {} {}",
            entry.service,
            entry.address,
            self.graph.id_of(entry.function)
        );
        format!(
            "api-{:.12}.html",
            ContentHash::of(whole.as_bytes()).to_string()
        )
    }

    fn api_link(&self, index: u32) -> Link {
        Link {
            text: self.entry(index).address.to_string(),
            address: Some(self.address_of(index)),
        }
    }

    fn source_link(&self, function: u32, line: u32) -> Link {
        let file = self.graph.file_of(function);
        let page = self.pages[self.graph.functions[function as usize].file as usize].as_ref();
        let project = file.project.as_ref().map(|it| format!("{it}:"));
        Link {
            text: format!("{}{}:{line}", project.unwrap_or_default(), file.path),
            address: page.map(|it| format!("{it}#L{line}")),
        }
    }

    fn picture_link(&self, function: u32) -> Link {
        Link {
            text: self.graph.functions[function as usize].name.clone(),
            address: Some(format!("{CALLS_PAGE}#function={function}")),
        }
    }

    fn service_cell(&self, entry: &EntryPoint) -> Cell {
        match &self.graph.file_of(entry.function).project {
            Some(project) => Cell::Remarked(entry.service.clone(), format!("in {project}")),
            None => Cell::Text(entry.service.clone()),
        }
    }
}
