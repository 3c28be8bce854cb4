//! Reads a Tonel file: the definition of a class, trait or extension, and then its methods.

use std::ops::Range;

use super::body::Body;
use super::lexer::{Kind, Lexer, Mistake, Notation, Token};
use crate::lines::LineIndex;
use crate::{MAX_NESTING, Unreadable};

const DEFINITIONS: [&str; 4] = ["Class", "Trait", "Extension", "Package"];

pub struct File<'a> {
    pub text: &'a str,
    pub lines: LineIndex,
    pub definition: Vec<Token<'a>>,
    pub methods: Vec<Method<'a>>,
    /// Each with its offset.
    pub comments: Vec<(u32, &'a str)>,
}

pub struct Method<'a> {
    /// As in `Cart>>add:` or `Cart class>>new`.
    pub name: String,
    /// From the name of its class to its closing bracket.
    pub bytes: Range<u32>,
    /// Its selector and arguments.
    pub pattern: Vec<Token<'a>>,
    pub body: Body<'a>,
}

impl<'a> File<'a> {
    pub fn read(source: &'a [u8]) -> Result<Self, Unreadable> {
        let lines = LineIndex::new(source);
        let unreadable = |Mistake { offset, reason }| Unreadable {
            line: lines.line(offset),
            reason: format!("not valid Tonel: {reason}"),
        };
        let text = str::from_utf8(source)
            .map_err(|it| unreadable(Mistake::at(it.valid_up_to() as u32, "it is not UTF-8")))?;
        let mut parser = Parser(Lexer::new(text));
        let definition = parser.definition().map_err(unreadable)?;
        let mut methods = Vec::new();
        while let Some(method) = parser.method().map_err(unreadable)? {
            methods.push(method);
        }
        Ok(Self {
            text,
            lines,
            definition,
            methods,
            comments: parser.0.comments,
        })
    }
}

/// Of tokens that follow each other.
pub fn bytes_of(tokens: &[Token]) -> Range<u32> {
    let ends = tokens.first().zip(tokens.last());
    ends.map_or(0..0, |(first, last)| first.start..last.end())
}

struct Parser<'a>(Lexer<'a>);

impl<'a> Parser<'a> {
    fn expect(&mut self, what: &str, fits: impl Fn(&Token) -> bool) -> Result<Token<'a>, Mistake> {
        let end_of_last = self.0.offset();
        match self.0.token(Notation::Smalltalk)? {
            Some(token) if fits(&token) => Ok(token),
            other => {
                let offset = other.map_or(end_of_last, |it| it.start);
                Err(Mistake::at(offset, format!("expected {what}")))
            }
        }
    }

    fn definition(&mut self) -> Result<Vec<Token<'a>>, Mistake> {
        let is_definition = |it: &Token| DEFINITIONS.contains(&it.text);
        let kind = self.expect("`Class`, `Trait` or `Extension`", is_definition)?;
        let opening = self.expect("`{`", |it| it.text == "{")?;
        Ok([vec![kind], self.bracketed(opening, Notation::Ston)?].concat())
    }

    /// `None` at the end of the file.
    fn method(&mut self) -> Result<Option<Method<'a>>, Mistake> {
        let Some(mut class) = self.0.token(Notation::Smalltalk)? else {
            return Ok(None);
        };
        if class.text == "{" {
            self.bracketed(class, Notation::Ston)?;
            class = self.expect("the name of a class", |it| it.kind == Kind::Name)?;
        } else if class.kind != Kind::Name {
            return Err(Mistake::at(class.start, "expected a method"));
        }
        let is_class_side = self.0.take("classSide")? || self.0.take("class")?;
        if !self.0.take(">>")? {
            return Err(Mistake::at(class.start, "expected `>>`"));
        }
        let (pattern, opening) = self.pattern()?;
        let selector = selector_of(&pattern)
            .ok_or_else(|| Mistake::at(class.start, "expected a selector and its arguments"))?;
        let side = if is_class_side { " class" } else { "" };
        let body = self.bracketed(opening, Notation::Smalltalk)?;
        Ok(Some(Method {
            name: format!("{}{side}>>{selector}", class.text),
            bytes: class.start..self.0.offset(),
            pattern,
            body: Body::of(body)?,
        }))
    }

    /// Also returns the bracket that follows it.
    fn pattern(&mut self) -> Result<(Vec<Token<'a>>, Token<'a>), Mistake> {
        let fits = |it: &Token| it.text == "[" || !matches!(it.kind, Kind::Mark | Kind::Literal);
        let mut pattern = Vec::new();
        loop {
            match self.expect("`[`", fits)? {
                opening if opening.text == "[" => return Ok((pattern, opening)),
                token => pattern.push(token),
            }
        }
    }

    /// From `opening` to its partner, with both.
    fn bracketed(
        &mut self,
        opening: Token<'a>,
        notation: Notation,
    ) -> Result<Vec<Token<'a>>, Mistake> {
        let (mut tokens, mut open) = (vec![opening], vec![opening]);
        while let Some(&innermost) = open.last() {
            let unclosed = || {
                Mistake::at(
                    innermost.start,
                    format!("`{}` is never closed", innermost.text),
                )
            };
            let token = self.0.token(notation)?.ok_or_else(unclosed)?;
            match (innermost.text, token.text) {
                (_, "(" | "[" | "{") => open.push(token),
                ("(", ")") | ("[", "]") | ("{", "}") => _ = open.pop(),
                (_, ")" | "]" | "}") => return Err(unclosed()),
                _ => {}
            }
            if open.len() > MAX_NESTING {
                return Err(Mistake::too_deep(token.start));
            }
            tokens.push(token);
        }
        Ok(tokens)
    }
}

fn selector_of(pattern: &[Token]) -> Option<String> {
    let (last, before) = pattern.split_last()?;
    let is_keyword_part =
        |part: &[Token]| matches!(part, [a, b] if a.kind == Kind::Keyword && b.kind == Kind::Name);
    if last.kind != Kind::Name {
        None
    } else if before.is_empty() {
        Some(last.text.to_owned())
    } else if before.iter().all(|it| it.kind == Kind::Operator) {
        Some(before.iter().map(|it| it.text).collect())
    } else {
        let keywords = pattern.iter().step_by(2).map(|it| it.text);
        (pattern.chunks(2).all(is_keyword_part)).then(|| keywords.collect())
    }
}
