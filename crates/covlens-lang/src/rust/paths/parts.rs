//! Describes a function's code in no language's terms.
//!
//! An `if` or `match` within an expression comes before the statement that holds it.

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;
use ra_ap_syntax::ast::BinaryOp;

use super::constants::{assigned_by, has_items, test_of};
use super::{Site, has_jump_token};
use crate::paths::{Body, Case, Clause, Condition, Part, Shape, Test};
use crate::rust::attributes;
use crate::rust::syntax::{self, range};
use crate::rust::walker::Walker;

/// The error says why the paths cannot be measured.
type Described<T> = Result<T, &'static str>;

struct Describer<'w, 'a> {
    walker: &'w Walker<'a>,
    /// Of the statement at hand.
    is_ignored: bool,
}

pub fn describe(walker: &Walker, body: &SyntaxNode) -> Described<Body<Site>> {
    let mut describer = Describer {
        walker,
        is_ignored: false,
    };
    Ok(Body {
        end_line: walker.file.lines.line(range(body).end - 1),
        ..describer.body(body)?
    })
}

impl Describer<'_, '_> {
    /// A block, or the value of an arm or a closure.
    fn body(&mut self, body: &SyntaxNode) -> Described<Body<Site>> {
        let is_block = syntax::is_bare_block(body);
        let statements = match is_block {
            true => syntax::statements(body),
            false => vec![body.clone()],
        };
        let last = statements.last();
        if last.is_some_and(|it| !attributes::conditions(it).is_empty()) {
            return Err("a block ends with a `#[cfg]`");
        }
        let closing = range(body).end - 1;
        Ok(Body {
            end: match last.filter(|it| syntax::is_expression(it)) {
                Some(value) => once_evaluated(value)?,
                None => Site::At(closing),
            },
            end_line: (self.walker.file.lines).line(last.map_or(closing, |it| range(it).end - 1)),
            parts: self.statements(&statements)?,
        })
    }

    fn statements(&mut self, statements: &[SyntaxNode]) -> Described<Vec<Part<Site>>> {
        let mut parts = Vec::new();
        let around = self.is_ignored;
        for statement in statements {
            let core = syntax::core(statement);
            if !syntax::is_expression(&core) && core.kind() != LET_STMT {
                continue;
            }
            self.is_ignored = around || self.walker.is_left_out(statement);
            let first = parts.len();
            self.flow_in(&core, &mut parts)?;
            let is_conditional = !attributes::conditions(statement).is_empty();
            if is_conditional && parts.len() > first {
                return Err("a `#[cfg]` decides whether it has a jump");
            }
            if !is_flow(&core) {
                let shape = match assigned_by(&core).filter(|_| !is_conditional) {
                    Some(value) => Shape::Assign {
                        values: vec![value],
                        is_declaration: core.kind() == LET_STMT,
                    },
                    None => Shape::Plain,
                };
                parts.push(self.part(statement, shape));
            }
            if let Some(otherwise) = syntax::child(statement, LET_ELSE) {
                parts.push(self.let_else(statement, &otherwise)?);
            }
        }
        self.is_ignored = around;
        Ok(parts)
    }

    fn part(&self, node: &SyntaxNode, shape: Shape<Site>) -> Part<Site> {
        let label = syntax::child(node, LABEL).and_then(|it| syntax::child(&it, LIFETIME));
        Part {
            line: self.walker.line(node),
            labels: Vec::from_iter(label.map(|it| syntax::compact(&it))),
            is_ignored: self.is_ignored,
            shape,
        }
    }

    /// Adds the parts for the decisions and jumps in `node`, in the order in which they run.
    fn flow_in(&mut self, node: &SyntaxNode, parts: &mut Vec<Part<Site>>) -> Described<()> {
        let mut operands = syntax::operands(node);
        let is_assignment = matches!(
            syntax::binary_operator(node),
            Some(BinaryOp::Assignment { .. })
        );
        match node.kind() {
            CLOSURE_EXPR | LET_ELSE => return Ok(()),
            _ if syntax::is_constant_context(node) => return Ok(()),
            MACRO_EXPR => self.check_opaque(node)?,
            BLOCK_EXPR | LOOP_EXPR => {}
            WHILE_EXPR => operands
                .next()
                .map_or(Ok(()), |it| self.check_opaque(&it))?,
            IF_EXPR | MATCH_EXPR | FOR_EXPR => {
                operands
                    .next()
                    .map_or(Ok(()), |it| self.flow_in(&it, parts))?;
            }
            BIN_EXPR if is_assignment || syntax::is_short_circuit(node) => {
                let mut sides: Vec<_> = operands.collect();
                if is_assignment {
                    sides.reverse();
                }
                self.flow_in(&sides[0], parts)?;
                self.check_opaque(&sides[1])?;
            }
            _ => node
                .children()
                .try_for_each(|it| self.flow_in(&it, parts))?,
        }
        if is_flow(node) {
            let shape = self.shape(node)?;
            parts.push(self.part(node, shape));
        }
        Ok(())
    }

    /// For code that is not looked into, since it runs only at times, or is a macro's.
    fn check_opaque(&self, node: &SyntaxNode) -> Described<()> {
        let mut macros = node.descendants().filter_map(|it| syntax::macro_name(&it));
        match has_jump_token(node) || macros.any(|it| self.walker.jumping_macros.contains(&it)) {
            true => Err("a macro or a condition holds a `break` or `continue`"),
            false => Ok(()),
        }
    }

    fn shape(&mut self, node: &SyntaxNode) -> Described<Shape<Site>> {
        let operands: Vec<SyntaxNode> = syntax::operands(node).collect();
        let label = || syntax::child(node, LIFETIME).map(|it| syntax::compact(&it));
        let leaving = || match operands.first() {
            Some(value) => once_evaluated(value),
            None => Ok(Site::Before(node.clone())),
        };
        let until_ended = |test| Condition {
            test,
            site: Site::AfterLoop(node.clone()),
        };
        Ok(match (node.kind(), &operands[..]) {
            (RETURN_EXPR, _) => Shape::Return(leaving()?),
            (BREAK_EXPR, _) => Shape::Break(label(), leaving()?),
            (CONTINUE_EXPR, _) => Shape::Continue(label(), leaving()?),
            (MACRO_EXPR, _) => Shape::Throw(Site::Before(node.clone())),
            (BLOCK_EXPR, _) => Shape::Block(self.statements(&syntax::statements(node))?),
            (MATCH_EXPR, _) => self.dispatch(node)?,
            (IF_EXPR, [condition, then, otherwise @ ..]) => Shape::If {
                condition: Condition {
                    test: test_of(condition),
                    site: Site::Otherwise(then.clone()),
                },
                then: self.body(then)?,
                otherwise: self.statements(otherwise)?,
            },
            (LOOP_EXPR | WHILE_EXPR | FOR_EXPR, [head @ .., body]) => Shape::Loop {
                condition: head.first().map(|head| match node.kind() {
                    FOR_EXPR => until_ended(Test::HasItems(has_items(head))),
                    _ => until_ended(test_of(head)),
                }),
                body: self.body(body)?,
                otherwise: Vec::new(),
            },
            _ => Shape::Halt,
        })
    }

    fn dispatch(&mut self, node: &SyntaxNode) -> Described<Shape<Site>> {
        let mut cases = Vec::new();
        let around = self.is_ignored;
        for arm in syntax::arms(node) {
            if let Some(guard) = syntax::child(&arm, MATCH_GUARD) {
                self.check_opaque(&guard)?;
            }
            let Some(value) = syntax::body(&arm) else {
                continue;
            };
            self.is_ignored = around || self.walker.is_left_out(&arm);
            cases.push(Case {
                clause: Clause {
                    line: self.walker.line(&arm),
                    body: self.body(&value)?,
                    entry: Site::Entering(value),
                },
                falls_through: false,
            });
        }
        self.is_ignored = around;
        Ok(Shape::Switch {
            cases,
            unmatched: None,
            takes_break: false,
        })
    }

    /// The jump is over the `else`, which cannot run to its end.
    fn let_else(
        &mut self,
        statement: &SyntaxNode,
        otherwise: &SyntaxNode,
    ) -> Described<Part<Site>> {
        if !attributes::conditions(statement).is_empty() {
            return Err("a `#[cfg]` decides whether it has a jump");
        }
        let mut parts = self.statements(&Vec::from_iter(syntax::body(otherwise)))?;
        let end_line = self.walker.file.lines.line(range(otherwise).end - 1);
        parts.push(Part::at(end_line, Shape::Halt));
        let shape = Shape::If {
            condition: Condition {
                test: Test::Unknown,
                site: Site::At(range(statement).end),
            },
            then: Body {
                parts,
                end: Site::Never,
                end_line,
            },
            otherwise: Vec::new(),
        };
        Ok(self.part(statement, shape))
    }
}

fn is_flow(node: &SyntaxNode) -> bool {
    match node.kind() {
        IF_EXPR | MATCH_EXPR | LOOP_EXPR | WHILE_EXPR | FOR_EXPR => true,
        RETURN_EXPR | BREAK_EXPR | CONTINUE_EXPR => true,
        _ => syntax::is_inline_block(node) || syntax::is_panic(node) || syntax::ends_program(node),
    }
}

/// A call around a value would cut short the life of what a `let` borrows through it.
fn once_evaluated(value: &SyntaxNode) -> Described<Site> {
    let has_flow = value.descendants().any(|it| is_flow(&it));
    match value.kind() {
        LITERAL | PATH_EXPR | CLOSURE_EXPR => Ok(Site::Before(value.clone())),
        _ if !is_kept_alive_by_let(value) => Ok(Site::After(value.clone())),
        _ if has_flow => Err("a `let` keeps a temporary value alive through nested decisions"),
        _ => Ok(Site::Before(value.clone())),
    }
}

fn is_kept_alive_by_let(value: &SyntaxNode) -> bool {
    let is_statement =
        |it: &SyntaxNode| matches!(it.kind(), LET_STMT | EXPR_STMT | FN | CLOSURE_EXPR);
    let statement = value.ancestors().skip(1).find(is_statement);
    statement.is_some_and(|it| it.kind() == LET_STMT) && borrows_temporary(value)
}

fn borrows_temporary(value: &SyntaxNode) -> bool {
    let parts_borrow = |node: &SyntaxNode| node.children().any(|it| borrows_temporary(&it));
    syntax::results(value)
        .iter()
        .any(|result| match result.kind() {
            REF_EXPR => syntax::operands(result).any(|it| !is_place(&it)),
            TUPLE_EXPR | ARRAY_EXPR | CAST_EXPR | PAREN_EXPR | CALL_EXPR | ARG_LIST => {
                parts_borrow(result)
            }
            RECORD_EXPR | RECORD_EXPR_FIELD_LIST | RECORD_EXPR_FIELD => parts_borrow(result),
            _ => syntax::macro_name(result).is_some_and(|it| it == "pin" || it == "format_args"),
        })
}

fn is_place(expression: &SyntaxNode) -> bool {
    match expression.kind() {
        FIELD_EXPR | INDEX_EXPR | PREFIX_EXPR | PAREN_EXPR => {
            (syntax::operands(expression).next()).is_some_and(|it| is_place(&it))
        }
        kind => kind == PATH_EXPR,
    }
}
