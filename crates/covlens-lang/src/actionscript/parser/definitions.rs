//! Definitions and directives, and the metadata and attributes before them.

use super::expressions::{In, is_among, is_of_settings};
use super::{Parsed, Parser};
use crate::actionscript::syntax::{
    Class, Find, Function, Kind, Metadata, Prefix, Statement, TokenKind, Variable, Variables,
};

pub const ATTRIBUTES: &str =
    "public private protected internal static override final dynamic native virtual abstract";
const DEFINING: &str = "var const function class interface namespace";
const KEYWORDS_BEFORE_DEFINITIONS: &str = "use return new throw typeof void delete do else";
/// The look at longer metadata is given up, and it is read as an array.
const LONGEST_METADATA: usize = 200;

impl Parser<'_> {
    /// Notes in `statement` where its head starts, and whether it is conditional.
    pub fn prefix(&mut self, statement: &mut Statement) -> Parsed<Prefix> {
        let mut prefix = Prefix::default();
        loop {
            if self.is_metadata() {
                prefix.metadata.push(self.metadata()?);
            } else if self.is_condition() {
                statement.is_conditional = true;
                (0..3).try_for_each(|_| self.advance())?;
            } else {
                if prefix.attributes.is_empty() && statement.labels.is_empty() {
                    statement.head.start = self.start();
                }
                if !self.is_attribute() {
                    return Ok(prefix);
                }
                prefix.attributes.push(self.word()?);
            }
        }
    }

    /// An array that starts a statement is followed by an operator.
    pub fn is_metadata(&self) -> bool {
        if !self.is("[") {
            return false;
        }
        let mut ahead = self.ahead().skip(1).take(LONGEST_METADATA);
        let has_name = ahead.next().is_some_and(|it| it.kind == TokenKind::Word);
        let is_tag = has_name && matches!(self.peek(2), b"]" | b"(");
        let is_closed = is_tag && ahead.any(|it| self.spelling_of(&it) == b"]");
        is_closed
            && ahead.next().is_none_or(|it| {
                self.is_name(&it) || matches!(self.spelling_of(&it), b"[" | b";" | b"}" | b"{")
            })
            && (!self.is_in_function || self.peek(1)[0].is_ascii_uppercase())
    }

    fn metadata(&mut self) -> Parsed<Metadata> {
        self.advance()?;
        let name = self.word()?;
        let has_arguments = self.is("(") && self.peek(1) != b")";
        while !self.eat("]")? {
            self.advance()?;
        }
        self.eat(";")?;
        Ok(Metadata {
            name,
            has_arguments,
        })
    }

    fn is_condition(&self) -> bool {
        if self.token.kind != TokenKind::Word || self.peek(1) != b"::" {
            return false;
        }
        self.ahead().nth(3).is_some_and(|next| {
            let spelling = self.spelling_of(&next);
            let starts_definition = is_among(spelling, DEFINING) || is_among(spelling, ATTRIBUTES);
            let starts_other = self.is_name(&next) || spelling == b"[";
            spelling == b"{"
                || (starts_definition && (!self.is_in_function || !next.starts_line))
                || (starts_other && is_of_settings(self.spelling()))
        })
    }

    /// A namespace is one too.
    fn is_attribute(&self) -> bool {
        if self.token.kind != TokenKind::Word {
            return false;
        }
        let word = self.spelling();
        self.ahead().nth(1).is_some_and(|next| {
            let spelling = self.spelling_of(&next);
            match is_among(word, ATTRIBUTES) {
                true => self.is_name(&next),
                false => {
                    !next.starts_line
                        && (is_among(spelling, DEFINING) || is_among(spelling, ATTRIBUTES))
                        && !is_among(word, DEFINING)
                        && !is_among(word, KEYWORDS_BEFORE_DEFINITIONS)
                }
            }
        })
    }

    /// `None` if a statement is next. `start` is that of the prefix.
    pub fn definition(&mut self, prefix: Prefix, start: u32) -> Parsed<Option<Kind>> {
        let kind = match self.spelling() {
            b"var" | b"const" => {
                let variables = self.variables(In::IsOperator)?;
                self.end_statement()?;
                Kind::Variables(Variables {
                    prefix,
                    ..variables
                })
            }
            b"function" if self.peek(1) != b"(" => {
                let function = self.function(start)?;
                function.map_or(Kind::Directive, Kind::Function)
            }
            b"class" | b"interface" => self.class(&prefix)?,
            b"package" => {
                self.advance()?;
                let name = self.words_before_block()?.concat();
                Kind::Package(name, self.block()?)
            }
            b"import" => self.import()?,
            b"use" => self.directive(2)?,
            b"namespace" if self.is_word_next_on_line() => self.directive(1)?,
            b"include" if matches!(self.peek(1), [b'"' | b'\'', ..]) => {
                (0..2).try_for_each(|_| self.advance())?;
                self.eat(";").map(|_| Kind::Directive)?
            }
            b"{" => return Ok(None),
            _ if !prefix.attributes.is_empty() => return Err(self.unexpected()),
            // Metadata may stand last in a block or in an included file.
            _ if !prefix.metadata.is_empty() => Kind::Directive,
            _ => return Ok(None),
        };
        Ok(Some(kind))
    }

    fn directive(&mut self, keyword_count: usize) -> Parsed<Kind> {
        (0..keyword_count).try_for_each(|_| self.advance())?;
        self.expression(In::IsOperator)?;
        self.end_statement().map(|()| Kind::Directive)
    }

    fn import(&mut self) -> Parsed<Kind> {
        self.advance()?;
        self.word()?;
        while (self.eat(".")? || self.eat("=")?) && !self.eat("*")? {
            self.word()?;
        }
        self.end_statement().map(|()| Kind::Import)
    }

    fn words_before_block(&mut self) -> Parsed<Vec<String>> {
        let mut words = Vec::new();
        while !self.is("{") {
            if self.token.kind != TokenKind::Word && !is_among(self.spelling(), ". , :: .< > *") {
                return Err(self.unexpected());
            }
            words.push(String::from_utf8_lossy(self.spelling()).into_owned());
            self.advance()?;
        }
        Ok(words)
    }

    fn class(&mut self, prefix: &Prefix) -> Parsed<Kind> {
        self.advance()?;
        let name = self.word()?;
        self.words_before_block()?;
        Ok(Kind::Class(Class {
            name,
            is_bindable: prefix.asks_for_accessors(),
            body: self.block()?,
        }))
    }

    pub fn variables(&mut self, word_in: In) -> Parsed<Variables> {
        let mut variables = Variables {
            prefix: Prefix::default(),
            is_constant: self.is("const"),
            keyword_offset: self.start(),
            declared: Vec::new(),
        };
        while variables.declared.is_empty() || self.is(",") {
            self.advance()?;
            let variable = self.variable(word_in)?;
            self.finds.push(Find::Declaration(
                variable.name.clone() + &variable.annotation,
            ));
            variables.declared.push(variable);
        }
        Ok(variables)
    }

    fn variable(&mut self, word_in: In) -> Parsed<Variable> {
        let (start, name) = (self.start(), self.word()?);
        let (name_bytes, type_start) = (self.since(start), self.token.place.start);
        let ahead = self.ahead();
        if self.eat(":")? {
            self.type_name()?;
        }
        // Without white space and comments, and with a mark cut off that it ran into.
        let end = self.token.place.start;
        let pieces = ahead.take_while(|it| (type_start..end).contains(&it.place.start));
        let pieces = pieces.map(|it| &self.snippet.text[it.place.start..it.place.end.min(end)]);
        let annotation = String::from_utf8_lossy(&Vec::from_iter(pieces).concat()).into_owned();
        let has_value = self.eat("=")?;
        if has_value {
            self.assignment(word_in)?;
        }
        Ok(Variable {
            name,
            name_bytes,
            annotation,
            has_value,
        })
    }

    /// Default values have to stay constant.
    pub fn parameters(&mut self) -> Parsed {
        let find_count = self.finds.len();
        self.expect("(")?;
        while !self.eat(")")? {
            self.eat("...")?;
            self.eat("const")?;
            self.variable(In::IsOperator)?;
            if !self.is(")") {
                self.expect(",")?;
            }
        }
        self.finds.truncate(find_count);
        Ok(())
    }

    /// `None` if it has no body.
    pub fn function(&mut self, start: u32) -> Parsed<Option<Function>> {
        self.advance()?;
        let name_offset = self.start();
        let mut name = (!self.is("(")).then(|| self.word()).transpose()?;
        if let Some(access @ ("get" | "set")) = name.as_deref().filter(|_| !self.is("(")) {
            name = Some(format!("{}/{access}", self.word()?));
        }
        self.parameters()?;
        if self.eat(":")? {
            self.type_name()?;
        }
        if !self.is("{") {
            return self.end_statement().map(|()| None);
        }
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        // What its body mentions is no part of the expression around it.
        let (setting_count, body) = (self.setting_count, self.block());
        (self.is_in_function, self.setting_count) = (was_in_function, setting_count);
        Ok(Some(Function {
            name,
            name_offset,
            body: body?,
            bytes: self.since(start),
        }))
    }
}
