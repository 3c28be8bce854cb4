//! Turns each file's steps and calls into edges.

use std::sync::LazyLock;

use covlens_model::facts::{
    self, Action, Call, CallForm, EXPORTED, GETTER, MODULE, NOTHING, SETTER, Step,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::{FOREIGN, UNKNOWN};
use super::{Edge, Flow, Kind, Site, ValueId};
use crate::program::{Dialect, Imported, Name, Node, Place};

/// What an accessor's site has in the place of a call of its own.
static ACCESS: LazyLock<Call> = LazyLock::new(|| Call {
    form: CallForm::Implicit,
    ..Call::default()
});

#[derive(Default)]
struct Loading<'a> {
    /// By Python's folders without `__init__.py`, a node that holds the package.
    folders: FxHashMap<&'a str, Node>,
    /// By the property's name, those of its getters and setters.
    getters: FxHashMap<&'a str, &'a str>,
    setters: FxHashMap<&'a str, &'a str>,
    /// Such as `__iter__`.
    special_methods: FxHashSet<&'a str>,
}

impl<'a> Flow<'a> {
    pub(super) fn load_program(&mut self) {
        let program = self.program;
        let mut loading = Loading::default();
        let mut go_packages: FxHashMap<(&str, &str), ValueId> = FxHashMap::default();
        for place in program.places() {
            let module = match place.unit.dialect {
                Dialect::Go => {
                    let package = (
                        place.unit.path.folder(),
                        place.name(place.unit.facts.package),
                    );
                    *go_packages
                        .entry(package)
                        .or_insert_with(|| self.new_object(Kind::Module))
                }
                _ => {
                    loading.note_special_members(place);
                    self.new_object(Kind::Module)
                }
            };
            self.add(place.node(MODULE), module);
        }
        self.nest_python_modules(&mut loading);
        for place in program.places() {
            place
                .unit
                .facts
                .steps
                .iter()
                .for_each(|it| self.load_step(&mut loading, place, it));
            for call in &place.unit.facts.calls {
                let is_special = call.form == CallForm::Implicit && call.callee == NOTHING;
                if !is_special || loading.special_methods.contains(place.name(call.name)) {
                    let name = self.global_name(place, call.name);
                    self.add_site(Site::new(place, call, name));
                }
            }
            self.load_plugin_folders(place);
        }
    }

    /// Each is a member of its package.
    fn nest_python_modules(&mut self, loading: &mut Loading<'a>) {
        let modules = &self.program.imports.python_modules;
        for (path, &module) in modules.iter().filter(|it| !it.0.is_empty()) {
            let (package, name) = path.rsplit_once('/').unwrap_or(("", path));
            let [package, module] = [modules[package], module].map(|it| self.node_of(loading, it));
            let name = self.names.id(name);
            self.connect(package, Edge::Store(name, module));
        }
    }

    fn node_of(&mut self, loading: &mut Loading<'a>, imported: Imported<'a>) -> Node {
        match imported {
            Imported::File(index) => self.program.place(index).node(EXPORTED),
            Imported::Folder(path) => *loading.folders.entry(path).or_insert_with(|| {
                let (node, package) = (self.new_node(), self.new_object(Kind::Module));
                self.add(node, package);
                node
            }),
            Imported::Foreign | Imported::Missing => NOTHING,
        }
    }

    fn load_step(&mut self, loading: &mut Loading<'a>, place: Place<'a>, step: &Step) {
        let (from, to) = (place.node(step.from), place.node(step.to));
        match step.action {
            Action::Copy | Action::Narrow(NOTHING) => self.copy(from, to),
            Action::Narrow(class) => self.connect(place.node(class), Edge::Narrow(from, to)),
            Action::Object(kind) => self.add_new_object(to, kind.into()),
            Action::Function(index) => {
                self.add_new_object(to, Kind::Function(place.function(index)))
            }
            Action::Unknown => self.add(to, UNKNOWN),
            Action::Foreign => self.add(to, FOREIGN),
            Action::Import(specifier) => self.import(loading, place, place.name(specifier), to),
            Action::Text(_) | Action::Join(_) => {}
            Action::Load(name) => self.load_member(place, name, from, to),
            Action::Read(name, function) => {
                self.load_member(place, name, from, to);
                self.access(place, function, loading.getters.get(place.name(name)), from);
            }
            Action::Write(name, function) => {
                self.store_member(place, name, Edge::Store, from, to);
                self.access(place, function, loading.setters.get(place.name(name)), to);
            }
            Action::Store(name) => self.store_member(place, name, Edge::Store, from, to),
            Action::Define(name) => self.store_member(place, name, Edge::Define, from, to),
            Action::LoadAll(start) => {
                let start = self.global_name(place, start);
                self.connect(from, Edge::LoadAll(start, to));
            }
            Action::Inherit => self.connect(to, Edge::Inherit(from)),
            Action::Instantiate => self.connect(from, Edge::Instantiate(to)),
            Action::InstantiateAny => self.connect(from, Edge::InstantiateAny(to)),
            Action::Collect => self.connect(from, Edge::Collect(to)),
        }
    }

    fn add_new_object(&mut self, node: Node, kind: Kind) {
        let object = self.new_object(kind);
        self.add(node, object);
    }

    fn load_member(&mut self, place: Place<'a>, name: facts::Name, base: Node, to: Node) {
        if to != NOTHING {
            self.add_if_type_of_client(place, place.name(name), to);
            let name = self.global_name(place, name);
            self.connect(base, Edge::Load(name, to));
        }
    }

    fn store_member(
        &mut self,
        place: Place<'a>,
        name: facts::Name,
        edge: fn(Name, Node) -> Edge,
        from: Node,
        base: Node,
    ) {
        if from != NOTHING {
            let name = self.global_name(place, name);
            self.connect(base, edge(name, from));
        }
    }

    fn access(&mut self, place: Place<'a>, function: u32, accessor: Option<&&'a str>, base: Node) {
        if let Some(accessor) = accessor {
            let site = Site {
                caller: place.function(function),
                receiver: base,
                ..Site::new(place, &ACCESS, self.names.id(accessor))
            };
            self.add_site(site);
        }
    }

    fn import(
        &mut self,
        loading: &mut Loading<'a>,
        place: Place<'a>,
        specifier: &'a str,
        to: Node,
    ) {
        match self.program.imports.find(place.unit, specifier) {
            Imported::Missing => self.add(to, UNKNOWN),
            Imported::Foreign => {
                let library = self.library(specifier);
                self.add(to, library);
            }
            imported => {
                let module = self.node_of(loading, imported);
                self.copy(module, to);
                self.add_true_name(place, specifier, imported);
            }
        }
    }

    /// A Go package need not be called like its folder.
    fn add_true_name(&mut self, importer: Place<'a>, import_path: &str, imported: Imported) {
        if let (Dialect::Go, Imported::File(index)) = (importer.unit.dialect, imported) {
            let package = self.program.place(index);
            if import_path.rsplit('/').next() != Some(package.name(package.unit.facts.package)) {
                let name = self.global_name(package, package.unit.facts.package);
                self.connect(
                    importer.node(MODULE),
                    Edge::Store(name, package.node(EXPORTED)),
                );
            }
        }
    }
}

impl<'a> Loading<'a> {
    /// Reading an attribute or looping is a call only if some class has made it one.
    fn note_special_members(&mut self, place: Place<'a>) {
        for step in &place.unit.facts.steps {
            if let Action::Define(name) = step.action {
                let name = place.name(name);
                self.getters
                    .extend(name.strip_prefix(GETTER).map(|it| (it, name)));
                self.setters
                    .extend(name.strip_prefix(SETTER).map(|it| (it, name)));
                self.special_methods
                    .extend(name.starts_with("__").then_some(name));
            }
        }
    }
}
