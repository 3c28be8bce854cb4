//! What the runtime's `trials/plan.py` reads: a line for the encoding, and one for each mutant.
//!
//! The runtime switches a mutant on by compiling its very edit, and giving that code to the
//! functions around it. The rest of a line says how to see whether a test would notice.

use covlens_model::Span;
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use crate::lines::LineIndex;
use crate::python::encoding;
use crate::python::syntax::{self, bytes_of};
use crate::{Edit, Switched};

pub struct Place<'a> {
    pub site: Site<'a>,
    /// The first line and the name of each function around the edit, outermost first.
    pub functions: Vec<(u32, &'a str)>,
}

/// Until its site runs, a mutant does just what the source does.
pub enum Site<'a> {
    Statement(TextRange),
    Expression(TextRange),
    /// It matters only for some values of the two operands of this operator.
    Operation(TextRange, &'static str, Difference),
    /// The literal default of a parameter of the last function, which no other function encloses.
    Default {
        name: &'a str,
        original: &'a str,
        mutated: String,
    },
}

pub enum Difference {
    Operator(&'static str),
    Left(String),
    Right(String),
}

pub struct Plan<'a> {
    lines: &'a LineIndex,
    module: &'a [Stmt],
    text: String,
    numbers: Vec<u32>,
}

impl<'a> Plan<'a> {
    pub fn new(source: &[u8], lines: &'a LineIndex, module: &'a [Stmt]) -> Self {
        let encoding = encoding::other_than_utf8(source).unwrap_or("utf-8".to_owned());
        Self {
            lines,
            module,
            text: encoding + "\n",
            numbers: Vec::new(),
        }
    }

    pub fn add(&mut self, number: u32, edit: &Edit, place: &Place) {
        let functions = place.functions.iter();
        let functions = functions.map(|(line, name)| format!("{line}:{name}"));
        let mut fields = vec![
            number.to_string(),
            numbers_of(edit.span),
            edit.replacement.clone(),
            self.excerpt(edit).join(" "),
            functions.collect::<Vec<_>>().join(" "),
        ];
        fields.extend(self.fields_of(&place.site));
        let escaped = fields.iter().map(|field| {
            let field = field.replace('\\', "\\\\");
            field.replace('\t', "\\t").replace('\n', "\\n")
        });
        self.text += &escaped.collect::<Vec<_>>().join("\t");
        self.text.push('\n');
        self.numbers.push(number);
    }

    pub fn finish(self) -> Switched {
        Switched {
            code: self.text.into_bytes(),
            numbers: self.numbers,
        }
    }

    fn fields_of(&self, site: &Site) -> Vec<String> {
        let owned = |fields: &[&str]| fields.iter().map(|&it| it.to_owned()).collect();
        let span = |range: &TextRange| numbers_of(self.lines.span(bytes_of(*range)));
        match site {
            Site::Statement(range) => owned(&["statement", &span(range)]),
            Site::Expression(range) => owned(&["expression", &span(range)]),
            Site::Operation(range, operator, difference) => {
                let (part, mutated) = match difference {
                    Difference::Operator(it) => ("operator", *it),
                    Difference::Left(it) => ("left", it.as_str()),
                    Difference::Right(it) => ("right", it.as_str()),
                };
                owned(&["operation", &span(range), operator, part, mutated])
            }
            Site::Default {
                name,
                original,
                mutated,
            } => owned(&["default", "", name, original, mutated]),
        }
    }

    /// The first and last lines of the stretches that the edited code cannot be compiled without:
    /// `__future__` imports, the heads of the classes around it, and its own definition.
    fn excerpt(&self, edit: &Edit) -> Vec<String> {
        let lines_of = |statement: &Stmt| {
            let span = self.lines.span(bytes_of(statement.range()));
            (span.start.line, span.end.line)
        };
        let futures = self.module.iter().filter(syntax::is_future_import);
        let mut stretches: Vec<_> = futures.map(lines_of).collect();
        let offset = edit.bytes.start.into();
        let mut body = self.module;
        while let Some(statement) = body.get(body.partition_point(|it| it.end() <= offset)) {
            let (first, last) = lines_of(statement);
            match statement {
                Stmt::ClassDef(class) if class.body[0].start() <= offset => {
                    stretches.push((first, lines_of(&class.body[0]).0 - 1));
                    body = &class.body;
                }
                _ => {
                    stretches.push((first, last));
                    break;
                }
            }
        }
        let stretches = stretches.into_iter();
        stretches
            .map(|(first, last)| format!("{first}:{last}"))
            .collect()
    }
}

fn numbers_of(Span { start, end }: Span) -> String {
    format!(
        "{} {} {} {}",
        start.line, start.column, end.line, end.column
    )
}
