//! The places where a jump may be taken, and the text that each kind needs.

use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};

use crate::javascript::probes::HIDE_FROM_ISTANBUL;
use crate::javascript::walker::Walker;
use crate::paths::Action;

#[derive(Clone, Copy)]
pub enum Site {
    BeforeStatement(Span),
    StartOfBody(Span),
    EndOfBody {
        body: Span,
        last: Option<Span>,
    },
    EndOfFunction {
        body: Span,
        last: Option<Span>,
    },
    /// An `if` without `else`.
    LackingElse {
        statement: Span,
        consequent: Span,
    },
    /// It is also passed after a `break`, or a case that ran to its end.
    AfterStatement(Span),
    /// It is also passed by falling through.
    StartOfCase(u32),
    /// The start of the body of a `do`, in any turn but the first.
    Repetition {
        statement: Span,
        body: Span,
    },
    BeforeValue(Span),
    AfterValue(Span),
    /// In TypeScript, the operand of a `return` has to stay where it gets its contextual type.
    AfterReturn(Span),
    AfterArrowBody(Span),
}

impl Site {
    pub fn of_arrow(body: &Expression, is_typescript: bool) -> Self {
        match (cannot_throw(body), is_typescript) {
            (true, _) => Self::BeforeValue(body.span()),
            (false, true) => Self::AfterArrowBody(body.span()),
            (false, false) => Self::AfterValue(body.span()),
        }
    }
}

pub fn cannot_throw(value: &Expression) -> bool {
    let value = value.get_inner_expression();
    value.is_literal() || value.is_function() || value.is_identifier_reference()
}

impl Walker<'_> {
    pub(super) fn carry_out(&mut self, action: &Action, site: Site) {
        let steps = self.steps_of(action);
        let statement = format!("{HIDE_FROM_ISTANBUL}{steps};");
        match site {
            Site::BeforeStatement(span) => self.wrap(span, format!("{{{statement}"), "}"),
            Site::StartOfBody(body) => self.wrap_outside(body, format!("{{{statement}"), "}"),
            Site::EndOfBody { body, last } => {
                self.excuse_unreachable_end(last, body);
                self.wrap_outside(body, "{".to_owned(), format!(";{statement}}}"));
            }
            Site::EndOfFunction { body, last } => {
                self.excuse_unreachable_end(last, body);
                self.edits.insert(body.end - 1, format!(";{statement}"));
            }
            Site::LackingElse {
                statement,
                consequent,
            } => {
                // An `else` for the branch's own probe may follow this one.
                self.wrap_outside(consequent, "{".to_owned(), "}");
                let closing = format!("else/*istanbul ignore if*/if({steps},false){{}}");
                self.wrap(statement, String::new(), closing);
            }
            Site::AfterStatement(span) => {
                let closing = format!(";{}}}", self.unless_jumped(action, &steps));
                self.wrap(span, "{".to_owned(), closing);
            }
            Site::StartOfCase(offset) => {
                self.edits
                    .insert(offset, self.unless_jumped(action, &steps));
            }
            Site::Repetition { statement, body } => {
                let turns = self.probes.flag(statement.start) + "_turns";
                self.wrap(statement, format!("{{var {turns}=0;"), "}");
                let opening = format!("{{{HIDE_FROM_ISTANBUL}{turns}++&&({steps});");
                self.wrap_outside(body, opening, "}");
            }
            Site::BeforeValue(span) => self.wrap(span, format!("({steps},"), ")"),
            Site::AfterValue(span) => self.wrap(span, "[(".to_owned(), format!("),{steps}][0]")),
            Site::AfterReturn(span) => {
                let closing = format!("}}{}", self.unless_thrown(&steps));
                self.wrap(span, "try{".to_owned(), closing);
            }
            Site::AfterArrowBody(span) => {
                let closing = format!(")}}{}}}", self.unless_thrown(&steps));
                self.wrap_outside(span, "{try{return(".to_owned(), closing);
            }
        }
    }

    /// One expression, perhaps with a comma.
    fn steps_of(&self, action: &Action) -> String {
        let hit = action.hit.as_ref().map(|hit| {
            let offset = hit.offset(&self.probes.path_variable(hit.variable));
            (self.probes).expression(format_args!("{}{offset}", hit.first_probe))
        });
        let next = action.next.map(|next| {
            let variable = self.probes.path_variable(next.variable);
            format!("{variable}={}", next.start)
        });
        Vec::from_iter(hit.into_iter().chain(next)).join(",")
    }

    /// Control that gets here in another way has jumped to a later start.
    fn unless_jumped(&self, action: &Action, steps: &str) -> String {
        let hit = action.hit.as_ref().expect("such a site ends a path");
        let variable = self.probes.path_variable(hit.variable);
        format!(
            "{HIDE_FROM_ISTANBUL}{}>{variable}&&({steps});",
            hit.starts.end
        )
    }

    /// The clauses that follow a `try`.
    fn unless_thrown(&self, steps: &str) -> String {
        let (error, has_thrown) = (self.probes.local("error"), self.probes.local("threw"));
        format!(
            "catch({error}){HIDE_FROM_ISTANBUL}{{var {has_thrown}:any=1;throw {error}}}\
             finally{{{HIDE_FROM_ISTANBUL}{has_thrown}?{has_thrown}=0:{steps}}}"
        )
    }

    /// TypeScript may know that a call never returns.
    fn excuse_unreachable_end(&mut self, last: Option<Span>, body: Span) {
        if let Some(last) = last.filter(|_| self.is_typescript) {
            self.excuse_unreachable_probe(last.end, body.end);
        }
    }

    fn wrap_outside(&mut self, span: Span, before: String, after: impl Into<String>) {
        (self.edits).wrap_outside(span.start..span.end, before, after.into());
    }
}
