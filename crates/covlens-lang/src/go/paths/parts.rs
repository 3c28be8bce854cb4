//! Describes a function's statements in no language's terms.

use std::collections::HashSet;

use tree_sitter::Node;

use super::Site;
use super::constants::{assigned_by, has_items, test_of};
use crate::go::syntax;
use crate::go::walker::Walker;
use crate::paths::{Body, Case, Clause, Condition, Part, Shape, Test};

const HALTING_CALLS: [&str; 8] = [
    "os.Exit",
    "runtime.Goexit",
    "log.Fatal",
    "log.Fatalf",
    "log.Fatalln",
    "log.Panic",
    "log.Panicf",
    "log.Panicln",
];

struct Describer<'w, 'a> {
    walker: &'w Walker<'a>,
    goto_labels: HashSet<String>,
}

pub fn describe<'a>(walker: &Walker<'a>, body: Node<'a>) -> Body<Site<'a>> {
    let gotos = syntax::jumps(body, "goto_statement").into_iter();
    let describer = Describer {
        walker,
        goto_labels: gotos
            .flat_map(syntax::parts)
            .map(|it| walker.name(it))
            .collect(),
    };
    let brace = syntax::range(body).end - 1;
    Body {
        end_line: walker.lines.line(brace),
        ..describer.block(body)
    }
}

impl<'a> Describer<'_, 'a> {
    fn block(&self, block: Node<'a>) -> Body<Site<'a>> {
        self.body(block, syntax::range(block).end - 1)
    }

    fn body(&self, parent: Node<'a>, end: u32) -> Body<Site<'a>> {
        let last = syntax::statements(parent).pop();
        let last_offset = last.map_or(end, |it| syntax::range(it).end - 1);
        Body {
            parts: self.parts(syntax::statements(parent)),
            end: Site::At(end),
            end_line: self.walker.lines.line(last_offset),
        }
    }

    fn parts(&self, statements: impl IntoIterator<Item = Node<'a>>) -> Vec<Part<Site<'a>>> {
        let mut parts = Vec::new();
        for labelled in statements {
            let (statement, labels) = syntax::unlabelled(labelled);
            let labels = Vec::from_iter(labels.into_iter().map(|it| self.walker.name(it)));
            let targets = labels.iter().filter(|it| self.goto_labels.contains(*it));
            let line = self.walker.line(labelled);
            parts.extend(targets.map(|it| Part::at(line, Shape::Label(it.clone()))));
            parts.extend(statement.and_then(|it| self.part(it, labels)));
        }
        parts
    }

    fn part(&self, statement: Node<'a>, labels: Vec<String>) -> Option<Part<Site<'a>>> {
        let start = self.walker.lines.position(syntax::range(statement).start);
        let is_counted = match statement.kind() {
            "type_declaration" | "empty_statement" => return None,
            kind => !matches!(kind, "block" | "const_declaration"),
        };
        let part = Part {
            line: start.line,
            labels,
            is_ignored: is_counted && !self.walker.outline.has_statement_at(start),
            shape: self.shape(statement)?,
        };
        let header = syntax::token(statement, "for_clause").unwrap_or(statement);
        let initializer = header.child_by_field_name("initializer");
        Some(part.preceded_by(initializer.map(|it| self.simple(it))))
    }

    fn shape(&self, statement: Node<'a>) -> Option<Shape<Site<'a>>> {
        let before = Site::At(syntax::range(statement).start);
        let operand = syntax::parts(statement).into_iter().next();
        let label = || operand.map(|it| self.walker.name(it));
        Some(match statement.kind() {
            "block" => Shape::Block(self.parts(syntax::statements(statement))),
            "return_statement" if operand.is_none_or(syntax::always_completes) => {
                Shape::Return(before)
            }
            "return_statement" => Shape::Return(Site::Returning(statement)),
            "break_statement" => Shape::Break(label(), before),
            "continue_statement" => Shape::Continue(label(), before),
            "goto_statement" => Shape::Goto(label()?, before),
            "if_statement" => self.choice(statement)?,
            "for_statement" => self.repetition(statement)?,
            "expression_statement" => operand.and_then(|it| self.call(it)).unwrap_or(Shape::Plain),
            _ if syntax::has_clauses(statement) => self.switch(statement),
            _ => self.simple(statement),
        })
    }

    fn simple(&self, statement: Node) -> Shape<Site<'a>> {
        let values = assigned_by(self.walker.source, statement);
        values.map_or(Shape::Plain, |values| Shape::Assign {
            values,
            is_declaration: statement.kind() != "assignment_statement",
        })
    }

    /// `None` unless it is a call that does not return.
    fn call(&self, mut call: Node<'a>) -> Option<Shape<Site<'a>>> {
        while call.kind() == "parenthesized_expression" {
            call = syntax::parts(call).pop()?;
        }
        let callee = self.walker.name(call.child_by_field_name("function")?);
        if callee == "panic" {
            let argument = syntax::parts(call.child_by_field_name("arguments")?).pop()?;
            return Some(Shape::Throw(Site::Panicking(argument)));
        }
        HALTING_CALLS.contains(&&*callee).then_some(Shape::Halt)
    }

    fn choice(&self, statement: Node<'a>) -> Option<Shape<Site<'a>>> {
        let consequence = statement.child_by_field_name("consequence")?;
        Some(Shape::If {
            condition: Condition {
                test: test_of(
                    self.walker.source,
                    statement.child_by_field_name("condition")?,
                ),
                site: Site::Otherwise(consequence),
            },
            then: self.block(consequence),
            otherwise: self.parts(statement.child_by_field_name("alternative")),
        })
    }

    fn repetition(&self, statement: Node<'a>) -> Option<Shape<Site<'a>>> {
        let source = self.walker.source;
        let test = syntax::loop_test(statement).map(|test| match test.kind() {
            "range_clause" => {
                let iterable = test.child_by_field_name("right");
                Test::HasItems(iterable.and_then(|it| has_items(source, it)))
            }
            _ => test_of(source, test),
        });
        Some(Shape::Loop {
            condition: test.map(|test| Condition {
                test,
                site: Site::Shared(syntax::range(statement).end),
            }),
            body: self.block(statement.child_by_field_name("body")?),
            otherwise: Vec::new(),
        })
    }

    fn switch(&self, statement: Node<'a>) -> Shape<Site<'a>> {
        let mut cases: Vec<Case<Site>> = Vec::new();
        for clause in syntax::parts(statement) {
            let Some(colon) = syntax::token(clause, ":").filter(|_| syntax::is_clause(clause))
            else {
                continue;
            };
            let start = syntax::range(colon).end;
            let last = syntax::statements(clause).pop();
            cases.push(Case {
                clause: Clause {
                    line: self.walker.line(clause),
                    entry: match cases.last().is_some_and(|it| it.falls_through) {
                        true => Site::Shared(start),
                        false => Site::At(start),
                    },
                    body: self.body(clause, last.map_or(start, |it| syntax::range(it).end)),
                },
                falls_through: syntax::last_statement(clause)
                    .is_some_and(|it| it.kind() == "fallthrough_statement"),
            });
        }
        let may_not_match = statement.kind() != "select_statement"
            && syntax::token(statement, "default_case").is_none();
        Shape::Switch {
            cases,
            unmatched: may_not_match.then_some(Site::Shared(syntax::range(statement).end)),
            takes_break: true,
        }
    }
}
