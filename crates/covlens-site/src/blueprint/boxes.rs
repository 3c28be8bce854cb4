//! A box for each function, in a group for each class or file.

use std::collections::{BTreeMap, HashMap, HashSet};

use covlens_analysis::words::figures::counted;
use covlens_graph::Measured;
use covlens_model::{FileRecord, Record};

use crate::links::{Link, View};
use crate::reach::{self, TestSet};
use crate::{RankedPlace, Site, suspicion};

/// More would tell nothing, and slow the page down. The most suspect files are drawn.
const MOST_BOXES: usize = 1500;
const TOP_LEVEL: &str = "(top level)";

#[derive(Default)]
pub struct Plan {
    /// The most suspect first.
    pub groups: Vec<Group>,
    pub files_left_out: usize,
}

pub struct Group {
    pub class: Option<String>,
    pub file: Link,
    pub boxes: Vec<FunctionBox>,
}

pub struct FunctionBox {
    pub name: String,
    pub address: Option<String>,
    pub complexity: u32,
    pub tests: u64,
    pub failing: u64,
    /// By each locator. `None` if it is not suspected.
    pub places: Vec<Option<RankedPlace>>,
    /// Its index in the call graph.
    pub node: Option<u32>,
    /// As JSON: the node of each callee, with how sure the call is.
    pub calls: String,
}

/// A file of the record, and a function in it or else its top level.
type Key = (usize, Option<u32>);

impl Plan {
    pub fn of(site: &Site, visitors: &[Vec<u32>]) -> Self {
        let record = site.material.record;
        let rankings = &site.material.suspicion.rankings;
        // Each locator's favourites get their turn, since any of them may be chosen.
        let longest = rankings.iter().map(|it| it.places.len()).max().unwrap_or(0);
        let in_turns =
            (0..longest).flat_map(|rank| rankings.iter().filter_map(move |it| it.places.get(rank)));
        let mut seen = HashSet::new();
        let files = Vec::from_iter(in_turns.map(|it| it.file).filter(|&it| seen.insert(it)));

        let best_places = Vec::from_iter(rankings.iter().map(|ranking| {
            let worst_first = ranking.places.iter().rev();
            HashMap::from_iter(worst_first.map(|it| ((it.file, it.function), *it)))
        }));
        let failing = (0..)
            .zip(&record.tests)
            .filter(|(_, it)| it.outcome.is_bad());
        let drawer = Drawer {
            site,
            visitors,
            best_places,
            failing: failing.map(|(index, _)| index).collect(),
        };
        let mut plan = Self::default();
        let mut box_count = 0;
        for file in files {
            if box_count >= MOST_BOXES {
                plan.files_left_out += 1;
                continue;
            }
            let groups = drawer.groups(record, file);
            box_count += groups.iter().map(|it| it.boxes.len()).sum::<usize>();
            plan.groups.extend(groups);
        }
        plan.groups.sort_by_key(Group::best_rank);
        plan
    }
}

struct Drawer<'a> {
    site: &'a Site<'a>,
    visitors: &'a [Vec<u32>],
    best_places: Vec<HashMap<Key, RankedPlace>>,
    failing: TestSet,
}

impl Drawer<'_> {
    fn groups(&self, record: &Record, index: usize) -> Vec<Group> {
        let (file, page) = (&record.files[index], self.site.recorded_file(index));
        let by_probe = reach::tests_by_probe(record, file, &self.visitors[index]);
        let names = HashSet::from_iter(file.outline.functions.iter().map(|it| &*it.name));
        let mut by_class: BTreeMap<Option<&str>, Vec<FunctionBox>> = BTreeMap::new();
        let nodes = self.nodes_of(file);
        for (number, function) in (0..).zip(&file.outline.functions) {
            let node = nodes.get(&(number as usize)).copied();
            let (class, name) = split_class(&function.name, &names);
            let tests = &by_probe[function.probe as usize];
            by_class.entry(class).or_default().push(FunctionBox {
                name: name.to_owned(),
                address: page.line_link(function.line, View::Suspicion).address,
                complexity: function.forks.saturating_add(1),
                tests: tests.len(),
                failing: tests.intersection_len(&self.failing),
                places: self.places((index, Some(number))),
                node,
                calls: self.calls_of(node),
            });
        }
        if let Some(top_level) = self.top_level(index, file, &by_probe) {
            by_class.entry(None).or_default().insert(0, top_level);
        }
        let groups = by_class.into_iter().map(|(class, boxes)| Group {
            class: class.map(str::to_owned),
            file: page.link(View::Suspicion),
            boxes,
        });
        groups.collect()
    }

    /// By the index of each function in the outline.
    fn nodes_of(&self, file: &FileRecord) -> HashMap<usize, u32> {
        let measured = self.site.material.graph.and_then(|graph| {
            let index = graph.files.iter().position(|it| it.path == file.path)?;
            Measured::of(graph, self.site.material.record, index as u32)
        });
        let functions = measured.into_iter().flat_map(|it| it.functions);
        functions.map(|(node, index)| (index, node)).collect()
    }

    fn calls_of(&self, node: Option<u32>) -> String {
        let calls = self.site.material.graph.zip(node).into_iter();
        let calls = calls.flat_map(|(graph, node)| graph.calls_from(node));
        serde_json::json!(Vec::from_iter(calls.map(|it| (it.to, it.kind.certainty())))).to_string()
    }

    fn places(&self, key: Key) -> Vec<Option<RankedPlace>> {
        self.best_places
            .iter()
            .map(|it| it.get(&key).copied())
            .collect()
    }

    /// `None` unless it is suspected.
    fn top_level(
        &self,
        index: usize,
        file: &FileRecord,
        by_probe: &[TestSet],
    ) -> Option<FunctionBox> {
        let places = self.places((index, None));
        let line = places.iter().flatten().next()?.line;
        let mut tests = TestSet::new();
        for statement in file
            .outline
            .statements
            .iter()
            .filter(|it| it.function.is_none())
        {
            tests |= &by_probe[statement.probe as usize];
        }
        Some(FunctionBox {
            name: TOP_LEVEL.to_owned(),
            address: self
                .site
                .recorded_file(index)
                .line_link(line, View::Suspicion)
                .address,
            complexity: file.outline.top_level_forks.saturating_add(1),
            tests: tests.len(),
            failing: tests.intersection_len(&self.failing),
            places,
            node: None,
            calls: String::new(),
        })
    }
}

/// A class is what qualifies a name, up to the first part that is a function itself. Smalltalk
/// writes `>>` after it, and ActionScript `/`.
fn split_class<'n>(name: &'n str, functions: &HashSet<&str>) -> (Option<&'n str>, &'n str) {
    if let Some((class, selector)) = name.split_once(">>").filter(|it| !it.0.contains('<')) {
        return (Some(class), selector);
    }
    let is_plain = |it: &str| {
        it.chars()
            .all(|it| it.is_alphanumeric() || "._:$".contains(it))
    };
    if let Some((class, member)) = name.split_once('/').filter(|it| is_plain(it.0)) {
        return (Some(class), member);
    }
    let dots = name.match_indices('.').map(|(offset, _)| offset);
    match dots
        .take_while(|&it| !functions.contains(&name[..it]))
        .last()
    {
        Some(dot) => (Some(&name[..dot]), &name[dot + 1..]),
        None => (None, name),
    }
}

impl Group {
    fn best_rank(&self) -> usize {
        let ranks = self.boxes.iter().filter_map(|it| Some(it.places[0]?.rank));
        ranks.min().unwrap_or(usize::MAX)
    }
}

impl FunctionBox {
    /// In pixels. Width stands for tests, and height for complexity.
    pub fn style(&self) -> String {
        let width = 64.0 + 16.0 * (self.tests as f64 + 1.0).log2();
        let height = 20.0 + 18.0 * f64::from(self.complexity.min(400)).sqrt();
        format!("width:{width:.0}px;height:{height:.0}px")
    }

    pub fn words(&self) -> String {
        let tests = counted(self.tests as usize, "test");
        format!(
            "complexity {}, reached by {tests}, {} failing",
            self.complexity, self.failing
        )
    }

    /// As JSON: by each locator its shade, rank and standing, or null.
    pub fn standings(&self) -> String {
        let standing = |it: &RankedPlace| (suspicion::heat(it), it.rank, suspicion::standing(it));
        let standings = self.places.iter().map(|it| it.as_ref().map(standing));
        serde_json::json!(Vec::from_iter(standings)).to_string()
    }

    /// By the default locator.
    pub fn heat(&self) -> usize {
        self.places[0].as_ref().map_or(0, suspicion::heat)
    }
}
