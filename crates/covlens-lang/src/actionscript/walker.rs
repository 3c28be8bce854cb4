//! Outlines statements and functions, and puts probes before them.
//!
//! What it adds may stand in an attribute of MXML, so it has no quotes, `<` or `&`.

use std::collections::{HashMap, HashSet};

use covlens_model::{ContentHash, FunctionForm, Probe};

use super::decisions::BreakTarget;
use super::syntax::{Bytes, Companion, File, Find, Function, Kind, Statement, text_at};
use crate::builder::{FunctionHead, Outer, OutlineBuilder};
use crate::lines::LineIndex;
use crate::markers::{IgnoredLines, Marker};
use crate::splice::Edits;
use crate::{Instrumented, Mode, Unreadable};

pub struct Walker<'f> {
    pub file: &'f File,
    pub source: &'f [u8],
    pub lines: &'f LineIndex,
    pub outline: OutlineBuilder,
    pub edits: Edits<String>,
    pub break_targets: Vec<BreakTarget<'f>>,
    pub place: Place,
    /// The words of the file that end in `_`.
    pub names_like_fields: HashSet<&'f [u8]>,
    companions: HashMap<usize, Probe>,
    ignored: IgnoredLines,
}

#[derive(Clone, Default)]
pub struct Place {
    /// What comes before the name of a function, such as `pkg:Class/`.
    pub qualifier: String,
    pub is_in_function: bool,
    pub is_in_bindable_class: bool,
}

pub fn instrument(
    file: &File,
    source: &[u8],
    lines: &LineIndex,
    mode: Mode,
) -> Result<Instrumented, Unreadable> {
    let words = file.tokens.iter().map(|it| text_at(source, &it.bytes));
    let mut walker = Walker {
        file,
        source,
        lines,
        outline: OutlineBuilder::new(Mode::Plain),
        edits: Edits::default(),
        break_targets: Vec::new(),
        place: Place::default(),
        names_like_fields: words.filter(|it| it.ends_with(b"_")).collect(),
        companions: HashMap::new(),
        ignored: ignored_lines(file, source, lines)?,
    };
    if mode == Mode::WithPaths {
        let reason = "paths, which are not measured in ActionScript";
        walker.outline.skip(1, reason.to_owned());
    }
    for it in file.skipped.iter() {
        if !walker.is_ignored(&(it.offset..it.offset)) {
            walker
                .outline
                .skip(lines.line(it.offset), it.reason.clone());
        }
    }
    walker.statements(&file.statements, None);
    Ok(Instrumented {
        outline: walker.outline.finish(),
        code: [first_line(file).into_bytes(), walker.edits.apply(source)].concat(),
    })
}

/// A marker on a line of its own is about the next line that has code or markup.
fn ignored_lines(
    file: &File,
    source: &[u8],
    lines: &LineIndex,
) -> Result<IgnoredLines, Unreadable> {
    let mut ignored = IgnoredLines::default();
    for comment in &file.comments {
        let Some(marker) = Marker::in_comment(&String::from_utf8_lossy(text_at(source, comment)))
        else {
            continue;
        };
        let (line, end) = (lines.line(comment.start), comment.end);
        let before = lines.start_of(line).unwrap_or(0)..comment.start;
        let is_alone = marker == Marker::Ignore && text_at(source, &before).trim_ascii().is_empty();
        let token = file.tokens.partition_point(|it| it.bytes.start < end);
        let token = file.tokens.get(token).map(|it| it.bytes.start);
        let markup = file.markup.partition_point(|it| it.start < end);
        let markup = file.markup.get(markup).map(|it| it.start);
        let next = token.into_iter().chain(markup).min().filter(|_| is_alone);
        ignored.add(marker, next.map_or(line, |it| lines.line(it)));
    }
    ignored.finish()
}

fn first_line(file: &File) -> String {
    let package = file.statements.iter().find_map(|it| match &it.kind {
        Kind::Package(name, _) => Some(format!("package {name}")),
        _ => None,
    });
    let application = file.is_application.then(|| "application".to_owned());
    package.or(application).unwrap_or_default() + "\n"
}

pub fn slot(probe: Probe) -> String {
    format!("\0{probe}\0")
}

pub fn hit(probe: Probe) -> String {
    format!("Covlens.hit({})", slot(probe))
}

impl<'f> Walker<'f> {
    pub fn is_ignored(&self, bytes: &Bytes) -> bool {
        let [first, last] = [bytes.start, bytes.end].map(|it| self.lines.line(it));
        self.ignored.any_between(first, last)
    }

    pub fn ignores(&self, statement: &Statement) -> bool {
        self.is_ignored(&(statement.bytes.start..statement.head.end))
    }

    /// `entry` is a probe that comes right before the first.
    pub fn statements(&mut self, statements: &'f [Statement], mut entry: Option<Probe>) {
        for statement in statements {
            self.statement(statement, entry.take());
        }
    }

    /// That of an `if` or a loop.
    pub fn body(&mut self, body: &'f Statement, entry: Option<Probe>) {
        let owner = self.outline.current_statement();
        if entry.is_none() && !matches!(body.kind, Kind::Block(_)) {
            self.edits.wrap(body.bytes.clone(), "{".into(), "}".into());
            let probe = self.runs(body).then(|| self.outline.new_probe());
            if let Some(probe) = probe {
                self.edits
                    .wrap(body.bytes.clone(), hit(probe) + ";", String::new());
            }
            self.statement(body, probe);
        } else {
            self.statement(body, entry);
        }
        self.outline.resume_statement(owner);
    }

    /// The value of a field may have to stay constant, and compilers move it about.
    fn runs(&self, statement: &Statement) -> bool {
        let does_something = match &statement.kind {
            Kind::Variables(it) => {
                self.place.is_in_function && it.declared.iter().any(|it| it.has_value)
            }
            Kind::Directive | Kind::Import | Kind::Mention => false,
            Kind::Block(_) | Kind::Package(..) | Kind::Class(_) | Kind::Function(_) => false,
            _ => true,
        };
        does_something && !statement.is_conditional && !self.ignores(statement)
    }

    fn statement(&mut self, statement: &'f Statement, entry: Option<Probe>) {
        if self.ignores(statement) {
            return self.pass_over(statement);
        }
        let runs = self.runs(statement);
        if runs {
            let probe = entry.unwrap_or_else(|| self.probe_before(statement));
            self.add_statement(statement, probe);
        } else {
            self.outline.resume_statement(None);
        }
        let is_constant = matches!(&statement.kind, Kind::Variables(it) if it.is_constant);
        let may_be_wrapped = runs && !is_constant;
        for find in &statement.finds {
            match find {
                Find::Function(it) => self.function(it),
                Find::Operand(bytes) if may_be_wrapped => self.operand(bytes),
                Find::Choice(test) if may_be_wrapped => {
                    _ = self.branch(test, ["true", "false"], [true; 2])
                }
                Find::Choice(_) | Find::Fork => self.outline.forks(1),
                Find::Operand(_) | Find::Declaration(_) => {}
            }
        }
        self.parts_of(statement, entry.filter(|_| !statement.is_conditional));
    }

    pub fn add_statement(&mut self, statement: &Statement, probe: Probe) {
        let span = self.lines.span(statement.bytes.start..statement.head.end);
        let line = self.lines.line(statement.head.start);
        self.outline.statement(line, span, probe);
    }

    fn probe_before(&mut self, statement: &Statement) -> Probe {
        if let Kind::Binding(Some(index)) = statement.kind {
            return self.companion(index);
        }
        let probe = self.outline.new_probe();
        match statement.kind {
            Kind::Binding(_) => self.probe_expression(&statement.bytes, probe),
            _ => self.edits.insert(statement.bytes.start, hit(probe) + ";"),
        }
        probe
    }

    fn companion(&mut self, index: usize) -> Probe {
        *self.companions.entry(index).or_insert_with(|| {
            let Companion {
                bytes,
                tag,
                closing,
            } = &self.file.companions[index];
            let probe = self.outline.new_probe();
            let attributes = format!(
                "source=\"({},0)\" destination=\"Covlens.unused\"",
                hit(probe)
            );
            self.edits
                .replace(bytes.clone(), format!("><{tag} {attributes}/>{closing}"));
            probe
        })
    }

    /// The comma keeps its type, and with that the conversions that the compiler adds.
    pub fn probe_expression(&mut self, bytes: &Bytes, probe: Probe) {
        self.edits
            .wrap(bytes.clone(), format!("({},", hit(probe)), ")".into());
    }

    fn parts_of(&mut self, statement: &'f Statement, entry: Option<Probe>) {
        match &statement.kind {
            Kind::Block(it) => self.statements(&it.statements, entry),
            Kind::Package(name, body) => {
                let colon = if name.is_empty() { "" } else { ":" };
                self.within(&format!("{name}{colon}"), false, &body.statements);
            }
            Kind::Class(it) => self.within(
                &format!("{}/", it.name),
                it.is_bindable,
                &it.body.statements,
            ),
            Kind::Function(it) => self.function(it),
            Kind::Variables(it) if !self.place.is_in_function => self.property(statement, it),
            _ if statement.is_conditional => {}
            Kind::If(test, then, otherwise) => self.if_statement(test, then, otherwise.as_deref()),
            Kind::Loop(head, body) => self.loop_statement(statement, head, body),
            Kind::Switch(subject, cases) => self.switch(statement, subject, cases),
            Kind::Break(label) => self.break_statement(statement, label.as_deref()),
            Kind::With(body) => self.body(body, None),
            Kind::Try(blocks) => blocks
                .iter()
                .for_each(|it| self.statements(&it.statements, None)),
            _ => {}
        }
    }

    fn within(&mut self, qualifier: &str, is_bindable: bool, statements: &'f [Statement]) {
        let outer = self.place.clone();
        self.place.qualifier += qualifier;
        self.place.is_in_bindable_class = is_bindable;
        self.statements(statements, None);
        self.place = outer;
    }

    fn function(&mut self, function: &'f Function) {
        if self.is_ignored(&(function.name_offset..function.body.bytes.start)) {
            return;
        }
        let name = function.name.as_deref().unwrap_or("<anonymous>");
        let probe = self.outline.new_probe();
        let place = (&function.bytes, function.name_offset);
        let outer = self.enter_function(name, FunctionForm::Block, place, probe);
        self.edits
            .insert(function.body.bytes.start, hit(probe) + ";");

        let within = Place {
            is_in_function: true,
            ..Place::default()
        };
        let place = std::mem::replace(&mut self.place, within);
        let break_targets = std::mem::take(&mut self.break_targets);
        self.statements(&function.body.statements, Some(probe));
        (self.place, self.break_targets) = (place, break_targets);
        self.outline.leave(outer);
    }

    pub fn enter_function(
        &mut self,
        name: &str,
        form: FunctionForm,
        (bytes, name_offset): (&Bytes, u32),
        probe: Probe,
    ) -> Outer {
        let tokens = &self.file.tokens;
        let first = tokens.partition_point(|it| it.bytes.start < bytes.start);
        let own = tokens[first..]
            .iter()
            .take_while(|it| it.bytes.end <= bytes.end);
        let head = FunctionHead {
            name: &format!("{}{name}", self.place.qualifier),
            form,
            body_hash: ContentHash::of_parts(own.map(|it| text_at(self.source, &it.bytes))),
            line: self.lines.line(name_offset),
            span: self.lines.span(bytes.clone()),
        };
        self.outline.enter_function(head, probe)
    }
}
