//! Expressions. Precedence matters only for the operators that decide what is evaluated.

use super::{Parsed, Parser};
use crate::actionscript::lexer::{self, Unclosed};
use crate::actionscript::syntax::{Bytes, Find, Test, TokenKind};

const ASSIGNING: &str = "= += -= *= /= %= &= |= ^= <<= >>= >>>= &&= ||=";
const COMPUTING: &str = "+ - * / % & | ^ << >> >>> < > <= >= == != === !== is as instanceof";
const SHORT_CIRCUITS: &str = "&& || ??";
const PREFIXES: &str = "! ~ + - ++ -- delete typeof void new";
const RESERVED: &str = "as break case catch class const continue default do else extends finally for if \
    implements import in instanceof interface is package return switch throw try use var while with";

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// It has only literals and operators.
    Constant,
    /// A name, perhaps with dots.
    Name,
    ShortCircuit,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum In {
    IsOperator,
    /// As in the head of a `for`.
    Ends,
}

pub fn is_among(spelling: &[u8], words: &str) -> bool {
    words.split(' ').any(|it| it.as_bytes() == spelling)
}

pub fn is_word_operator(spelling: &[u8]) -> bool {
    matches!(spelling, b"is" | b"as" | b"in" | b"instanceof")
}

/// Whether a namespace is named like one of the compiler's constants.
pub fn is_of_settings(word: &[u8]) -> bool {
    let is_in_capitals = !word.iter().any(u8::is_ascii_lowercase) && word != b"AS3";
    is_in_capitals || word.eq_ignore_ascii_case(b"config")
}

impl Form {
    fn joined_with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant, Self::Constant) => Self::Constant,
            _ => Self::Other,
        }
    }
}

impl Parser<'_> {
    pub fn test(&mut self) -> Parsed<Test> {
        Ok(self.decided_by(|it| it.expression(In::IsOperator))?.1)
    }

    /// A call around a compiler's constant would keep code alive that may not load.
    fn decided_by(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Form>) -> Parsed<(Form, Test)> {
        let (start, settings) = (self.start(), self.setting_count);
        let form = read(self)?;
        let is_open = form != Form::Constant && settings == self.setting_count;
        Ok((form, is_open.then(|| self.since(start))))
    }

    pub fn expression(&mut self, word_in: In) -> Parsed<Form> {
        let mut form = self.assignment(word_in)?;
        while self.eat(",")? {
            form = form.joined_with(self.assignment(word_in)?);
        }
        Ok(form)
    }

    pub fn assignment(&mut self, word_in: In) -> Parsed<Form> {
        self.nested(|this| {
            let (form, test) = this.decided_by(|it| it.short_circuit(word_in))?;
            if this.eat("?")? {
                this.finds.push(Find::Choice(test));
                this.assignment(In::IsOperator)?;
                this.expect(":")?;
            } else if is_among(this.spelling(), ASSIGNING) {
                if this.is("&&=") || this.is("||=") {
                    this.finds.push(Find::Fork);
                }
                this.advance()?;
            } else {
                return Ok(form);
            }
            this.assignment(word_in).map(|_| Form::Other)
        })
    }

    fn short_circuit(&mut self, word_in: In) -> Parsed<Form> {
        let settings = self.setting_count;
        let mut operands: Vec<(Form, Bytes)> = Vec::new();
        loop {
            let start = self.start();
            let form = self.computation(word_in)?;
            let goes_on = is_among(self.spelling(), SHORT_CIRCUITS);
            if !goes_on && operands.is_empty() {
                return Ok(form);
            }
            operands.push((form, self.since(start)));
            if !goes_on {
                break;
            }
            self.finds.push(Find::Fork);
            self.advance()?;
        }
        if settings == self.setting_count {
            let innermost = operands.into_iter().filter(|it| it.0 != Form::ShortCircuit);
            self.finds.extend(innermost.map(|it| Find::Operand(it.1)));
        }
        Ok(Form::ShortCircuit)
    }

    fn computation(&mut self, word_in: In) -> Parsed<Form> {
        let mut form = self.unary()?;
        while is_among(self.spelling(), COMPUTING) || (self.is("in") && word_in == In::IsOperator) {
            self.advance()?;
            form = form.joined_with(self.unary()?);
        }
        Ok(form)
    }

    fn unary(&mut self) -> Parsed<Form> {
        let (mut has_prefix, mut is_new) = (false, false);
        while is_among(self.spelling(), PREFIXES) {
            (has_prefix, is_new) = (true, self.is("new"));
            self.advance()?;
        }
        // As in `new <int>[1, 2]`.
        if is_new && self.eat("<")? {
            self.rest_of_type_argument()?;
        }
        let mut form = self.primary()?;
        while let Some(suffix) = self.suffix()? {
            form = if form == suffix { form } else { Form::Other };
        }
        Ok(match has_prefix {
            true => form.joined_with(Form::Constant),
            false => form,
        })
    }

    /// `None` if there is none.
    fn suffix(&mut self) -> Parsed<Option<Form>> {
        match self.spelling() {
            b"." | b".." | b"?." | b"::" => {
                self.advance()?;
                return self.member().map(Some);
            }
            b".<" => {
                self.advance()?;
                self.rest_of_type_argument()?;
            }
            b"(" => self.list(")")?,
            b"[" if self.is_in_function || !self.token.starts_line || !self.is_metadata() => {
                self.list("]")?;
            }
            b"++" | b"--" if !self.token.starts_line => self.advance()?,
            _ => return Ok(None),
        }
        Ok(Some(Form::Other))
    }

    fn member(&mut self) -> Parsed<Form> {
        let is_attribute = self.eat("@")?;
        match self.spelling() {
            b"[" => self.list("]")?,
            b"(" => {
                // In a filter of XML, names are looked up in each node first.
                let count = self.finds.len();
                self.list(")")?;
                self.finds.truncate(count);
            }
            _ if self.eat_start(b'*')? => {}
            _ if is_attribute => _ = self.word()?,
            _ => return self.word().map(|_| Form::Name),
        }
        Ok(Form::Other)
    }

    fn primary(&mut self) -> Parsed<Form> {
        let spelling = self.spelling();
        let form = match (self.token.kind, spelling) {
            (TokenKind::Literal, _) | (_, b"true" | b"false" | b"null") => Form::Constant,
            (_, b"function") => {
                let function = self.function(self.start())?;
                self.finds.extend(function.map(Find::Function));
                return Ok(Form::Other);
            }
            (TokenKind::Word, _) if !is_among(spelling, RESERVED) => {
                let is_setting = is_of_settings(spelling) && self.peek(1) == b"::";
                self.setting_count += usize::from(is_setting);
                Form::Name
            }
            (_, b"(") => {
                self.advance()?;
                let form = self.expression(In::IsOperator)?;
                return self.expect(")").map(|()| form);
            }
            (_, b"[") => return self.list("]").map(|()| Form::Other),
            (_, b"{") => return self.object().map(|()| Form::Other),
            (_, b"@" | b"*") => return self.member(),
            (_, [b'/', ..]) => self.stretch_token(lexer::pattern_end)?,
            (_, [b'<', ..]) => self.stretch_token(lexer::xml_end)?,
            _ => return Err(self.unexpected()),
        };
        self.advance().map(|()| form)
    }

    fn stretch_token(&mut self, end: fn(&[u8], usize) -> Result<usize, Unclosed>) -> Parsed<Form> {
        let end = end(&self.snippet.text, self.token.place.start);
        self.token.place.end = end.map_err(|it| self.unclosed(it))?;
        self.token.kind = TokenKind::Literal;
        Ok(Form::Other)
    }

    /// From its opening mark on. An array may have holes.
    fn list(&mut self, closing: &str) -> Parsed {
        self.advance()?;
        while !self.eat(closing)? {
            if !self.eat(",")? {
                self.element(closing, |it| it.assignment(In::IsOperator))?;
            }
        }
        Ok(())
    }

    fn object(&mut self) -> Parsed {
        self.advance()?;
        while !self.eat("}")? {
            self.element("}", |this| {
                match this.is("(") {
                    true => this.list(")")?,
                    false => this.advance()?,
                }
                this.expect(":")?;
                this.assignment(In::IsOperator)
            })?;
        }
        Ok(())
    }

    /// With the comma after it.
    fn element(&mut self, closing: &str, read: impl FnOnce(&mut Self) -> Parsed<Form>) -> Parsed {
        let is_conditional = self.peek(1) == b"::"
            && (self.ahead().nth(3))
                .is_some_and(|it| it.kind == TokenKind::Literal || self.is_name(&it));
        if is_conditional {
            (0..3).try_for_each(|_| self.advance())?;
        }
        read(self)?;
        match self.is(closing) {
            true => Ok(()),
            false => self.expect(","),
        }
    }

    pub fn type_name(&mut self) -> Parsed {
        if self.eat_start(b'*')? {
            return Ok(());
        }
        self.word()?;
        while self.eat(".")? || self.eat("::")? {
            self.word()?;
        }
        match self.eat(".<")? {
            true => self.rest_of_type_argument(),
            false => Ok(()),
        }
    }

    fn rest_of_type_argument(&mut self) -> Parsed {
        self.nested(Self::type_name)?;
        match self.eat_start(b'>')? {
            true => Ok(()),
            false => Err(self.unexpected()),
        }
    }
}
