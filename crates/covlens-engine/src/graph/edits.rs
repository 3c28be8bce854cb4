//! From the edits of a file to the functions, routes and top-level names that they change.

use std::collections::{BTreeSet, HashMap};

use covlens_analysis::{LineDiff, is_code, text_lines};
use covlens_graph::ProtoFile;
use covlens_lang::Language;
use covlens_model::facts::{Facts, Function};
use covlens_model::{Block, Node};

use super::Analysis;
use super::mentions::words;
use crate::differences::{language_of, trees};

/// Indexes of the graph.
#[derive(Default)]
pub struct Changed {
    pub functions: BTreeSet<u32>,
    pub entries: BTreeSet<u32>,
    /// Each with the file that declares it. Whatever mentions one has changed too.
    pub names: BTreeSet<(u32, String)>,
}

/// What a line of code belongs to.
pub struct Parts<'a> {
    analysis: &'a Analysis,
    /// By file, the lines that register or declare each entry point.
    places: HashMap<u32, Vec<([u32; 2], u32)>>,
}

fn holds(lines: [u32; 2], line: u32) -> bool {
    (lines[0]..=lines[1]).contains(&line)
}

fn extent(function: &Function) -> [u32; 2] {
    [function.lines[0], function.lines[2]]
}

/// Its index. The top level is none.
fn innermost(facts: &Facts, line: u32) -> Option<usize> {
    let functions = facts.functions.iter().enumerate().skip(1);
    functions
        .rev()
        .find(|it| holds(extent(it.1), line))
        .map(|it| it.0)
}

/// Those that the line is part of, and not only by lying in one of their functions.
fn declarations_at(facts: &Facts, line: u32) -> impl Iterator<Item = (&str, [u32; 2])> {
    let function = innermost(facts, line).map(|it| &facts.functions[it]);
    let is_own =
        function.is_none_or(|it| it.is_anonymous && it.parent == 0 && extent(it).contains(&line));
    let around = facts
        .declarations
        .iter()
        .filter(move |it| is_own && holds(it.lines, line));
    around.map(|it| (facts.name(it.name), it.lines))
}

impl<'a> Parts<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (index, entry) in (0..).zip(&analysis.graph.entry_points) {
            for &(file, lines) in &entry.places {
                places.entry(file).or_default().push((lines, index));
            }
        }
        Self { analysis, places }
    }

    /// Returns whether the line belongs to anything.
    pub fn add_line(&self, changed: &mut Changed, file: u32, line: u32) -> bool {
        let places = self.places.get(&file).into_iter().flatten();
        let entries = Vec::from_iter(places.filter(|it| holds(it.0, line)).map(|it| it.1));
        changed.entries.extend(&entries);
        let Some(unit) = self.analysis.units.get(file as usize) else {
            add_messages_at(changed, (file, self.proto(file)), line);
            return true;
        };
        let (facts, first) = (&unit.facts, self.analysis.graph.functions_of(file).start);
        let function = innermost(facts, line);
        changed
            .functions
            .extend(function.map(|it| first + it as u32));
        let declarations = Vec::from_iter(declarations_at(facts, line));
        for &(name, lines) in &declarations {
            changed.names.insert((file, name.to_owned()));
            // A class's attribute is read through `self`, which does not name the class.
            let members = (first..)
                .zip(&facts.functions)
                .filter(|it| holds(lines, it.1.lines[0]));
            changed
                .functions
                .extend(members.map(|it| it.0).filter(|_| function.is_none()));
        }
        !entries.is_empty() || function.is_some() || !declarations.is_empty()
    }

    fn proto(&self, file: u32) -> &ProtoFile {
        &self.analysis.protos[file as usize - self.analysis.units.len()]
    }

    /// `old` is empty for a file that is new, or whose earlier text is not known.
    pub fn add_edits(&self, changed: &mut Changed, file: u32, old: &[u8], new: &[u8]) {
        let path = &self.analysis.graph.files[file as usize].path;
        let diff = LineDiff::between(old, new);
        let Some(language) = language_of(path, None) else {
            let earlier = ProtoFile::read(path.clone(), old);
            let with_code = |text, lines: Vec<u32>| {
                let text = Vec::from_iter(text_lines(text));
                lines
                    .into_iter()
                    .filter(move |&it| is_code(text[it as usize - 1]))
            };
            with_code(old, diff.removed().collect())
                .for_each(|it| add_messages_at(changed, (file, &earlier), it));
            with_code(new, diff.added().collect())
                .for_each(|it| _ = self.add_line(changed, file, it));
            return;
        };
        let Some((old_tree, new_tree)) = trees(language, [(path, old), (path, new)]) else {
            let lines = 1..=text_lines(new).count() as u32;
            return lines.for_each(|it| _ = self.add_line(changed, file, it));
        };
        if old_tree.means_same_as(&new_tree) {
            return;
        }
        let mut added = code_lines(&new_tree, diff.added());
        added.retain(|&line| !self.add_line(changed, file, line));
        let mut removed = code_lines(&old_tree, diff.removed());
        self.add_removals(changed, (file, language), (old, &diff), &mut removed);
        if !language.shares_names_in_folder() {
            let sides = [
                statements_at(&old_tree, old, &removed),
                statements_at(&new_tree, new, &added),
            ];
            changed
                .names
                .extend(names_changed_by(&sides).into_iter().map(|it| (file, it)));
        }
    }

    /// Leaves in `lines` those that belonged to nothing.
    fn add_removals(
        &self,
        changed: &mut Changed,
        (file, language): (u32, &dyn Language),
        (old, diff): (&[u8], &LineDiff),
        lines: &mut Vec<u32>,
    ) {
        let unit = &self.analysis.units[file as usize];
        let Some(Ok(earlier)) = covlens_lang::facts(language, unit.path.extension(), old) else {
            return;
        };
        let first = self.analysis.graph.functions_of(file).start;
        let now = || (first..).zip(&unit.facts.functions);
        let mut functions = BTreeSet::new();
        lines.retain(|&line| {
            let names =
                Vec::from_iter(declarations_at(&earlier, line).map(|it| (file, it.0.to_owned())));
            let function = innermost(&earlier, line);
            functions.extend(function);
            let is_stray = names.is_empty() && function.is_none();
            changed.names.extend(names);
            is_stray
        });
        for function in functions.into_iter().map(|it| &earlier.functions[it]) {
            let (name, line) = (earlier.name(function.name), diff.follow(function.lines[1]));
            let namesakes = now().filter(|it| unit.facts.name(it.1.name) == name);
            let same =
                Vec::from_iter(namesakes.filter(|it| {
                    line.map_or(!function.is_anonymous, |line| it.1.lines[1] == line)
                }));
            changed.functions.extend(same.iter().map(|it| it.0));
            // Its callers now reach another function, such as the one that it overrode.
            if same.is_empty() && !function.is_anonymous {
                changed
                    .names
                    .extend(name.rsplit('.').next().map(|it| (file, it.to_owned())));
            }
        }
    }
}

fn add_messages_at(changed: &mut Changed, (file, proto): (u32, &ProtoFile), line: u32) {
    let around = proto.messages.iter().filter(|it| holds(it.1, line));
    changed.names.extend(around.map(|it| (file, it.0.clone())));
}

fn code_lines(tree: &Block, lines: impl Iterator<Item = u32>) -> Vec<u32> {
    let nodes = Node::with_descendants(&tree.nodes);
    let with_code = BTreeSet::from_iter(nodes.into_iter().flat_map(|it| &it.lines));
    lines.filter(|it| with_code.contains(it)).collect()
}

/// The code of the top-level statements with any of these lines, which are sorted.
fn statements_at(tree: &Block, text: &[u8], lines: &[u32]) -> Vec<String> {
    let text = Vec::from_iter(text_lines(text));
    let is_edited = |node: &&Node| node.lines.iter().any(|it| lines.binary_search(it).is_ok());
    let code_of = |node: &Node| {
        let own = node
            .lines
            .iter()
            .filter_map(|&it| text.get(it as usize - 1).copied());
        String::from_utf8_lossy(&Vec::from_iter(own).join(&b' ')).into_owned()
    };
    let edited = Node::with_descendants(&tree.nodes)
        .into_iter()
        .filter(is_edited);
    edited.map(code_of).collect()
}

/// Going by the old and the new versions of statements that declare nothing. One such as
/// `rules.append(…)` changes what it starts with, and an import the names that it now takes from
/// elsewhere.
fn names_changed_by(sides: &[Vec<String>; 2]) -> BTreeSet<String> {
    const KEYWORDS: [&str; 5] = ["import", "from", "export", "as", "type"];
    let is_import = |code: &&String| words(code).next().is_some_and(|it| KEYWORDS.contains(&it));
    let [old, new] = sides.each_ref().map(|side| {
        let all = side.iter().filter(is_import).flat_map(|it| words(it));
        BTreeSet::from_iter(all.filter(|it| !KEYWORDS.contains(it)))
    });
    let is_redirected = !old.is_subset(&new) && !new.is_subset(&old);
    let imported = old.intersection(&new).copied().filter(|_| is_redirected);

    // A route that is gone says nothing of the others on its router.
    let is_route = |code: &String| {
        ["(\"/", "('/", "(`/"].iter().any(|it| code.contains(it)) && !code.contains(".use(")
    };
    let others = sides
        .iter()
        .flatten()
        .filter(|it| !is_import(it) && !is_route(it));
    let subjects = others.filter_map(|code| {
        let code = code.trim_start();
        words(code).next().filter(|it| {
            code.strip_prefix(it)
                .is_some_and(|rest| rest.starts_with(['.', '[']))
        })
    });
    imported.chain(subjects).map(str::to_owned).collect()
}
