//! Compares two versions of a file by their syntax.

use std::ops::Range;

use covlens_model::{Block, ContentHash, Node};
use imara_diff::{Algorithm, Diff, InternedInput, Interner};

#[derive(Default)]
pub struct Comparison<'a> {
    /// Nodes whose heads are the same in both versions, the old one first.
    pub pairs: Vec<(&'a Node, &'a Node)>,
    pub edits: Vec<Edit<'a>>,
}

/// A run of statements that was replaced. Either side may be empty.
pub struct Edit<'a> {
    /// The way down to it in the old version, outermost first.
    pub way: Vec<Step<'a>>,
    pub old: &'a [Node],
    pub new: &'a [Node],
    /// Whether it changes the meaning of the rest of its function, as a new local name does.
    pub rebinds: bool,
}

/// A block, and the index in it of the node that leads on, or of the edit itself.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub block: &'a Block,
    pub index: usize,
}

impl<'a> Edit<'a> {
    /// The nodes around it, outermost first.
    pub fn holders(&self) -> impl DoubleEndedIterator<Item = &'a Node> {
        let above = self.way[..self.way.len() - 1].iter();
        above.map(|step| &step.block.nodes[step.index])
    }
}

pub fn compare<'a>(old: &'a Block, new: &'a Block) -> Comparison<'a> {
    let mut comparer = Comparer::default();
    comparer.blocks(old, new, false);
    comparer.found
}

#[derive(Default)]
struct Comparer<'a> {
    way: Vec<Step<'a>>,
    found: Comparison<'a>,
}

impl<'a> Comparer<'a> {
    fn blocks(&mut self, old: &'a Block, new: &'a Block, mut rebinds: bool) {
        if old.is_function_body {
            rebinds = old.bindings != new.bindings;
        }
        // Whole nodes are matched first, so that a head that repeats cannot mislead.
        for whole in runs(&old.nodes, &new.nodes, |node| node.whole) {
            let (before, after) = (&old.nodes[whole.old.clone()], &new.nodes[whole.new]);
            if whole.is_same {
                let after = Node::with_descendants(after);
                let pairs = Node::with_descendants(before).into_iter().zip(after);
                self.found.pairs.extend(pairs);
                continue;
            }
            for run in runs(before, after, |node| node.head) {
                let index = whole.old.start + run.old.start;
                let (before, after) = (&before[run.old], &after[run.new]);
                match run.is_same {
                    true => self.nodes(old, index, after, rebinds),
                    false => self.edit(Step { block: old, index }, before, after, rebinds),
                }
            }
        }
    }

    /// `new` have the same heads as the block's nodes from `first` on.
    fn nodes(&mut self, block: &'a Block, first: usize, new: &'a [Node], rebinds: bool) {
        for (index, after) in (first..).zip(new) {
            let before = &block.nodes[index];
            self.found.pairs.push((before, after));
            self.way.push(Step { block, index });
            for (old, new) in before.blocks.iter().zip(&after.blocks) {
                self.blocks(old, new, rebinds);
            }
            self.way.pop();
        }
    }

    fn edit(&mut self, place: Step<'a>, old: &'a [Node], new: &'a [Node], rebinds: bool) {
        self.found.edits.push(Edit {
            way: [&self.way[..], &[place]].concat(),
            old,
            new,
            rebinds,
        });
        // The body of an edited `if` or function is still there. What was moved into or out of a
        // block is not, and shows by its column.
        let (old, new) = (Node::with_descendants(old), Node::with_descendants(new));
        for run in runs(&old, &new, |node| node.head) {
            if run.is_same {
                let pairs = old[run.old].iter().zip(&new[run.new]);
                let pairs = pairs.filter(|(a, b)| a.span.start.column == b.span.start.column);
                self.found.pairs.extend(pairs.map(|(a, b)| (*a, *b)));
            }
        }
    }
}

struct Run {
    old: Range<usize>,
    new: Range<usize>,
    is_same: bool,
}

/// Cuts both lists into runs that are alike and runs that differ.
fn runs<T>(old: &[T], new: &[T], key: impl Fn(&T) -> ContentHash) -> Vec<Run> {
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: Interner::new(old.len() + new.len()),
    };
    input.update_before(old.iter().map(&key));
    input.update_after(new.iter().map(&key));
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let hunks = diff.hunks().map(|it| (widen(it.before), widen(it.after)));
    let end = (old.len()..old.len(), new.len()..new.len());

    let mut runs = Vec::new();
    let mut done = (0, 0);
    for (old, new) in hunks.chain([end]) {
        runs.push(Run {
            old: done.0..old.start,
            new: done.1..new.start,
            is_same: true,
        });
        done = (old.end, new.end);
        runs.push(Run {
            old,
            new,
            is_same: false,
        });
    }
    runs.retain(|run| !(run.old.is_empty() && run.new.is_empty()));
    runs
}
