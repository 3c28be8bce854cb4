//! Tells code that does something from data. Once names and values are taken away, one table looks
//! like any other, and so do lists of constants, of fields, or of calls that are all alike.

use std::collections::HashMap;

use covlens_model::Token;

use super::corpus::Stretch;

/// An operation is a call, an operator or a keyword, with this many tokens on each side.
const CONTEXT: usize = 2;

/// A long phrase with no more kinds of operation than this is a table.
const OPERATIONS_IN_A_TABLE: usize = 3;

/// How many phrases are looked at to tell a calculation. It keeps a long table cheap.
const PHRASES_SAMPLED: usize = 32;

pub struct Logic {
    /// For each shape of phrase, the numbers of its distinct operations.
    operations: Vec<Vec<u32>>,
}

impl Logic {
    pub fn of(shapes: &[&[Token]]) -> Self {
        let mut numbers: HashMap<&[Token], u32> = HashMap::new();
        let operations = shapes.iter().map(|&shape| {
            let numbered = operations_in(shape).map(|operation| {
                let next = numbers.len() as u32;
                *numbers.entry(operation).or_insert(next)
            });
            let mut distinct: Vec<u32> = numbered.collect();
            distinct.sort_unstable();
            distinct.dedup();
            distinct
        });
        Self {
            operations: operations.collect(),
        }
    }

    /// Whether phrases of these shapes hold at least `wanted` different operations.
    pub fn has_variety(&self, shapes: &[u32], wanted: usize) -> bool {
        let mut seen = Vec::new();
        let mut operations = shapes.iter().flat_map(|&it| &self.operations[it as usize]);
        operations.any(|operation| {
            if !seen.contains(operation) {
                seen.push(*operation);
            }
            seen.len() >= wanted
        })
    }

    pub fn is_like_data(&self, shape: u32) -> bool {
        self.operations[shape as usize].len() <= OPERATIONS_IN_A_TABLE
    }
}

/// Whether at least `wanted` phrases use what the one before them assigned. Rows of a table do not.
pub fn is_calculation(stretch: &Stretch, wanted: usize) -> bool {
    let steps = (1..stretch.units().len().min(PHRASES_SAMPLED)).filter(|&offset| {
        let name = assigned_name(stretch.words(offset - 1));
        name.is_some_and(|name| stretch.words(offset).any(|word| word == name))
    });
    steps.count() >= wanted
}

/// The `a` of `a = 1`, `a += 1` or `let a = 1`.
fn assigned_name<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> Option<&'a [u8]> {
    let words = [words.next()?, words.next()?, words.next()?];
    let assignment = words.windows(2).find(|pair| pair[1].ends_with(b"="))?;
    Some(assignment[0])
}

fn operations_in(shape: &[Token]) -> impl Iterator<Item = &[Token]> {
    let indexes =
        (0..shape.len()).filter(|&it| matches!(shape[it], Token::Call | Token::Action(_)));
    indexes.map(|it| &shape[it.saturating_sub(CONTEXT)..shape.len().min(it + CONTEXT + 1)])
}
