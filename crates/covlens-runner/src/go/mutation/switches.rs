//! Makes Go text of a file's switched code, and tells which mutant a complaint about it is due to.
//!
//! `covlens_lang` describes the code's pieces.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// In a text for checking, line directives give these names to the pieces, with a mutant's number.
const EDIT_MARK: &str = "covlens-edit-";
const SWITCH_MARK: &str = "covlens-switch-";
const CHOICE: &str = "_covlens.CovlensChoose(";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Always,
    Switch,
    Edit,
    Proof,
    Otherwise,
}

struct Piece {
    role: Role,
    mutant: u32,
    form: u32,
    text: String,
}

pub struct Switches {
    pieces: Vec<Piece>,
}

/// What the compiler and vet have said about mutants.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The first form of each that is not known to fail, if that is not 0.
    forms: BTreeMap<u32, u32>,
    /// The type that the compiler wants of each one's choice between two constants.
    types: BTreeMap<u32, String>,
    /// Those whose real edit does not build, with the complaint.
    pub rejected: BTreeMap<u32, String>,
    /// Those that a build has gone through with.
    pub built: BTreeSet<u32>,
    /// Those that a build had to do without.
    pub left_out: BTreeSet<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Running,
    CheckingSwitches,
    CheckingEdits,
}

impl Piece {
    fn parse(label: &str, text: &str) -> Option<Self> {
        let mut words = label.split(' ');
        let role = match words.next()? {
            "" => Role::Always,
            "switch" => Role::Switch,
            "edit" => Role::Edit,
            "proof" => Role::Proof,
            "otherwise" => Role::Otherwise,
            _ => return None,
        };
        let mut number = || words.next().map_or(Some(0), |it| it.parse().ok());
        Some(Self {
            role,
            mutant: number()?,
            form: number()?,
            text: text.to_owned(),
        })
    }
}

impl Switches {
    pub fn read(code: &Path) -> Result<Self> {
        let code = fs::read_to_string(code)?;
        let fields: Vec<&str> = code.split_terminator('\0').collect();
        let pieces = fields.as_chunks().0.iter();
        let pieces = pieces.map(|[label, text]| Piece::parse(label, text));
        let pieces = pieces.collect::<Option<_>>();
        Ok(Self {
            pieces: pieces.context("the switched code is damaged")?,
        })
    }

    pub fn mutants(&self) -> BTreeSet<u32> {
        self.switches().map(|piece| piece.mutant).collect()
    }

    /// Those that still have a form.
    pub fn switched_mutants(&self, findings: &Findings) -> BTreeSet<u32> {
        let pieces = self.switches().filter(|it| findings.chooses(it));
        pieces.map(|piece| piece.mutant).collect()
    }

    fn switches(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|it| it.role == Role::Switch)
    }

    pub fn text(&self, findings: &Findings, purpose: Use) -> String {
        let is_shown = |piece: &&Piece| match piece.role {
            _ if piece.text.is_empty() => false,
            Role::Always => true,
            Role::Switch | Role::Edit => findings.chooses(piece),
            Role::Otherwise => !findings.chooses(piece),
            Role::Proof => {
                purpose == Use::CheckingEdits && !findings.rejected.contains_key(&piece.mutant)
            }
        };
        let pieces: Vec<&Piece> = self.pieces.iter().filter(is_shown).collect();
        let mut text = String::new();
        for (index, piece) in pieces.iter().enumerate() {
            if purpose != Use::Running && index > 0 {
                let mark = mark_for(&pieces[index..]);
                write!(text, "/*line {mark}:1:1*/").expect("writing to memory cannot fail");
            }
            match findings
                .types
                .get(&piece.mutant)
                .filter(|_| piece.role == Role::Switch)
            {
                Some(wanted) => text += &piece.text.replacen(CHOICE, &typed_choice(wanted), 1),
                None => text += &piece.text,
            }
        }
        text
    }
}

/// For the first of `pieces`. The compiler names the start of an expression that it refuses, so
/// a complaint about original text is most likely due to the switch after it.
fn mark_for(pieces: &[&Piece]) -> String {
    let mut inserted = pieces
        .iter()
        .filter(|it| !matches!(it.role, Role::Always | Role::Otherwise));
    match (pieces[0].role, inserted.next()) {
        (Role::Edit | Role::Proof, _) => format!("{EDIT_MARK}{}", pieces[0].mutant),
        (_, Some(next)) if next.role == Role::Switch => format!("{SWITCH_MARK}{}", next.mutant),
        _ => "covlens-rest".to_owned(),
    }
}

impl Findings {
    fn chooses(&self, piece: &Piece) -> bool {
        let form = self.forms.get(&piece.mutant).copied().unwrap_or_default();
        piece.form == form && !self.rejected.contains_key(&piece.mutant)
    }

    /// Takes what a tool printed about a text for checking.
    pub fn note_rejections(&mut self, output: &str) {
        for (mutant, complaint) in complaints(output, EDIT_MARK) {
            self.rejected.entry(mutant).or_insert(complaint.to_owned());
        }
    }

    pub fn note_failed_switches(&mut self, output: &str) {
        for (mutant, complaint) in BTreeMap::from_iter(complaints(output, SWITCH_MARK)) {
            match wanted_type(mutant, complaint) {
                Some(wanted) => drop(self.types.insert(mutant, wanted.to_owned())),
                None => *self.forms.entry(mutant).or_default() += 1,
            }
        }
    }

    /// Joins all that tools have saved in the folder. They run at the same time, so each has a
    /// file of its own.
    pub fn load(folder: &Path) -> Result<Self> {
        let mut all = Self::default();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|it| it == "findings") {
                let one: Self = serde_json::from_slice(&fs::read(path)?)?;
                for (mutant, form) in one.forms {
                    let known = all.forms.entry(mutant).or_default();
                    *known = form.max(*known);
                }
                all.types.extend(one.types);
                all.rejected.extend(one.rejected);
                all.built.extend(one.built);
                all.left_out.extend(one.left_out);
            }
        }
        Ok(all)
    }

    /// Saves what concerns these mutants.
    pub fn save(mut self, folder: &Path, mutants: &BTreeSet<u32>) -> Result<()> {
        self.forms.retain(|it, _| mutants.contains(it));
        self.types.retain(|it, _| mutants.contains(it));
        self.rejected.retain(|it, _| mutants.contains(it));
        self.built.retain(|it| mutants.contains(it));
        self.left_out.retain(|it| mutants.contains(it));
        let draft = tempfile::Builder::new()
            .rand_bytes(12)
            .prefix("_")
            .tempfile_in(folder)?;
        fs::write(&draft, serde_json::to_vec(&self)?)?;
        let path = draft.path().with_extension("findings");
        draft.persist(path)?;
        Ok(())
    }
}

fn typed_choice(wanted: &str) -> String {
    CHOICE.replace('(', &format!("[{wanted}]("))
}

/// From `cannot use CHOICE (value of type string) as Unit value in argument`. Only a plain name is
/// taken, since anything else could be a syntax error.
fn wanted_type(mutant: u32, complaint: &str) -> Option<&str> {
    let rest = complaint.strip_prefix(&format!("cannot use {CHOICE}{mutant},"))?;
    let (wanted, _) = rest.rsplit_once(") as ")?.1.split_once(" value in ")?;
    let is_plain = wanted
        .chars()
        .all(|it| it.is_alphanumeric() || it == '_' || it == '.');
    is_plain.then_some(wanted)
}

/// From lines such as `folder/covlens-edit-7:1:4: text`. Indented ones only explain another.
fn complaints<'a>(output: &'a str, mark: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
    let lines = output.lines().filter(|line| !line.starts_with('\t'));
    lines.filter_map(move |line| {
        let (place, complaint) = line.trim_start_matches("vet: ").split_once(": ")?;
        let (mutant, _) = place.rsplit_once(mark)?.1.split_once(':')?;
        Some((mutant.parse().ok()?, complaint))
    })
}
