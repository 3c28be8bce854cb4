//! All files' facts side by side, with one numbering for their nodes, names and functions.

mod imports;

use std::sync::Arc;

use covlens_model::facts::{self, Facts, NOTHING};
use covlens_model::graph::{File, Function, Graph};
use covlens_model::{ContentHash, ProjectPath};
use rustc_hash::FxHashMap;

pub use imports::{Imported, Imports, folders_above, joined};

use crate::ProtoFile;

pub type Node = u32;
pub type Name = u32;
pub type FunctionId = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dialect {
    Go,
    Python,
    JavaScript,
}

#[derive(Clone)]
pub struct Unit {
    pub path: ProjectPath,
    pub source: ContentHash,
    pub dialect: Dialect,
    pub is_test: bool,
    pub facts: Arc<Facts>,
}

/// What manifests and settings say. Folders are paths from the root, which is the empty one.
#[derive(Clone, Default)]
pub struct Layout {
    /// For what has no other name.
    pub project: String,
    /// Each with its folder, as are the next two.
    pub go_modules: Vec<(String, String)>,
    pub configured_services: Vec<(String, String)>,
    /// Each npm package's name, its folder, and the files that may be its entry.
    pub npm_packages: Vec<(String, String, Vec<String>)>,
    /// The folder in which it holds, a specifier that may end in `*`, and what stands for that.
    pub aliases: Vec<(String, String, String)>,
    /// Those with a manifest of any kind.
    pub package_folders: Vec<String>,
}

pub struct Program<'a> {
    pub units: &'a [Unit],
    pub protos: &'a [ProtoFile],
    pub layout: &'a Layout,
    pub imports: Imports<'a>,
    /// By file, and one more.
    first_nodes: Vec<Node>,
    first_functions: Vec<FunctionId>,
    files_of_functions: Vec<u32>,
}

/// One file of a program.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub index: u32,
    pub unit: &'a Unit,
    first_node: Node,
    first_function: FunctionId,
}

impl Dialect {
    pub fn named(language: &str) -> Option<Self> {
        match language {
            "go" => Some(Self::Go),
            "python" => Some(Self::Python),
            "javascript" => Some(Self::JavaScript),
            _ => None,
        }
    }
}

impl<'a> Place<'a> {
    pub fn node(&self, node: facts::Node) -> Node {
        if node == NOTHING {
            NOTHING
        } else {
            self.first_node + node
        }
    }

    pub fn own_node(&self, node: Node) -> facts::Node {
        node - self.first_node
    }

    pub fn function(&self, index: u32) -> FunctionId {
        self.first_function + index
    }

    pub fn name(&self, name: facts::Name) -> &'a str {
        self.unit.facts.name(name)
    }
}

fn starts(sizes: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![0];
    sizes.for_each(|size| starts.push(starts[starts.len() - 1] + size));
    starts
}

impl<'a> Program<'a> {
    pub fn new(units: &'a [Unit], protos: &'a [ProtoFile], layout: &'a Layout) -> Self {
        let owners = (0..)
            .zip(units)
            .flat_map(|(index, it)| it.facts.functions.iter().map(move |_| index));
        Self {
            units,
            protos,
            layout,
            imports: Imports::new(units, layout),
            first_nodes: starts(units.iter().map(|it| it.facts.node_count)),
            first_functions: starts(units.iter().map(|it| it.facts.functions.len() as u32)),
            files_of_functions: owners.collect(),
        }
    }

    pub fn node_count(&self) -> u32 {
        self.first_nodes[self.units.len()]
    }

    pub fn function_count(&self) -> usize {
        self.files_of_functions.len()
    }

    pub fn place(&self, index: u32) -> Place<'a> {
        Place {
            index,
            unit: &self.units[index as usize],
            first_node: self.first_nodes[index as usize],
            first_function: self.first_functions[index as usize],
        }
    }

    pub fn places(&self) -> impl Iterator<Item = Place<'a>> {
        (0..self.units.len() as u32).map(|it| self.place(it))
    }

    /// `None` for one that the solver has made.
    pub fn place_of_node(&self, node: Node) -> Option<Place<'a>> {
        let index = self.first_nodes.partition_point(|&it| it <= node) - 1;
        (index < self.units.len()).then(|| self.place(index as u32))
    }

    pub fn function(&self, id: FunctionId) -> (Place<'a>, &'a facts::Function) {
        let place = self.place(self.files_of_functions[id as usize]);
        (
            place,
            &place.unit.facts.functions[(id - place.first_function) as usize],
        )
    }

    /// The files and functions.
    pub fn outline(&self) -> Graph {
        let file = |path: &ProjectPath, source, is_test| File {
            path: path.clone(),
            source,
            is_test,
            service: None,
            project: None,
        };
        let mut graph = Graph::default();
        for place in self.places() {
            graph.files.push(file(
                &place.unit.path,
                place.unit.source,
                place.unit.is_test,
            ));
            let mut counts: FxHashMap<facts::Name, u32> = FxHashMap::default();
            graph
                .functions
                .extend(place.unit.facts.functions.iter().map(|it| {
                    let count = counts.entry(it.name).or_default();
                    *count += 1;
                    Function {
                        file: place.index,
                        name: place.name(it.name).to_owned(),
                        namesakes_before: *count - 1,
                        signature: place.name(it.signature).to_owned(),
                        first_line: it.lines[0],
                        line: it.lines[1],
                        end_line: it.lines[2],
                        lines: None,
                    }
                }));
        }
        graph.files.extend(
            self.protos
                .iter()
                .map(|it| file(&it.path, it.source, false)),
        );
        graph
    }
}
