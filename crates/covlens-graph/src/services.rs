//! Names the service of each entry point and file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use covlens_model::graph::{EntryPoint, Graph};
use rustc_hash::FxHashMap;

use crate::apis::Entry;
use crate::program::{Dialect, Imported, Place, Program};

/// These say nothing of which service a folder holds.
const PLAIN_FOLDERS: [&str; 8] = [
    "src", "cmd", "app", "lib", "main", "server", "internal", "bin",
];

pub fn name(program: &Program, entries: Vec<Entry>, graph: &mut Graph) {
    let servers = BTreeSet::from_iter(entries.iter().filter_map(|it| it.server));
    let homes = homes_of(program, &servers);
    let layout = program.layout;
    let mut names: BTreeMap<&str, String> = homes
        .values()
        .map(|&it| (it, name_of(program, it)))
        .collect();
    names.extend(
        layout
            .configured_services
            .iter()
            .map(|(name, folder)| (&**folder, name.clone())),
    );
    let configured = |path: &str| {
        let around = layout
            .configured_services
            .iter()
            .filter(|it| Path::new(path).starts_with(&it.1));
        around.max_by_key(|it| it.1.len()).map(|it| it.0.clone())
    };
    let around = |path: &str| {
        Path::new(path)
            .ancestors()
            .find_map(|it| names.get(it.to_str()?))
            .cloned()
    };
    for file in &mut graph.files {
        file.service = configured(file.path.as_str()).or_else(|| around(file.path.as_str()));
    }

    let mut merged: BTreeMap<_, EntryPoint> = BTreeMap::new();
    for entry in entries {
        let path = graph.files[entry.server.unwrap_or(entry.places[0].0) as usize]
            .path
            .as_str();
        let service = (configured(path).or_else(|| around(homes.get(&entry.server?)?)))
            .or_else(|| around(path))
            .unwrap_or_else(|| name_of(program, package_of(program, path)));
        let key = (service.clone(), entry.address.clone(), entry.function);
        let whole = merged.entry(key).or_insert_with(|| EntryPoint {
            service,
            address: entry.address,
            function: entry.function,
            guards: Vec::new(),
            places: Vec::new(),
        });
        whole
            .guards
            .extend(entry.guards.into_iter().filter(|it| *it != entry.function));
        whole.places.extend(entry.places);
    }
    graph.entry_points = merged.into_values().collect();
    for entry in &mut graph.entry_points {
        entry.guards.sort_unstable();
        entry.guards.dedup();
    }
}

fn name_of(program: &Program, folder: &str) -> String {
    let name = folder
        .rsplit('/')
        .find(|it| !it.is_empty() && !PLAIN_FOLDERS.contains(it));
    name.unwrap_or(&program.layout.project).to_owned()
}

/// The nearest folder with a manifest, or else the root.
fn package_of<'a>(program: &Program<'a>, path: &str) -> &'a str {
    let around = program
        .layout
        .package_folders
        .iter()
        .filter(|it| Path::new(path).starts_with(it));
    around.max_by_key(|it| it.len()).map_or("", String::as_str)
}

/// By the file that makes a server, the folder of its service: that of its package, unless the
/// package has servers in several.
fn homes_of<'a>(program: &Program<'a>, servers: &BTreeSet<u32>) -> BTreeMap<u32, &'a str> {
    let importers = if servers.is_empty() {
        FxHashMap::default()
    } else {
        go_importers(program)
    };
    let own_folder = |&server: &u32| {
        let place = program.place(server);
        (
            server,
            program_that_has(place, &importers).unwrap_or(place.unit.path.folder()),
        )
    };
    let folders = Vec::from_iter(servers.iter().map(own_folder));
    let mut names_by_package: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (_, folder) in &folders {
        names_by_package
            .entry(package_of(program, folder))
            .or_default()
            .insert(name_of(program, folder));
    }
    let homes = folders.into_iter().map(|(server, folder)| {
        let package = package_of(program, folder);
        (
            server,
            if names_by_package[package].len() > 1 {
                folder
            } else {
                package
            },
        )
    });
    homes.collect()
}

/// By the folder of each Go package, the files that import it.
fn go_importers<'a>(program: &Program<'a>) -> FxHashMap<&'a str, Vec<Place<'a>>> {
    let mut importers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for place in program
        .places()
        .filter(|it| it.unit.dialect == Dialect::Go && !it.unit.is_test)
    {
        let imports = place
            .unit
            .facts
            .imports()
            .map(|it| program.imports.find(place.unit, it));
        for imported in imports {
            if let Imported::File(index) = imported {
                importers
                    .entry(program.place(index).unit.path.folder())
                    .or_default()
                    .push(place);
            }
        }
    }
    importers
}

/// The folder of the only `package main` that the file is built into.
fn program_that_has<'a>(
    file: Place<'a>,
    importers: &FxHashMap<&str, Vec<Place<'a>>>,
) -> Option<&'a str> {
    let (mut seen, mut mains, mut waiting) = (BTreeSet::new(), Vec::new(), vec![file]);
    while let Some(place) = waiting.pop() {
        let folder = place.unit.path.folder();
        if seen.insert(folder) {
            mains.extend((place.name(place.unit.facts.package) == "main").then_some(folder));
            waiting.extend(importers.get(folder).into_iter().flatten());
        }
    }
    mains.first().copied().filter(|_| mains.len() == 1)
}
