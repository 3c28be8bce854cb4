//! Gives each program of a mirror the agent that reports its hits.
//!
//! Only `package main` imports the agent, so the other packages are initialised in their usual order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use covlens_model::ContentHash;
use regex::bytes::Regex;

use super::mirror::PACKAGE_FOLDER;
use super::modules;
use super::runtime::{AGENT, AGENTS_WAY_IN};
use super::sources::{Source, string_literal};
use crate::{LiveTarget, runtime_files};

static MAIN_CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?-u)\A(?:\xEF\xBB\xBF)?(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*package\s+main\b";
    Regex::new(pattern).expect("it is a valid pattern")
});

/// By the folder of each module that has probes, their import path.
type Runtimes<'a> = BTreeMap<&'a Path, String>;

pub fn add_agents(
    mirror: &Path,
    target: &LiveTarget,
    sources: &[Source],
    runtimes: &Runtimes,
) -> Result<()> {
    let mut files_by_module: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
    let mut paths = Vec::new();
    find_go_files(mirror, Path::new(""), &mut paths)?;
    for path in &paths {
        if let Some(module) = modules::module_of(mirror, path) {
            files_by_module
                .entry(module)
                .or_default()
                .push(mirror.join(path));
        }
    }
    for module in runtimes.keys() {
        let (name, text) = AGENTS_WAY_IN;
        fs::write(
            mirror
                .join(module)
                .join(PACKAGE_FOLDER)
                .join(format!("covlens_{name}")),
            text,
        )?;
    }

    for (module, files) in &files_by_module {
        let linked = linked_modules(mirror, module, &files_by_module)?;
        let linked = Vec::from_iter(runtimes.iter().filter(|it| linked.contains(it.0)));
        let name = modules::module_path(&mirror.join(module).join("go.mod"));
        let Some(name) = name.filter(|_| !linked.is_empty()) else {
            continue;
        };
        let folder = mirror.join(module).join(PACKAGE_FOLDER).join("agent");
        runtime_files::write(&folder, AGENT)?;
        fs::write(
            folder.join("settings.go"),
            settings(mirror, target, sources, &linked),
        )?;
        for file in files {
            import_if_main(file, &format!("{name}/{PACKAGE_FOLDER}/agent"))?;
        }
    }
    Ok(())
}

/// Those that `go build` may compile, as paths from `root`.
fn find_go_files(root: &Path, folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let (name, kind) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.file_type()?,
        );
        if name.starts_with(['.', '_']) || ["testdata", "vendor", PACKAGE_FOLDER].contains(&&*name)
        {
            continue;
        }
        if kind.is_dir() {
            find_go_files(root, &folder.join(name), found)?;
        } else if kind.is_file() && name.ends_with(".go") && !name.ends_with("_test.go") {
            found.push(folder.join(name));
        }
    }
    Ok(())
}

/// The module itself, and the mirror's others that its build takes from the mirror.
fn linked_modules<'a>(
    mirror: &Path,
    main: &'a Path,
    files_by_module: &BTreeMap<&'a Path, Vec<PathBuf>>,
) -> Result<BTreeSet<&'a Path>> {
    let local = local_folders(&mirror.join(main), mirror);
    let is_local = |module: &&Path| {
        mirror
            .join(module)
            .canonicalize()
            .is_ok_and(|it| local.contains(&it))
    };
    let candidates = files_by_module.keys().copied().filter(is_local);
    let candidates = candidates.filter_map(|module| {
        let name = modules::module_path(&mirror.join(module).join("go.mod"))?;
        let import = Regex::new(&format!("\"{}[\"/]", regex::escape(&name))).ok()?;
        Some((module, import))
    });
    let candidates = Vec::from_iter(candidates);

    let mut linked = BTreeSet::from([main]);
    let mut waiting = vec![main];
    while let Some(module) = waiting.pop().filter(|_| !candidates.is_empty()) {
        for file in &files_by_module[module] {
            let text = fs::read(file)?;
            let imported = candidates.iter().filter(|it| it.1.is_match(&text));
            waiting.extend(imported.map(|it| it.0).filter(|it| linked.insert(it)));
        }
    }
    Ok(linked)
}

/// Those that a workspace uses, or that replace a dependency. Vendored copies have no probes.
fn local_folders(module: &Path, mirror: &Path) -> BTreeSet<PathBuf> {
    let mut above = module.ancestors().take_while(|it| it.starts_with(mirror));
    let workspace = above.find(|it| it.join("go.work").is_file());
    if workspace
        .unwrap_or(module)
        .join("vendor/modules.txt")
        .exists()
    {
        return BTreeSet::new();
    }
    let replacements = modules::directive(&module.join("go.mod"), "replace").into_iter();
    let mut folders = Vec::from_iter(replacements.filter_map(|it| {
        let (_, folder) = it.split_once("=>")?;
        Some(module.join(folder.trim().trim_matches('"')))
    }));
    if let Some(workspace) = workspace {
        let used = modules::directive(&workspace.join("go.work"), "use");
        folders.extend(used.iter().map(|it| workspace.join(it)));
    }
    folders
        .iter()
        .filter_map(|it| it.canonicalize().ok())
        .collect()
}

fn settings(
    mirror: &Path,
    target: &LiveTarget,
    sources: &[Source],
    linked: &[(&&Path, &String)],
) -> String {
    let (mut imports, mut entries) = (String::new(), String::new());
    for (number, (module, import_path)) in linked.iter().enumerate() {
        imports += &format!("import probes{number} {}\n", string_literal(import_path));
        let is_own = |it: &&Source| {
            modules::module_of(mirror, Path::new(it.path.as_str())) == Some(**module)
        };
        let files = sources.iter().filter(is_own).map(|it| {
            format!(
                "{{{}, {}, {}}}, ",
                it.first_slot, it.probe_count, it.first_slot_in_record
            )
        });
        entries += &format!(
            "\t{{probes{number}.CovlensTake, &probes{number}.CovlensEnd, []file{{{}}}}},\n",
            String::from_iter(files)
        );
    }
    format!(
        "package agent\n\n{imports}\nconst (\n\tdefaultServer = {}\n\ttoken = {}\n\tdeployment = \"{}\"\n)\n\n\
         var modules = []module{{\n{entries}}}\n",
        string_literal(target.server),
        string_literal(target.token),
        ContentHash::of(target.token.as_bytes()),
    )
}

fn import_if_main(file: &Path, agent: &str) -> Result<()> {
    let text = fs::read(file)?;
    if let Some(clause) = MAIN_CLAUSE.find(&text) {
        let (before, after) = text.split_at(clause.end());
        let import = format!(";import _ {}", string_literal(agent));
        // The copy may be read-only.
        fs::remove_file(file)?;
        fs::write(file, [before, import.as_bytes(), after].concat())?;
    }
    Ok(())
}
