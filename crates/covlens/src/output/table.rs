//! Lines up rows of plain text under their titles.

use super::terminal::{STRONG, inert, styled};

/// A longer cell sticks out, so that it does not pad all other rows.
const WIDEST_COLUMN: usize = 200;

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
        let widths = (0..self.alignments.len()).filter_map(widest);
        let widths = Vec::from_iter(widths.map(|it| it.min(WIDEST_COLUMN)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_cell_is_shown_whole_and_does_not_widen_the_other_rows() {
        let mut table = Table::new(&[("Name", Align::Left), ("Count", Align::Right)]);
        let huge = "n".repeat(70_000);
        table.add([huge.clone(), "1".to_owned()]);
        table.add(["short".to_owned(), "2".to_owned()]);
        let text = table.render();
        assert!(text.contains(&huge));
        assert!(text.len() < huge.len() + 3 * WIDEST_COLUMN);
    }
}
