//! A file line by line: its words, and what each line belongs to.

use std::collections::HashMap;

use covlens_analysis::{is_code, text_lines};
use covlens_graph::{ProtoFile, Unit};

use super::statements::words;

pub struct Sheet<'a> {
    /// The first is empty, so that a line's number is its index.
    lines: Vec<Line<'a>>,
    lines_by_word: HashMap<String, Vec<u32>>,
}

#[derive(Default)]
pub struct Line<'a> {
    pub code: String,
    /// The index of the innermost one in the file. The top level is none.
    pub function: Option<u32>,
    /// The top-level names that it helps to declare, each with the lines of that.
    pub declarations: Vec<(&'a str, [u32; 2])>,
}

impl<'a> Sheet<'a> {
    pub fn of_code(unit: &'a Unit, text: &[u8]) -> Self {
        let (mut sheet, facts) = (Self::of(text), &unit.facts);
        for (index, function) in (0..).zip(&facts.functions).skip(1) {
            let lines = sheet.within([function.lines[0], function.lines[2]]);
            lines.for_each(|it| it.1.function = Some(index));
        }
        for declaration in &facts.declarations {
            for (number, line) in sheet.within(declaration.lines) {
                // The ends of a nameless function share their lines with what is around it.
                let is_outside = line
                    .function
                    .map(|it| &facts.functions[it as usize])
                    .is_none_or(|it| {
                        it.is_anonymous
                            && it.parent == 0
                            && [it.lines[0], it.lines[2]].contains(&number)
                    });
                line.declarations
                    .extend(is_outside.then(|| (facts.name(declaration.name), declaration.lines)));
            }
        }
        sheet
    }

    pub fn of_proto(proto: &'a ProtoFile, text: &[u8]) -> Self {
        let mut sheet = Self::of(text);
        for (name, lines) in &proto.messages {
            sheet
                .within(*lines)
                .for_each(|it| it.1.declarations.push((name, *lines)));
        }
        sheet
    }

    fn of(text: &[u8]) -> Self {
        let mut sheet = Self {
            lines: vec![Line::default()],
            lines_by_word: HashMap::new(),
        };
        for (number, bytes) in (1..).zip(text_lines(text)) {
            let code =
                String::from_utf8_lossy(if is_code(bytes) { bytes } else { b"" }).into_owned();
            for word in words(&code) {
                sheet
                    .lines_by_word
                    .entry(word.to_owned())
                    .or_default()
                    .push(number);
            }
            sheet.lines.push(Line {
                code,
                ..Line::default()
            });
        }
        sheet
    }

    fn within(&mut self, [first, last]: [u32; 2]) -> impl Iterator<Item = (u32, &mut Line<'a>)> {
        (first..=last).zip(self.lines.iter_mut().skip(first as usize))
    }

    pub fn line(&self, number: u32) -> &Line<'a> {
        self.lines.get(number as usize).unwrap_or(&self.lines[0])
    }

    pub fn lines_with(&self, word: &str) -> &[u32] {
        self.lines_by_word.get(word).map_or(&[], Vec::as_slice)
    }
}
