//! Finds the file or package that an import names.

use rustc_hash::FxHashMap;

use super::{Dialect, Layout, Unit};

const SCRIPT_ENDINGS: [&str; 9] = [
    "", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts",
];

#[derive(Clone, Copy)]
pub enum Imported<'a> {
    /// For a Go package, one of its files.
    File(u32),
    /// A Python package without `__init__.py`.
    Folder(&'a str),
    /// It is none of the project's.
    Foreign,
    /// It should be the project's, and is not there.
    Missing,
}

pub struct Imports<'a> {
    layout: &'a Layout,
    files: FxHashMap<&'a str, u32>,
    go_packages: FxHashMap<&'a str, u32>,
    /// By the path without `.py` or `/__init__.py`.
    pub python_modules: FxHashMap<&'a str, Imported<'a>>,
    /// By name, the paths of the packages that lie in no other.
    outermost_packages: FxHashMap<&'a str, Vec<&'a str>>,
}

pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/')
        .map(|(end, _)| &path[..end])
        .chain([""])
}

/// `None` if it leads out of the project.
pub fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

impl<'a> Imports<'a> {
    pub fn new(units: &'a [Unit], layout: &'a Layout) -> Self {
        let mut imports = Self {
            layout,
            files: (0..)
                .zip(units)
                .map(|(index, it)| (it.path.as_str(), index))
                .collect(),
            go_packages: FxHashMap::default(),
            python_modules: FxHashMap::default(),
            outermost_packages: FxHashMap::default(),
        };
        for (index, unit) in (0..).zip(units) {
            let (path, folder) = (unit.path.as_str(), unit.path.folder());
            match unit.dialect {
                Dialect::Go if !unit.is_test => {
                    _ = imports.go_packages.entry(folder).or_insert(index)
                }
                Dialect::Python => imports.add_python_module(path, folder, index),
                _ => {}
            }
        }
        imports
    }

    fn add_python_module(&mut self, path: &'a str, folder: &'a str, index: u32) {
        for above in folders_above(path) {
            self.python_modules
                .entry(above)
                .or_insert(Imported::Folder(above));
        }
        let is_package = path.rsplit('/').next() == Some("__init__.py");
        let module = if is_package {
            folder
        } else {
            path.trim_end_matches(".py")
        };
        self.python_modules.insert(module, Imported::File(index));
        let (parent, name) = module.rsplit_once('/').unwrap_or(("", module));
        if is_package && !self.is_python_package(parent) {
            self.outermost_packages
                .entry(name)
                .or_default()
                .push(module);
        }
    }

    fn is_python_package(&self, folder: &str) -> bool {
        joined(folder, "__init__.py").is_some_and(|it| self.files.contains_key(&*it))
    }

    pub fn find(&self, importer: &Unit, specifier: &str) -> Imported<'a> {
        let found = match importer.dialect {
            Dialect::Go => self.go_package(importer, specifier).map(Imported::File),
            Dialect::Python => self.python_module(importer, specifier),
            Dialect::JavaScript => self.script(importer, specifier).map(Imported::File),
        };
        // Generated stubs are left out of the graph on purpose.
        let is_own = specifier.starts_with('.') && !specifier.contains("_pb");
        found.unwrap_or(if is_own {
            Imported::Missing
        } else {
            Imported::Foreign
        })
    }

    fn go_package(&self, importer: &Unit, import_path: &str) -> Option<u32> {
        let candidates = self
            .layout
            .go_modules
            .iter()
            .filter_map(|(module, folder)| {
                // The standard library's import paths have no module in them.
                let rest = import_path.strip_prefix(if module == "std" { "" } else { module })?;
                (module == "std" || rest.is_empty() || rest.starts_with('/')).then_some(())?;
                let file = self.go_packages.get(&*joined(folder, rest)?)?;
                Some((
                    (importer.path.as_str().starts_with(folder), module.len()),
                    *file,
                ))
            });
        Some(candidates.max()?.1)
    }

    fn python_module(&self, importer: &Unit, dotted: &str) -> Option<Imported<'a>> {
        let name = dotted.trim_start_matches('.');
        let relative = name.replace('.', "/");
        let below = |folder: &str| {
            self.python_modules
                .get(&*joined(folder, &relative)?)
                .copied()
        };
        let mut above = folders_above(importer.path.as_str());
        if name.len() < dotted.len() {
            return below(above.nth(dotted.len() - name.len() - 1)?);
        }
        let roots = above.filter(|it| it.is_empty() || !self.is_python_package(it));
        let mut roots = roots.flat_map(|it| [it.to_owned(), format!("{it}/src")]);
        let elsewhere = || match self.outermost_packages.get(name.split('.').next()?)?[..] {
            [only] => below(only.rsplit_once('/').map_or("", |it| it.0)),
            _ => None,
        };
        // A script's own folder is searched too, even if it is a package.
        let beside =
            || below(importer.path.folder()).filter(|_| importer.path.file_name().contains("main"));
        roots
            .find_map(|it| below(&it))
            .or_else(elsewhere)
            .or_else(beside)
    }

    fn script(&self, importer: &Unit, specifier: &str) -> Option<u32> {
        if specifier.starts_with('.') {
            return self.script_at(&joined(importer.path.folder(), specifier)?);
        }
        let aliases = self.layout.aliases.iter();
        let mut aliased = aliases
            .filter(|it| importer.path.as_str().starts_with(&it.0))
            .filter_map(|(_, pattern, target)| match pattern.strip_suffix('*') {
                Some(start) => Some(target.replace('*', specifier.strip_prefix(start)?)),
                None => (pattern == specifier).then(|| target.clone()),
            });
        let in_package = || {
            self.layout
                .npm_packages
                .iter()
                .find_map(|(name, folder, _)| {
                    let rest = specifier
                        .strip_prefix(name)
                        .filter(|it| it.is_empty() || it.starts_with('/'))?;
                    let within = |place: String| self.script_at(&joined(&place, rest)?);
                    within(folder.clone()).or_else(|| within(format!("{folder}/src")))
                })
        };
        aliased
            .find_map(|it| self.script_at(&joined("", &it)?))
            .or_else(in_package)
    }

    fn script_at(&self, path: &str) -> Option<u32> {
        let file = |path: &str| {
            // TypeScript names a file by what it is compiled to.
            let stem = [".js", ".mjs", ".cjs", ".jsx"]
                .iter()
                .find_map(|it| path.strip_suffix(it));
            let mut names = [path]
                .into_iter()
                .chain(stem)
                .flat_map(|it| SCRIPT_ENDINGS.map(|ending| format!("{it}{ending}")));
            names.find_map(|it| self.files.get(&*it).copied())
        };
        let packages = self.layout.npm_packages.iter().filter(|it| it.1 == path);
        let entries = packages.flat_map(|it| &it.2).map(String::as_str);
        let mut inner = entries
            .chain(["index", "src/index"])
            .filter_map(|it| joined(path, it));
        file(path).or_else(|| inner.find_map(|it| file(&it)))
    }
}
