//! What stands between the brackets of a method: pragmas, temporaries and statements.

use std::ops::Range;

use super::lexer::{Kind, Mistake, Token};

/// With a block after one of these, a message decides whether or how often that runs.
const DECIDING: &str = "ifTrue: ifFalse: and: or: ifNil: ifNotNil: ifEmpty: ifNotEmpty: ifAbsent: \
                        ifAbsentPut: ifPresent: ifFound: ifNone: whileTrue: whileFalse: \
                        timesRepeat: do: reverseDo: keysDo: valuesDo: keysAndValuesDo: \
                        withIndexDo: doWithIndex: collect: flatCollect: select: reject: detect: \
                        into: count: anySatisfy: allSatisfy: noneSatisfy:";
const LOOPS_OF_BLOCKS: [&str; 3] = ["whileTrue", "whileFalse", "repeat"];

pub struct Body<'a> {
    /// With the method's own brackets. The fields below hold indexes of these.
    pub tokens: Vec<Token<'a>>,
    pub pragmas: Vec<Range<usize>>,
    /// Past the pragmas and temporaries. In a method without statements, its closing bracket.
    pub first_statement: usize,
    /// Those of its blocks too, without their periods.
    pub statements: Vec<Range<usize>>,
    pub forks: usize,
}

/// What is being read between a pair of brackets.
struct Level {
    statement_start: usize,
    /// `ifTrue:ifFalse:` is one message, and one fork.
    has_message_forked: bool,
}

impl<'a> Body<'a> {
    /// The brackets among `tokens` are balanced.
    pub fn of(tokens: Vec<Token<'a>>) -> Result<Self, Mistake> {
        let mut body = Self {
            tokens,
            pragmas: Vec::new(),
            first_statement: 1,
            statements: Vec::new(),
            forks: 0,
        };
        body.read_declarations()?;
        body.read_statements();
        Ok(body)
    }

    pub fn code(&self) -> &[Token<'a>] {
        &self.tokens[self.first_statement..self.tokens.len() - 1]
    }

    /// Pharo takes pragmas both before and after the temporaries.
    fn read_declarations(&mut self) -> Result<(), Mistake> {
        while let [opening, rest @ ..] = self.code() {
            let (closing, what) = match opening.text {
                "<" => (">", "a pragma is"),
                "|" => ("|", "temporaries are"),
                _ => break,
            };
            let mut inside = rest.iter().take_while(|it| !matches!(it.text, "[" | "]"));
            let length = inside.position(|it| it.text == closing);
            let length =
                length.ok_or_else(|| Mistake::at(opening.start, format!("{what} never closed")))?;
            let start = self.first_statement;
            self.first_statement += length + 2;
            if closing == ">" {
                self.pragmas.push(start..self.first_statement);
            }
        }
        Ok(())
    }

    fn read_statements(&mut self) {
        let starting_at = |statement_start| Level {
            statement_start,
            has_message_forked: false,
        };
        let mut levels = vec![starting_at(self.first_statement)];
        for index in self.first_statement..self.tokens.len() {
            let Some(level) = levels.last_mut() else {
                break;
            };
            let text = self.tokens[index].text;
            if matches!(text, "." | "]") && level.statement_start < index {
                self.statements.push(level.statement_start..index);
            }
            match text {
                "(" | "[" | "{" => levels.push(starting_at(index + 1)),
                ")" | "]" | "}" => _ = levels.pop(),
                "." => *level = starting_at(index + 1),
                ";" => level.has_message_forked = false,
                _ if !level.has_message_forked && self.decides(index) => {
                    level.has_message_forked = true;
                    self.forks += 1;
                }
                _ => {}
            }
        }
    }

    fn decides(&self, index: usize) -> bool {
        match self.tokens.get(index - 1..index + 2) {
            Some([_, token, after]) if token.kind == Kind::Keyword => {
                after.text == "[" && DECIDING.split(' ').any(|it| it == token.text)
            }
            Some([before, token, _]) => before.text == "]" && LOOPS_OF_BLOCKS.contains(&token.text),
            _ => false,
        }
    }
}
