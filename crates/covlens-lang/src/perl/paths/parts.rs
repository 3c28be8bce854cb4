//! Describes a sub's statements in no language's terms.

use tree_sitter::Node;

use super::Site;
use crate::nodes::{descend, range};
use crate::paths::{Body, Condition, Constant, Part, Shape, Test};
use crate::perl::branches::next_clause;
use crate::perl::forms::{Form, Guard, Jump, Loop, LoopTest};
use crate::perl::parsing::File;
use crate::perl::syntax::{self, field};
use crate::perl::walker::Walker;

/// The error says why the paths cannot be measured.
type Described<T> = Result<T, &'static str>;

const IRREGULAR: &str = "it has a `redo`, a `goto`, or a `next` or `last` that leaves it";
const BURIED: &str = "it has a `next`, `last`, `redo` or `goto` within an expression";
const UNTOUCHABLE: &str = "one of its conditions must stay as it is";

struct Describer<'w, 'a> {
    walker: &'w Walker<'a>,
    file: &'a File<'a>,
    /// The loops and bare blocks around the place at hand.
    targets: Vec<Target<'a>>,
}

struct Target<'a> {
    name: String,
    labels: Vec<Node<'a>>,
    is_loop: bool,
}

pub fn describe<'a>(walker: &Walker<'a>, body: Node<'a>) -> Described<Body<Site>> {
    if walker.scope.is_lvalue {
        return Err("it is an lvalue sub");
    }
    let mut describer = Describer {
        walker,
        file: walker.file,
        targets: Vec::new(),
    };
    Ok(Body {
        end_line: walker.file.lines.line(range(body).end - 1),
        ..describer.body(body)?
    })
}

/// The two sides of `test or jump`, or of the same with `and`, `||`, `&&` or `//`.
pub fn shortcut<'t>(file: &File, expression: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    let (test, jump) = syntax::operands(expression)?;
    let is_shortcut = syntax::is_short_circuit(expression)
        && file.jump(jump).is_some_and(|it| it != Jump::Exit)
        && !file.must_stay_constant(test, jump);
    is_shortcut.then_some((test, jump))
}

impl<'a> Describer<'_, 'a> {
    /// Of a block, or of the expression before a modifier.
    fn body(&mut self, body: Node<'a>) -> Described<Body<Site>> {
        let (parts, last) = match body.kind() {
            "block" => (self.parts(body)?, syntax::statements(body).pop()),
            _ => {
                let shape = self.simple(body)?;
                (vec![Part::at(self.file.line(body), shape)], None)
            }
        };
        Ok(Body {
            parts,
            end: Site::End(body.id()),
            end_line: (self.file.lines).line(syntax::range(last.unwrap_or(body)).end - 1),
        })
    }

    fn parts(&mut self, block: Node<'a>) -> Described<Vec<Part<Site>>> {
        let mut parts = Vec::new();
        for labelled in syntax::statements(block) {
            if let (Some(statement), labels) = syntax::unlabelled(labelled)
                && self.file.form(statement).runs_in_place()
            {
                parts.push(self.part(statement, labels)?);
            }
        }
        Ok(parts)
    }

    fn part(&mut self, statement: Node<'a>, labels: Vec<Node<'a>>) -> Described<Part<Site>> {
        let name = statement.id().to_string();
        let is_ignored = self.walker.is_left_out(statement);
        let target = |is_loop| Target {
            name: name.clone(),
            labels,
            is_loop,
        };
        let shape = match self.file.form(statement) {
            _ if is_ignored => self.opaque(statement)?,
            Form::Block(block) => Shape::Block(self.within(target(false), |it| it.parts(block))?),
            Form::If if self.walker.hides_last_way(statement) => return Err(UNTOUCHABLE),
            Form::If => self.choice(statement)?,
            Form::Guarded(guard) => self.guarded(statement, guard)?,
            Form::Loop(it) if it.takes_jumps() => {
                self.within(target(true), |describer| describer.repetition(it))?
            }
            Form::Loop(it) => self.repetition(it)?,
            Form::Simple(expression) => self.statement(expression)?,
            _ => self.opaque(statement)?,
        };
        Ok(Part {
            line: self.file.line(statement),
            labels: vec![name],
            is_ignored,
            shape,
        })
    }

    fn within<T>(&mut self, target: Target<'a>, describe: impl FnOnce(&mut Self) -> T) -> T {
        self.targets.push(target);
        let described = describe(self);
        self.targets.pop();
        described
    }

    fn statement(&mut self, expression: Node<'a>) -> Described<Shape<Site>> {
        if let Some((test, jump)) = shortcut(self.file, expression) {
            self.opaque(test)?;
            return self.conditional(expression, Test::Unknown, jump);
        }
        match self.file.jump(expression) {
            Some(jump) => self.jump(expression, jump),
            None => self.simple(expression),
        }
    }

    fn jump(&self, expression: Node, jump: Jump) -> Described<Shape<Site>> {
        let site = Site::Jump(expression.id());
        Ok(match jump {
            Jump::Return => Shape::Return(site),
            Jump::Throw => Shape::Throw(site),
            Jump::Exit => Shape::Halt,
            Jump::Irregular => return Err(IRREGULAR),
            Jump::Last(label) | Jump::Next(label) => {
                let is_named = |target: &&Target| {
                    let mut labels = target.labels.iter().map(|&it| self.file.bytes(it));
                    label.is_none_or(|label| labels.any(|it| it == self.file.bytes(label)))
                };
                let target = self.targets.iter().rfind(is_named).ok_or(IRREGULAR)?;
                match jump {
                    Jump::Next(_) if target.is_loop => {
                        Shape::Continue(Some(target.name.clone()), site)
                    }
                    _ => Shape::Break(Some(target.name.clone()), site),
                }
            }
        })
    }

    fn simple(&self, expression: Node) -> Described<Shape<Site>> {
        let is_declaration = |it: Node| it.kind() == "variable_declaration";
        // Any other variable may be an alias, or be tied.
        if syntax::operator(expression) == "="
            && let Some((left, right)) = syntax::operands(expression)
            && is_declaration(left)
            && syntax::first_token(left) == "my"
            && let Some(variable) = field(left, "variable").filter(|it| it.kind() == "scalar")
            && let Some(value) = self.test(right).constant()
        {
            return Ok(Shape::Assign {
                values: vec![(self.file.text(variable).to_owned(), value)],
                is_declaration: true,
            });
        }
        self.opaque(expression)
    }

    /// For code whose own decisions are no part of a path. It must not jump to one that is.
    fn opaque(&self, top: Node) -> Described<Shape<Site>> {
        let mut inner_loops: Vec<usize> = Vec::new();
        let mut escapes = false;
        descend(top, |node, depth| {
            inner_loops.retain(|&it| it < depth);
            if matches!(
                node.kind(),
                "loop_statement" | "for_statement" | "cstyle_for_statement" | "block_statement"
            ) {
                inner_loops.push(depth);
            }
            if matches!(node.kind(), "loopex_expression" | "goto_expression") {
                let stays = !inner_loops.is_empty() && syntax::parts(node).is_empty();
                escapes |= !stays && self.file.jump(node) != Some(Jump::Return);
            }
            !syntax::is_function(node) && !syntax::is_quoted(node)
        });
        if escapes {
            Err(BURIED)
        } else {
            Ok(Shape::Plain)
        }
    }

    fn guarded(&mut self, statement: Node, guard: Guard<'a>) -> Described<Shape<Site>> {
        if self.file.must_stay_constant(guard.condition, guard.body) {
            return self.opaque(statement);
        }
        let test = self.condition(guard.condition, guard.is_negated)?;
        self.conditional(statement, test, guard.body)
    }

    fn conditional(&self, decision: Node, test: Test, body: Node) -> Described<Shape<Site>> {
        let shape = match self.file.jump(body) {
            Some(jump) => self.jump(body, jump)?,
            None => self.opaque(body)?,
        };
        let line = self.file.line(body);
        Ok(Shape::If {
            condition: Condition {
                test,
                site: Site::Skipped(decision.id()),
            },
            then: Body {
                parts: vec![Part::at(line, shape)],
                end: Site::End(body.id()),
                end_line: line,
            },
            otherwise: Vec::new(),
        })
    }

    fn choice(&mut self, clause: Node<'a>) -> Described<Shape<Site>> {
        let (Some(condition), Some(block)) = (field(clause, "condition"), field(clause, "block"))
        else {
            return self.opaque(clause);
        };
        let test = self.condition(condition, syntax::first_token(clause) == "unless")?;
        let then = self.body(block)?;
        let otherwise = match next_clause(clause) {
            None => Vec::new(),
            Some(next) if self.walker.is_left_out(next) => return Err(UNTOUCHABLE),
            Some(next) if next.kind() == "elsif" => {
                vec![Part::at(self.file.line(next), self.choice(next)?)]
            }
            Some(next) => field(next, "block").map_or(Ok(Vec::new()), |it| self.parts(it))?,
        };
        Ok(Shape::If {
            condition: Condition {
                test,
                site: Site::Skipped(clause.id()),
            },
            then,
            otherwise,
        })
    }

    fn repetition(&mut self, repetition: Loop<'a>) -> Described<Shape<Site>> {
        let node = repetition.node;
        for name in ["initialiser", "iterator", "continue"] {
            field(node, name).map(|it| self.opaque(it)).transpose()?;
        }
        let test = match repetition.test {
            LoopTest::Endless => None,
            LoopTest::Reading(_) if repetition.tests_last => return Err(UNTOUCHABLE),
            LoopTest::List(it) | LoopTest::Reading(it) => {
                self.opaque(it)?;
                Some(Test::HasItems(self.has_items(it)))
            }
            // What the statements before it have assigned may be changed or hidden by now.
            LoopTest::Condition(it) => match self.condition(it, repetition.is_negated)? {
                _ if field(node, "initialiser").is_some_and(|it| it.is_named()) => {
                    Some(Test::Unknown)
                }
                test => Some(test),
            },
        };
        let body = self.body(repetition.body)?;
        Ok(match (test, repetition.test) {
            (Some(test), LoopTest::Condition(condition)) if repetition.tests_last => {
                Shape::Repeat {
                    body: body.parts,
                    condition: Condition {
                        test,
                        site: Site::Repeats(node.id()),
                    },
                    test_line: self.file.line(condition),
                }
            }
            (test, _) => Shape::Loop {
                condition: test.map(|test| Condition {
                    test,
                    site: Site::Skipped(node.id()),
                }),
                body,
                otherwise: Vec::new(),
            },
        })
    }

    fn has_items(&self, list: Node) -> Option<bool> {
        let is_literal = |it: &Node| matches!(it.kind(), "number" | "string_literal");
        let is_full = match list.kind() {
            "list_expression" => syntax::parts(list).iter().any(is_literal),
            "quoted_word_list" => {
                field(list, "content").is_some_and(|it| !self.file.text(it).trim().is_empty())
            }
            _ if syntax::operator(list) == ".." => {
                let (first, last) = syntax::operands(list)?;
                return Some(self.integer(first)? <= self.integer(last)?);
            }
            _ => false,
        };
        is_full.then_some(true)
    }

    fn condition(&self, condition: Node, is_negated: bool) -> Described<Test> {
        self.opaque(condition)?;
        let test = self.test(condition);
        Ok(if is_negated {
            Test::Not(test.into())
        } else {
            test
        })
    }

    fn test(&self, node: Node) -> Test {
        let node = syntax::unparenthesized(node);
        let operands = || Vec::from_iter(syntax::parts(node).into_iter().map(|it| self.test(it)));
        match (node.kind(), syntax::operator(node)) {
            ("number", _) => (self.integer(node))
                .map_or(Test::Unknown, |it| Test::Constant(Constant::Integer(it))),
            ("scalar", _) => Test::Name(self.file.text(node).to_owned()),
            (_, "!" | "not") => Test::Not(Test::All(operands()).into()),
            (_, "&&" | "and") => Test::All(operands()),
            (_, "||" | "or") => Test::Any(operands()),
            (_, operator) => syntax::operands(node).map_or(Test::Unknown, |(left, right)| {
                Test::comparing(self.test(left), operator, self.test(right))
            }),
        }
    }

    fn integer(&self, node: Node) -> Option<i64> {
        let text = self.file.text(node);
        let is_octal = text.len() > 1 && text.starts_with('0');
        text.parse().ok().filter(|_| !is_octal)
    }
}
