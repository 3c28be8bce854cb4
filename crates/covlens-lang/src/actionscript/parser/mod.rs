//! A recursive descent through ActionScript. This part moves from token to token.

mod definitions;
mod expressions;
mod statements;

use super::lexer::{self, Lexeme, Snippet, Unclosed};
use super::syntax::{Bytes, Fault, File, Find, Kind, Statement, Token, TokenKind};
use crate::MAX_NESTING;
use crate::unreadable::too_deep_reason;

type Parsed<T = ()> = Result<T, Fault>;

struct Parser<'s> {
    snippet: &'s Snippet<'s>,
    token: Lexeme,
    file: File,
    /// Those of the statement that is being read.
    finds: Vec<Find>,
    depth: usize,
    is_in_function: bool,
    /// How many names such as `CONFIG::debug` have been read.
    setting_count: usize,
}

/// A whole file, or one that is included in a class or a function.
pub fn file(snippet: &Snippet) -> Parsed<File> {
    Parser::read(snippet, |parser| parser.statements())
}

pub fn function_body(snippet: &Snippet) -> Parsed<File> {
    Parser::read(snippet, |parser| {
        parser.is_in_function = true;
        parser.statements()
    })
}

/// It has no statement if the compiler may work out its value.
pub fn binding(snippet: &Snippet) -> Parsed<File> {
    Parser::read(snippet, |parser| {
        if parser.token.kind == TokenKind::End {
            return Ok(Vec::new());
        }
        let statement = parser.test()?.map(|bytes| Statement {
            finds: std::mem::take(&mut parser.finds),
            ..Statement::new(bytes, Kind::Binding(None))
        });
        Ok(Vec::from_iter(statement))
    })
}

impl<'s> Parser<'s> {
    fn read(
        snippet: &'s Snippet,
        content: impl FnOnce(&mut Self) -> Parsed<Vec<Statement>>,
    ) -> Parsed<File> {
        let mut parser = Self {
            snippet,
            token: Lexeme {
                kind: TokenKind::End,
                place: 0..0,
                starts_line: false,
            },
            file: File::default(),
            finds: Vec::new(),
            depth: 0,
            is_in_function: false,
            setting_count: 0,
        };
        parser.read_token()?;
        parser.file.statements = content(&mut parser)?;
        match parser.token.kind {
            TokenKind::End => Ok(parser.file),
            _ => Err(parser.unexpected()),
        }
    }

    fn read_token(&mut self) -> Parsed {
        let (snippet, comments) = (self.snippet, &mut self.file.comments);
        let next = lexer::next(&snippet.text, self.token.place.end, |it| {
            comments.push(snippet.in_file(&it));
        });
        self.token = next.map_err(|it| self.unclosed(it))?;
        Ok(())
    }

    fn advance(&mut self) -> Parsed {
        if self.token.kind == TokenKind::End {
            return Err(self.unexpected());
        }
        self.file.tokens.push(Token {
            kind: self.token.kind,
            bytes: self.snippet.in_file(&self.token.place),
        });
        self.read_token()
    }

    /// The current token and those after it, without moving on.
    fn ahead(&self) -> impl Iterator<Item = Lexeme> + use<'s> {
        let text: &'s [u8] = &self.snippet.text;
        let mut token = Some(self.token.clone());
        let mut is_first = true;
        std::iter::from_fn(move || {
            if !std::mem::take(&mut is_first) {
                token = lexer::next(text, token.as_ref()?.place.end, drop).ok();
            }
            token.clone().filter(|it| it.kind != TokenKind::End)
        })
    }

    /// The spelling of the token so many places on. It is empty at the end.
    fn peek(&self, distance: usize) -> &'s [u8] {
        let token = self.ahead().nth(distance);
        token.map_or(b"", |it| self.spelling_of(&it))
    }

    fn is_word_next_on_line(&self) -> bool {
        let next = self.ahead().nth(1);
        next.is_some_and(|it| !it.starts_line && self.is_name(&it))
    }

    fn is_name(&self, token: &Lexeme) -> bool {
        token.kind == TokenKind::Word && !expressions::is_word_operator(self.spelling_of(token))
    }

    fn spelling_of(&self, token: &Lexeme) -> &'s [u8] {
        &self.snippet.text[token.place.clone()]
    }

    fn spelling(&self) -> &'s [u8] {
        self.spelling_of(&self.token)
    }

    fn is(&self, text: &str) -> bool {
        self.spelling() == text.as_bytes()
    }

    fn eat(&mut self, text: &str) -> Parsed<bool> {
        match self.is(text) {
            true => self.advance().map(|()| true),
            false => Ok(false),
        }
    }

    /// Also where the mark runs into the next, as in `Vector.<Vector.<*>>=`.
    fn eat_start(&mut self, mark: u8) -> Parsed<bool> {
        let is_there = self.spelling().first() == Some(&mark);
        if is_there {
            self.token.place.end = self.token.place.start + 1;
            self.advance()?;
        }
        Ok(is_there)
    }

    fn expect(&mut self, text: &str) -> Parsed {
        match self.eat(text)? {
            true => Ok(()),
            false => Err(self.unexpected()),
        }
    }

    fn word(&mut self) -> Parsed<String> {
        if self.token.kind != TokenKind::Word {
            return Err(self.unexpected());
        }
        let word = String::from_utf8_lossy(self.spelling()).into_owned();
        self.advance().map(|()| word)
    }

    /// Of the current token, in the file.
    fn start(&self) -> u32 {
        self.snippet.start_in_file(self.token.place.start)
    }

    /// Of the token before it.
    fn end(&self) -> u32 {
        self.file.tokens.last().map_or(0, |it| it.bytes.end)
    }

    fn since(&self, start: u32) -> Bytes {
        start..self.end().max(start)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(Fault::at(self.start() as usize, too_deep_reason()));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn unexpected(&self) -> Fault {
        let reason = match self.token.kind {
            TokenKind::End => "syntax error: it ends too soon".to_owned(),
            _ => {
                let spelling = String::from_utf8_lossy(self.spelling());
                format!(
                    "syntax error at `{:.30}`",
                    spelling.escape_debug().to_string()
                )
            }
        };
        Fault::at(self.start() as usize, reason)
    }

    fn unclosed(&self, (offset, thing): Unclosed) -> Fault {
        let offset = self.snippet.start_in_file(offset) as usize;
        Fault::at(offset, format!("syntax error: {thing} has no end"))
    }
}
