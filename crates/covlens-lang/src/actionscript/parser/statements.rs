//! Statements, with the semicolons that may be left out.

use super::definitions::ATTRIBUTES;
use super::expressions::{Form, In, is_among};
use super::{Parsed, Parser};
use crate::actionscript::syntax::{Block, Case, Find, Kind, Loop, Statement, Test, TokenKind};

impl Parser<'_> {
    pub fn statements(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.ends_block() {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn ends_block(&self) -> bool {
        match self.spelling() {
            b"" | b"}" | b"case" => true,
            b"default" => self.peek(1) != b"xml",
            _ => false,
        }
    }

    pub fn block(&mut self) -> Parsed<Block> {
        self.expect("{")?;
        let block = self.rest_of_block()?;
        self.expect("}").map(|()| block)
    }

    fn rest_of_block(&mut self) -> Parsed<Block> {
        let start = self.end();
        let statements = self.statements()?;
        Ok(Block {
            bytes: start..self.start(),
            statements,
        })
    }

    fn body(&mut self) -> Parsed<Box<Statement>> {
        self.statement().map(Box::new)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.nested(|this| {
            let outer_finds = std::mem::take(&mut this.finds);
            let mut statement = Statement::new(this.start()..0, Kind::Directive);
            while this.token.kind == TokenKind::Word && this.peek(1) == b":" {
                statement.labels.push(this.word()?);
                this.advance()?;
            }
            let prefix = this.prefix(&mut statement)?;
            statement.kind = match this.definition(prefix, statement.bytes.start)? {
                Some(kind) => kind,
                None => this.action()?,
            };
            statement.bytes = this.since(statement.bytes.start);
            let head_end = start_of_body(&statement.kind).unwrap_or(statement.bytes.end);
            statement.head = statement.head.start.min(head_end)..head_end;
            statement.finds = std::mem::replace(&mut this.finds, outer_finds);
            Ok(statement)
        })
    }

    fn action(&mut self) -> Parsed<Kind> {
        let keyword = self.spelling();
        let read: fn(&mut Self) -> Parsed<Kind> = match keyword {
            b"{" => return self.block().map(Kind::Block),
            b";" => |_| Ok(Kind::Directive),
            b"if" => Self::if_statement,
            b"for" => Self::for_statement,
            b"while" => |it| {
                Ok(Kind::Loop(
                    Loop::While(it.test_in_parentheses()?),
                    it.body()?,
                ))
            },
            b"do" => Self::do_statement,
            b"switch" => Self::switch,
            b"try" => Self::try_statement,
            b"with" => |it| {
                it.test_in_parentheses()
                    .and_then(|_| it.body().map(Kind::With))
            },
            b"break" => |it| it.label().map(Kind::Break),
            b"continue" => |it| it.label().map(|_| Kind::Plain),
            b"goto" if self.is_word_next_on_line() => |it| it.label().map(|_| Kind::Plain),
            b"return" | b"throw" => Self::result,
            b"default" => Self::default_namespace,
            _ => return self.expression_statement(),
        };
        self.advance()?;
        read(self)
    }

    fn expression_statement(&mut self) -> Parsed<Kind> {
        let (first, tokens_before) = (self.spelling(), self.file.tokens.len());
        let form = self.expression(In::IsOperator)?;
        // A stray attribute would be taken for that of the probe after it.
        let is_one_word = self.file.tokens.len() == tokens_before + 1;
        if is_one_word && is_among(first, ATTRIBUTES) && !self.is(";") && !self.ends_block() {
            return Err(self.unexpected());
        }
        self.end_statement()?;
        Ok(match form {
            Form::Name if !self.is_in_function => Kind::Mention,
            _ => Kind::Plain,
        })
    }

    fn is_at_end_of_statement(&self) -> bool {
        self.token.starts_line || matches!(self.spelling(), b";" | b"}" | b"")
    }

    /// The body of an `if` or a `do` needs no semicolon either.
    pub fn end_statement(&mut self) -> Parsed {
        let may_end = self.is_at_end_of_statement() || self.is("else") || self.is("while");
        match self.eat(";")? || may_end {
            true => Ok(()),
            false => Err(self.unexpected()),
        }
    }

    fn label(&mut self) -> Parsed<Option<String>> {
        let has_label = !self.is_at_end_of_statement() && !self.is("else");
        let label = has_label.then(|| self.word()).transpose()?;
        self.end_statement().map(|()| label)
    }

    fn result(&mut self) -> Parsed<Kind> {
        if !self.is_at_end_of_statement() && !self.is("else") {
            self.expression(In::IsOperator)?;
        }
        self.end_statement().map(|()| Kind::Plain)
    }

    fn default_namespace(&mut self) -> Parsed<Kind> {
        (["xml", "namespace", "="].iter()).try_for_each(|it| self.expect(it))?;
        self.expression(In::IsOperator)?;
        self.end_statement().map(|()| Kind::Plain)
    }

    fn test_in_parentheses(&mut self) -> Parsed<Test> {
        self.expect("(")?;
        let test = self.test()?;
        self.expect(")").map(|()| test)
    }

    fn if_statement(&mut self) -> Parsed<Kind> {
        let (test, then) = (self.test_in_parentheses()?, self.body()?);
        let otherwise = self.eat("else")?.then(|| self.body()).transpose()?;
        Ok(Kind::If(test, then, otherwise))
    }

    fn do_statement(&mut self) -> Parsed<Kind> {
        let body = self.body()?;
        self.expect("while")?;
        let test = self.test_in_parentheses()?;
        self.eat(";")?;
        Ok(Kind::Loop(Loop::DoWhile(test), body))
    }

    fn for_statement(&mut self) -> Parsed<Kind> {
        self.eat("each")?;
        self.expect("(")?;
        match self.spelling() {
            b";" => {}
            b"var" | b"const" => _ = self.variables(In::Ends)?,
            _ => _ = self.expression(In::Ends)?,
        }
        let head = if self.eat("in")? {
            let start = self.start();
            self.expression(In::IsOperator)?;
            Loop::Over(self.since(start))
        } else {
            self.expect(";")?;
            let test = if self.is(";") { None } else { self.test()? };
            self.expect(";")?;
            if !self.is(")") {
                self.expression(In::IsOperator)?;
            }
            Loop::While(test)
        };
        self.expect(")")?;
        Ok(Kind::Loop(head, self.body()?))
    }

    fn switch(&mut self) -> Parsed<Kind> {
        let start = self.start();
        self.test_in_parentheses()?;
        let (subject, mut cases) = (self.since(start), Vec::new());
        self.expect("{")?;
        while !self.eat("}")? {
            let (start, is_default) = (self.start(), self.eat("default")?);
            if !is_default {
                self.expect("case")?;
                self.expression(In::IsOperator)?;
            }
            self.expect(":")?;
            cases.push(Case {
                start,
                is_default,
                body: self.rest_of_block()?,
            });
        }
        Ok(Kind::Switch(subject, cases))
    }

    fn try_statement(&mut self) -> Parsed<Kind> {
        let mut blocks = vec![self.block()?];
        while self.eat("catch")? {
            self.parameters()?;
            self.finds.push(Find::Fork);
            blocks.push(self.block()?);
        }
        if self.eat("finally")? {
            blocks.push(self.block()?);
        }
        Ok(Kind::Try(blocks))
    }
}

fn start_of_body(kind: &Kind) -> Option<u32> {
    Some(match kind {
        Kind::Block(body) | Kind::Package(_, body) => body.bytes.start,
        Kind::Class(it) => it.body.bytes.start,
        Kind::Function(it) => it.body.bytes.start,
        Kind::If(Some(head), ..) | Kind::Loop(Loop::Over(head), _) | Kind::Switch(head, _) => {
            head.end
        }
        Kind::If(_, body, _) | Kind::Loop(_, body) | Kind::With(body) => body.bytes.start,
        Kind::Try(blocks) => blocks.first()?.bytes.start,
        _ => return None,
    })
}
