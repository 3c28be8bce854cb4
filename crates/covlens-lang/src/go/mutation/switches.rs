//! Writes the code in which mutants are switched on at run time.
//!
//! Without types, the exact way is that of `units`. The compiler and vet then also tell whether
//! the edit builds. `values` has the other ways.
//!
//! The code is a row of pieces, each a label and a text, with a NUL byte after either. An empty
//! label means that the text is always there. Any other is `ROLE MUTANT FORM`. A mutant's forms are
//! numbered from 0, and the toolchain takes the first that compiles.

use std::ops::Range;

use tree_sitter::Node;

use super::units::{self, Unit};
use super::{File, ancestors, infection, syntax, values};
use crate::splice::Edits;
use crate::{Edit, Switched};

/// A statement is copied once for each of its mutants, so a long one is better not.
const SHORT_COPY_BYTES: usize = 600;
const MAX_COPY_BYTES: usize = 4000;
const MAX_PROOF_BYTES_PER_FILE: usize = 16 << 20;

#[derive(Clone, Copy)]
enum Role {
    /// An error in it rules out this form.
    Switch,
    /// An error in it shows that the edit does not build.
    Edit,
    /// The same, in a declaration that is only checked.
    Proof,
    /// Original text that this form takes the place of.
    Otherwise,
}

/// One form of one mutant.
pub struct Form<'w> {
    edits: &'w mut Edits<String>,
    pub number: u32,
    index: usize,
}

impl Form<'_> {
    fn piece(&self, role: Role, text: &str) -> String {
        let role = match role {
            Role::Switch => "switch",
            Role::Edit => "edit",
            Role::Proof => "proof",
            Role::Otherwise => "otherwise",
        };
        format!("\0{role} {} {}\0{text}\0\0", self.number, self.index)
    }

    pub fn wrap(&mut self, file: &File, node: Node, before: &str, after: &str) {
        self.wrap_with_copy(file, node, [before, "", ""], after);
    }

    pub fn replace(&mut self, file: &File, node: Node, text: &str) {
        let pieces = self.piece(Role::Switch, text) + &self.piece(Role::Otherwise, file.text(node));
        self.edits.replace(syntax::range(node), pieces);
    }

    /// The middle of `before` is edited text.
    pub fn wrap_with_copy(&mut self, file: &File, node: Node, before: [&str; 3], after: &str) {
        let [opening, copy, closing] = before;
        let mut closing = closing.to_owned();
        // Code may ask for its own line.
        if before.iter().any(|it| it.contains('\n')) {
            closing += &format!("/*line :{}:1*/", file.lines.line(syntax::range(node).start));
        }
        let before = [
            self.piece(Role::Switch, opening),
            self.piece(Role::Edit, copy),
            self.piece(Role::Switch, &closing),
        ];
        let after = self.piece(Role::Switch, after);
        self.edits.wrap(syntax::range(node), before.concat(), after);
    }
}

struct Writer<'a> {
    file: &'a File<'a>,
    edits: Edits<String>,
    proofs: String,
}

pub fn write(file: &File, edits: &[(u32, &Edit)]) -> Switched {
    let Some(package) = syntax::token(file.root, "package_clause").filter(|_| can_switch(file))
    else {
        return Switched::default();
    };
    let mut writer = Writer {
        file,
        edits: Edits::default(),
        proofs: String::new(),
    };
    let import = ";import _covlens \"container/ring\"";
    writer
        .edits
        .insert(syntax::range(package).end, import.to_owned());
    writer.count_steps_of_loops();
    let added = edits
        .iter()
        .filter(|(number, edit)| writer.add(*number, edit));
    let numbers = added.map(|(number, _)| *number).collect();

    let text = writer.edits.apply(file.source.as_bytes());
    let ending = format!("\nvar _ = _covlens.CovlensStep\n{}\0", writer.proofs);
    let code = [b"\0", &text[..], ending.as_bytes()].concat();
    Switched { code, numbers }
}

/// The compiler never gets a file for cgo as it is, and our line directives would undo others.
fn can_switch(file: &File) -> bool {
    let is_obstacle = |node: Node| match node.kind() {
        "import_spec" => file.text(node) == "\"C\"",
        "comment" => file.text(node)[2..].starts_with("line "),
        _ => false,
    };
    let mut has_obstacle = false;
    syntax::descend(file.root, |node, _| {
        has_obstacle |= is_obstacle(node);
        !has_obstacle
    });
    !has_obstacle
}

impl<'a> Writer<'a> {
    fn form(&mut self, number: u32, index: usize) -> Form<'_> {
        let edits = &mut self.edits;
        Form {
            edits,
            number,
            index,
        }
    }

    fn count_steps_of_loops(&mut self) {
        for repetition in syntax::all_of_kind(self.file.root, "for_statement") {
            if let Some(body) = repetition.child_by_field_name("body") {
                let step = "_covlens.CovlensStep();".to_owned();
                self.edits.insert(syntax::range(body).start + 1, step);
            }
        }
    }

    /// Returns whether the edit got a switch.
    fn add(&mut self, number: u32, edit: &Edit) -> bool {
        let Range { start, end } = edit.bytes;
        let node = (self.file.root).named_descendant_for_byte_range(start as usize, end as usize);
        let Some(node) = node.filter(|&it| ancestors(it).all(|it| it.kind() != "const_spec"))
        else {
            return false;
        };
        let units = units::around(node);
        let no_longer_than = |limit: usize| {
            let length = |unit: &Unit| unit.node().byte_range().len() - edit.bytes.len();
            units.iter().copied().find(|it| length(it) <= limit)
        };

        let mut index = 0;
        if no_longer_than(SHORT_COPY_BYTES).is_none() && self.prove(number, node, edit) {
            for way in values::ways(self.file, node, edit) {
                way.write(self.file, edit, &mut self.form(number, index));
                index += 1;
            }
        }
        let Some(unit) = no_longer_than(SHORT_COPY_BYTES).or(no_longer_than(MAX_COPY_BYTES)) else {
            return index > 0;
        };
        let boolean = units.iter().find(|it| matches!(it, Unit::Boolean(_)));
        let sign = infection::sign(self.file, node, boolean.map(|it| it.node()), edit);
        for sign in sign.into_iter().map(Some).chain([None]) {
            unit.write(self.file, edit, sign, &mut self.form(number, index));
            index += 1;
        }
        true
    }

    /// Has the edit checked in a copy of its declaration, if need be. Fails if that is too much.
    fn prove(&mut self, number: u32, node: Node, edit: &Edit) -> bool {
        if values::surely_builds(self.file, node) {
            return true;
        }
        let proof = (self.proofs.len() < MAX_PROOF_BYTES_PER_FILE)
            .then(|| nameless_declaration(self.file, node, edit));
        let Some(proof) = proof.flatten() else {
            return false;
        };
        let piece = self.form(number, 0).piece(Role::Proof, &proof);
        self.proofs += &piece;
        true
    }
}

/// The edited function or package variable, with `_` for each name that it declares.
fn nameless_declaration(file: &File, node: Node, edit: &Edit) -> Option<String> {
    let declares = |it: &Node| {
        matches!(
            it.kind(),
            "function_declaration" | "method_declaration" | "var_spec"
        )
    };
    let declaration = ancestors(node).filter(declares).last()?;
    let names = syntax::fields(declaration, "name");
    let keyword = match declaration.kind() {
        "var_spec" => "var ",
        _ => &file.source[declaration.start_byte()..names.first()?.start_byte()],
    };
    let rest = syntax::range(*names.last()?).end..syntax::range(declaration).end;
    let blanks = vec!["_"; names.len()].join(",");
    Some(format!("{keyword}{blanks}{}\n", file.edited(rest, edit)))
}
