//! Cuts Smalltalk into tokens, and the STON of Tonel's definitions too.

use std::ops::Range;

use crate::MAX_NESTING;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// With its colon.
    Keyword,
    /// A literal array is one, with all that it holds.
    Literal,
    Operator,
    /// Brackets, `^`, `:=`, `:`, `.` and `;`.
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: u32,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    pub fn bytes(&self) -> Range<u32> {
        self.start..self.end()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Smalltalk,
    /// Its strings have backslash escapes.
    Ston,
}

pub struct Mistake {
    pub offset: u32,
    pub reason: String,
}

impl Mistake {
    pub fn at(offset: u32, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { offset, reason }
    }

    pub fn too_deep(offset: u32) -> Self {
        Self::at(offset, format!("nested deeper than {MAX_NESTING}"))
    }
}

pub struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    /// Those passed so far, each with its offset.
    pub comments: Vec<(u32, &'a str)>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text.strip_prefix('\u{feff}').unwrap_or(text),
            comments: Vec::new(),
        }
    }

    pub fn offset(&self) -> u32 {
        (self.text.len() - self.rest.len()) as u32
    }

    /// Takes `prefix` if that comes next, even where it is only a part of a token.
    pub fn take(&mut self, prefix: &str) -> Result<bool, Mistake> {
        self.pass_layout()?;
        Ok(self.pass(prefix))
    }

    /// `None` at the end of the text.
    pub fn token(&mut self, notation: Notation) -> Result<Option<Token<'a>>, Mistake> {
        self.pass_layout()?;
        let start = self.offset();
        let kind = match self.rest.chars().next() {
            None => return Ok(None),
            Some('#') => self.symbol_or_array(notation)?,
            Some(first) => self.plain_token(first, notation)?,
        };
        let text = &self.text[start as usize..self.offset() as usize];
        Ok(Some(Token { kind, text, start }))
    }

    fn pass(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn pass_while(&mut self, belongs: impl Fn(char) -> bool) {
        self.rest = self.rest.trim_start_matches(belongs);
    }

    fn pass_character(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    fn pass_layout(&mut self) -> Result<(), Mistake> {
        loop {
            self.pass_while(|it| it.is_whitespace() || it.is_control());
            let start = self.offset();
            if !self.pass("\"") {
                return Ok(());
            }
            let Some((comment, rest)) = self.rest.split_once('"') else {
                return Err(Mistake::at(start, "a comment is never closed"));
            };
            self.comments.push((start, comment));
            self.rest = rest;
        }
    }

    fn plain_token(&mut self, first: char, notation: Notation) -> Result<Kind, Mistake> {
        if first == '\'' {
            return self.string(notation);
        }
        if self.pass(":=") {
            return Ok(Kind::Mark);
        }
        self.pass_character();
        Ok(match first {
            '$' => {
                // Git may have turned a literal line end into two characters.
                if !self.pass("\r\n") {
                    self.pass_character();
                }
                Kind::Literal
            }
            '0'..='9' => self.rest_of_number(),
            '(' | ')' | '[' | ']' | '{' | '}' | '^' | ':' | '.' | ';' => Kind::Mark,
            _ if is_in_name(first) => self.rest_of_name(),
            // These close temporaries and pragmas, whatever follows.
            '|' => Kind::Operator,
            '>' if self.rest.starts_with('<') => Kind::Operator,
            _ => {
                self.pass_while(|it| is_in_operator(it) && it != '|');
                Kind::Operator
            }
        })
    }

    fn rest_of_name(&mut self) -> Kind {
        self.pass_while(is_in_name);
        match !self.rest.starts_with(":=") && self.pass(":") {
            true => Kind::Keyword,
            false => Kind::Name,
        }
    }

    fn rest_of_number(&mut self) -> Kind {
        self.pass_while(is_in_name);
        if let [b'.', b'0'..=b'9', ..] = self.rest.as_bytes() {
            self.pass(".");
            self.pass_while(is_in_name);
        }
        Kind::Literal
    }

    fn string(&mut self, notation: Notation) -> Result<Kind, Mistake> {
        let start = self.offset();
        self.pass("'");
        loop {
            match self.pass_character() {
                None => return Err(Mistake::at(start, "a string is never closed")),
                Some('\\') if notation == Notation::Ston => _ = self.pass_character(),
                Some('\'') if !self.pass("'") => return Ok(Kind::Literal),
                Some(_) => {}
            }
        }
    }

    fn symbol_or_array(&mut self, notation: Notation) -> Result<Kind, Mistake> {
        self.pass_while(|it| it == '#');
        match self.rest.chars().next() {
            Some('\'') => return self.string(notation),
            Some('(') => self.array('(', ')')?,
            Some('[') => self.array('[', ']')?,
            Some(first) if is_in_name(first) => self.pass_while(|it| is_in_name(it) || it == ':'),
            _ => self.pass_while(is_in_operator),
        }
        Ok(Kind::Literal)
    }

    /// Other brackets in it are symbols, and need no partner.
    fn array(&mut self, opening: char, closing: char) -> Result<(), Mistake> {
        let start = self.offset();
        let mut depth = 0;
        loop {
            self.pass_layout()?;
            let Some(first) = self.rest.chars().next() else {
                return Err(Mistake::at(start, "a literal array is never closed"));
            };
            self.plain_token(first, Notation::Smalltalk)?;
            depth += usize::from(first == opening);
            depth -= usize::from(first == closing);
            match depth {
                0 => return Ok(()),
                1..=MAX_NESTING => {}
                _ => return Err(Mistake::too_deep(start)),
            }
        }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_in_operator(character: char) -> bool {
    match character.is_ascii() {
        true => "+-*/\\<>=~@%|&?,!".contains(character),
        false => !character.is_alphanumeric() && !character.is_whitespace(),
    }
}
