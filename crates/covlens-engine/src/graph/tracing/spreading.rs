//! From changed lines to their functions and routes, and through changed names to whatever uses those.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::rc::Rc;

use covlens_graph::{Dialect, Neighbours, Unit};
use covlens_model::ProjectPath;

use super::Changed;
use super::edit::Side;
use super::sheet::{Line, Sheet};
use super::statements::{self, words};
use crate::graph::Analysis;

/// Libraries call these on the values that they are given.
const HOOKS: &str = "MarshalJSON UnmarshalJSON MarshalText UnmarshalText String Error Len Less Swap Scan Value \
    BeforeCreate BeforeSave AfterFind TableName Bind Render toJSON toString valueOf";

pub struct Spread<'a> {
    root: &'a Path,
    analysis: &'a Analysis,
    /// Those that are not the work tree's.
    texts: HashMap<&'a ProjectPath, &'a [u8]>,
    indexes: HashMap<&'a ProjectPath, u32>,
    /// By file, the lines that register or declare each entry point.
    places: HashMap<u32, Vec<([u32; 2], u32)>>,
    sheets: HashMap<u32, Rc<Sheet<'a>>>,
    /// By file, those that may use what it declares, each with whether a dot has to come before.
    users: HashMap<u32, Rc<[(u32, bool)]>>,
    /// Each with the file that declares it.
    names: HashSet<(u32, String)>,
    waiting_names: Vec<(u32, String)>,
    changed: Changed,
}

impl<'a> Spread<'a> {
    pub fn over(
        root: &'a Path,
        analysis: &'a Analysis,
        texts: HashMap<&'a ProjectPath, &'a [u8]>,
    ) -> Self {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (index, entry) in (0..).zip(&analysis.graph.entry_points) {
            for &(file, lines) in &entry.places {
                places.entry(file).or_default().push((lines, index));
            }
        }
        let files = (0..).zip(&analysis.graph.files).filter(|it| !it.1.is_test);
        Self {
            root,
            analysis,
            texts,
            indexes: files.map(|(index, it)| (&it.path, index)).collect(),
            places,
            sheets: HashMap::new(),
            users: HashMap::new(),
            names: HashSet::new(),
            waiting_names: Vec::new(),
            changed: Changed::default(),
        }
    }

    pub fn start_at(&mut self, path: &ProjectPath, lines: &Side, names: Vec<String>) {
        let Some(&file) = self.indexes.get(path) else {
            return;
        };
        names.iter().for_each(|it| self.add_name(file, it));
        for (number, statement) in lines {
            if !self.add_line(file, *number) && !statements::is_import(statement) {
                self.add_stray_line(file, *number, statement);
            }
        }
    }

    pub fn finish(mut self) -> Changed {
        let neighbours = Neighbours::of(&self.analysis.graph, &[]);
        loop {
            while let Some((home, name)) = self.waiting_names.pop() {
                self.follow(home, &name);
            }
            let functions = Vec::from_iter(self.changed.functions.iter().copied());
            self.add_values_made_by(&neighbours, &neighbours.ascend(&functions, &[]).functions);
            if self.waiting_names.is_empty() {
                return self.changed;
            }
        }
    }

    fn unit(&self, file: u32) -> Option<&'a Unit> {
        self.analysis.units.get(file as usize)
    }

    fn sheet(&mut self, file: u32) -> Rc<Sheet<'a>> {
        let (analysis, path) = (
            self.analysis,
            &self.analysis.graph.files[file as usize].path,
        );
        let sheet = self.sheets.entry(file).or_insert_with(|| {
            let given = self.texts.get(path).map(|it| it.to_vec());
            let text = given.unwrap_or_else(|| fs::read(path.under(self.root)).unwrap_or_default());
            Rc::new(match analysis.units.get(file as usize) {
                Some(unit) => Sheet::of_code(unit, &text),
                None => Sheet::of_proto(
                    &analysis.protos[file as usize - analysis.units.len()],
                    &text,
                ),
            })
        });
        Rc::clone(sheet)
    }

    fn add_name(&mut self, home: u32, name: &str) {
        if self.names.insert((home, name.to_owned())) {
            self.waiting_names.push((home, name.to_owned()));
        }
    }

    /// Returns whether there are any.
    fn add_entries_at(&mut self, file: u32, number: u32) -> bool {
        let places = self.places.get(&file).into_iter().flatten();
        let mut entries = places
            .filter(|it| (it.0[0]..=it.0[1]).contains(&number))
            .peekable();
        let has_any = entries.peek().is_some();
        self.changed.entries.extend(entries.map(|it| it.1));
        has_any
    }

    /// Returns whether the line belongs to anything.
    fn add_line(&mut self, file: u32, number: u32) -> bool {
        let (sheet, is_place) = (self.sheet(file), self.add_entries_at(file, number));
        let line = sheet.line(number);
        if let Some(function) = line.function {
            let first = self.analysis.graph.functions_of(file).start;
            self.changed.functions.insert(first + function);
            if !is_place {
                self.add_uses_of_subject(file, first + function, line);
            }
        }
        self.add_declarations(file, line);
        is_place || line.function.is_some() || !line.declarations.is_empty()
    }

    fn add_declarations(&mut self, file: u32, line: &Line) {
        let is_constant = |it: &&str| !it.contains(char::is_lowercase);
        for &(name, [first, last]) in &line.declarations {
            // A setting in a class or a table is read by its own name.
            match statements::subject(&line.code)
                .filter(is_constant)
                .filter(|_| first < last)
            {
                Some(setting) if setting != name => self.add_attribute(file, setting, name),
                _ => {
                    self.add_name(file, name);
                    // An attribute is read through `self`, which does not name the class.
                    let graph = &self.analysis.graph;
                    let is_member = |it: &u32| {
                        (first..=last).contains(&graph.functions[*it as usize].first_line)
                    };
                    let members = graph
                        .functions_of(file)
                        .filter(|_| line.function.is_none() && first < last);
                    self.changed.functions.extend(members.filter(is_member));
                }
            }
        }
    }

    /// One that nothing names is read in some other way, and so its owner has changed.
    fn add_attribute(&mut self, file: u32, attribute: &str, owner: &str) {
        let mentions = |this: &mut Self, user: u32| this.sheet(user).lines_with(attribute).len();
        let count: usize = self
            .users_of(file)
            .iter()
            .map(|it| mentions(self, it.0))
            .sum();
        self.add_name(file, if count > 1 { attribute } else { owner });
    }

    /// Go's `init` fills the package's variables, and a function with routes prepares their middleware.
    fn add_uses_of_subject(&mut self, file: u32, function: u32, line: &Line) {
        let function = &self.analysis.graph.functions[function as usize];
        let Some(subject) = statements::subject(&line.code) else {
            return;
        };
        if function.name == "init" && self.unit(file).is_some_and(|it| it.dialect == Dialect::Go) {
            self.add_name(file, subject);
        } else if self.places.contains_key(&file)
            && statements::assigned_names(&line.code).next() == Some(subject)
        {
            for &number in self.sheet(file).lines_with(subject) {
                if (function.line + 1..function.end_line).contains(&number) {
                    self.add_entries_at(file, number);
                }
            }
        }
    }

    /// For top-level code that declares nothing.
    fn add_stray_line(&mut self, file: u32, number: u32, statement: &str) {
        let (sheet, path) = (
            self.sheet(file),
            &self.analysis.graph.files[file as usize].path,
        );
        let code = &sheet.line(number).code;
        let mut first_words = words(statement);
        match (first_words.next(), first_words.next()) {
            (Some("exports"), Some(name)) => self.add_name(file, name),
            (Some("module"), Some("exports")) | (Some("export"), Some("default")) => {
                let mut names = Vec::from_iter(statements::assigned_names(code));
                // Whoever imports all of it names the file.
                names.extend((names.is_empty() && !statement.contains('{')).then(|| stem(path)));
                names.into_iter().for_each(|it| self.add_name(file, it));
            }
            (Some("package"), _) if self.unit(file).is_none() => {
                let places = self.places.get(&file).into_iter().flatten();
                self.changed.entries.extend(places.map(|it| it.1));
            }
            _ => statements::subject(statement)
                .into_iter()
                .for_each(|it| self.add_name(file, it)),
        }
    }

    fn follow(&mut self, home: u32, name: &str) {
        let qualified = format!(".{name}");
        for &(file, needs_dot) in self.users_of(home).iter() {
            let sheet = self.sheet(file);
            for &number in sheet.lines_with(name) {
                let code = &sheet.line(number).code;
                if (needs_dot && !code.contains(&qualified)) || self.add_line(file, number) {
                    continue;
                }
                // An import may hand it on, also under another name.
                self.add_name(file, statements::alias_of(code, name).unwrap_or(name));
                match statements::imported_names(code)[..] {
                    [(default, module), ..] if words(module).any(|it| it == name) => {
                        self.add_name(file, default)
                    }
                    [] if code.contains(['(', '=']) || code.contains("default") => {
                        self.add_stray_line(file, number, code)
                    }
                    _ => {}
                }
            }
        }
    }

    /// The top-level values that these functions compute, and the types for which libraries call them.
    fn add_values_made_by(&mut self, neighbours: &Neighbours, functions: &[u32]) {
        let (graph, all) = (
            &self.analysis.graph,
            HashSet::<u32>::from_iter(functions.iter().copied()),
        );
        for &index in functions.iter().filter(|&&it| !graph.file_of(it).is_test) {
            let function = &graph.functions[index as usize];
            if graph.is_top_level(index) {
                let sheet = self.sheet(function.file);
                let calls = graph
                    .calls_from(index)
                    .iter()
                    .filter(|it| all.contains(&it.to) && it.kind.is_made_there());
                let declarations = calls.flat_map(|it| &sheet.line(it.line).declarations);
                declarations.for_each(|it| self.add_name(function.file, it.0));
            } else if let Some((class, method)) = function.name.split_once('.') {
                let is_decorated = function.first_line < function.line;
                let is_hook = HOOKS.split_whitespace().any(|it| it == method)
                    || method.starts_with("__")
                    || is_decorated;
                let is_called = neighbours
                    .callers(index)
                    .any(|it| !graph.is_top_level(it) && !graph.file_of(it).is_test);
                if is_hook && !is_called && neighbours.entries_of(index).is_empty() {
                    self.add_name(function.file, class);
                }
            }
        }
    }

    fn users_of(&mut self, home: u32) -> Rc<[(u32, bool)]> {
        let analysis = self.analysis;
        let users = self.users.entry(home).or_insert_with(|| {
            let Some(own) = analysis.units.get(home as usize) else {
                return (analysis.units.len()..analysis.graph.files.len())
                    .map(|it| (it as u32, false))
                    .collect();
            };
            let is_go = own.dialect == Dialect::Go;
            let others = (0..)
                .zip(&analysis.units)
                .filter(|it| it.1.dialect == own.dialect && !it.1.is_test);
            let users = others.filter_map(|(index, it)| {
                match index == home || (is_go && it.path.folder() == own.path.folder()) {
                    true => Some((index, false)),
                    false => may_import(it, own).then_some((index, is_go)),
                }
            });
            users.collect()
        });
        Rc::clone(users)
    }
}

fn stem(path: &ProjectPath) -> &str {
    path.file_name().split('.').next().unwrap_or_default()
}

/// Whether an import of the one names the other or its folder, which may hand on what it has.
fn may_import(user: &Unit, home: &Unit) -> bool {
    let folder = home.path.folder().rsplit('/').next().unwrap_or_default();
    let (is_go, is_beside) = (
        home.dialect == Dialect::Go,
        user.path.folder() == home.path.folder(),
    );
    user.facts.imports().any(|specifier| {
        let mut names = specifier.split(['/', '.']).filter(|it| !it.is_empty());
        let may_be_root = is_go && folder.is_empty() && specifier.contains('.');
        let names_file = !is_go && names.clone().any(|it| it == stem(&home.path));
        may_be_root
            || names_file
            || (is_beside && specifier == ".")
            || names.next_back() == Some(folder)
    })
}
