//! Names the tests in which functions are written.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use covlens_analysis::select::Declared;
use covlens_model::graph::{Graph, Test};
use covlens_model::{Node, Record};
use rayon::prelude::*;

use crate::Project;
use crate::nearest_tests::NearestTests;
use crate::parsing::{language_of, parsing, tree};

/// A test's first line and its last, and its titles from the outermost on.
type Place = ([u32; 2], Vec<String>);

/// Those of `functions` that are in no test, such as helpers, add none.
pub fn add_written(
    project: &Project,
    record: &Record,
    graph: &mut Graph,
    functions: &[u32],
) -> Result<()> {
    let mut by_file: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for &function in functions {
        let file = graph.file_of(function);
        if file.is_test && file.project.is_none() && !graph.is_top_level(function) {
            by_file
                .entry(graph.functions[function as usize].file)
                .or_default()
                .push(function);
        }
    }
    let nearest = NearestTests::in_record(record);
    let tests_in = |(&file, functions): (&u32, &Vec<u32>)| {
        let path = &graph.files[file as usize].path;
        let language = language_of(path, None).filter(|it| it.declares_tests(path))?;
        let tree = tree(language, path, &fs::read(path.under(&project.root)).ok()?)?;
        let places = places_in(&tree.nodes, &[]);
        let tests = functions.iter().filter_map(|&function| {
            let line = graph.functions[function as usize].line;
            let begun = places.partition_point(|it| it.0[0] <= line);
            let (_, titles) = places[..begun].last().filter(|it| line <= it.0[1])?;
            let declared = Declared {
                path: path.clone(),
                language: language.name(),
                titles: titles.clone(),
            };
            Some(Test {
                id: nearest.name(&project.root, &declared).0,
                function,
                is_recorded: false,
            })
        });
        Some(Vec::from_iter(tests))
    };
    let tests: Vec<Test> = parsing(|| by_file.par_iter().filter_map(tests_in).flatten().collect())?;
    graph.tests.extend(tests);
    Ok(())
}

/// In the order of the text. A group of tests is none itself.
fn places_in<'n>(nodes: impl IntoIterator<Item = &'n Node>, titles: &[String]) -> Vec<Place> {
    let mut places = Vec::new();
    for node in nodes {
        let titles = [titles, node.title.as_slice()].concat();
        let within = places_in(node.children(), &titles);
        let is_test = node.title.is_some() && within.is_empty();
        places.extend(is_test.then_some(([node.span.start.line, node.span.end.line], titles)));
        places.extend(within);
    }
    places
}
