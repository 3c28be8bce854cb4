//! Lines up rows of plain text under their titles.

use super::terminal::{STRONG, inert, styled};

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    alignments: Vec<Align>,
    /// The first has the titles.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<'a>(columns: impl IntoIterator<Item = &'a (&'a str, Align)>) -> Self {
        let columns = columns.into_iter();
        let (titles, alignments) = columns.map(|&(title, it)| (title.to_owned(), it)).unzip();
        Self {
            alignments,
            rows: vec![titles],
        }
    }

    pub fn add(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows
            .push(cells.into_iter().map(|it| inert(&it)).collect());
    }

    pub fn render(&self) -> String {
        let widest = |column: usize| self.rows.iter().map(|it| it[column].chars().count()).max();
        let widths = Vec::from_iter((0..self.alignments.len()).filter_map(widest));
        let mut text = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let cells = row.iter().zip(&self.alignments).zip(&widths);
            let cells = cells.map(|((cell, alignment), &width)| match alignment {
                Align::Left => format!("{cell:width$}"),
                Align::Right => format!("{cell:>width$}"),
            });
            let line = Vec::from_iter(cells).join("  ");
            match index {
                0 => text += &styled(STRONG, line.trim_end()),
                _ => text += line.trim_end(),
            }
            text.push('\n');
        }
        text
    }
}
