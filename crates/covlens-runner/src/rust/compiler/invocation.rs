//! The command line of rustc or rustdoc.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Invocation {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

impl Invocation {
    /// Of an option in any of its forms: `--name value`, `--name=value` and `-Cvalue`.
    pub fn values(&self, option: &str) -> Vec<&str> {
        let words = Vec::from_iter(
            self.arguments
                .iter()
                .map(|it| it.to_str().unwrap_or_default()),
        );
        let values = words.iter().enumerate().filter_map(|(index, word)| {
            match word.strip_prefix(option)? {
                "" => words.get(index + 1).copied(),
                rest if option.starts_with("--") => rest.strip_prefix('='),
                rest => Some(rest),
            }
        });
        values.collect()
    }

    pub fn value(&self, option: &str) -> Option<&str> {
        self.values(option).pop()
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|it| it == flag)
    }

    pub fn remove(&mut self, option: &str) {
        let mut is_value = false;
        self.arguments.retain(|word| {
            let is_joined = word.to_string_lossy().starts_with(&format!("{option}="));
            let was_value = std::mem::replace(&mut is_value, word == option);
            !(was_value || is_value || is_joined)
        });
    }

    pub fn add(&mut self, option: &str, value: impl AsRef<OsStr>) {
        self.arguments
            .extend([option.into(), value.as_ref().to_owned()]);
    }

    /// The index of the crate's first file.
    pub fn source_index(&self) -> Option<usize> {
        let is_source = |it: &OsString| Path::new(it).extension().is_some_and(|it| it == "rs");
        (self.arguments.iter()).position(|it| is_source(it) && Path::new(it).is_file())
    }

    pub fn source(&self) -> Option<&Path> {
        Some(Path::new(&self.arguments[self.source_index()?]))
    }

    pub fn emits(&self, kind: &str) -> bool {
        let lists = self.values("--emit");
        (lists.is_empty() && kind == "link")
            || lists
                .iter()
                .any(|list| list.split(',').any(|it| it == kind))
    }

    pub fn has_crate_type(&self, kind: &str) -> bool {
        let lists = self.values("--crate-type");
        lists
            .iter()
            .any(|list| list.split(',').any(|it| it == kind))
    }

    pub fn crate_name(&self) -> String {
        let of_file = self.source().and_then(Path::file_stem).unwrap_or_default();
        (self.value("--crate-name")).map_or_else(|| of_file.to_string_lossy().into(), str::to_owned)
    }

    /// The name of its products, without prefix and extension.
    pub fn stem(&self) -> String {
        let mut settings = self.values("-C").into_iter();
        let suffix = settings.find_map(|it| it.strip_prefix("extra-filename="));
        self.crate_name() + suffix.unwrap_or_default()
    }

    pub fn libraries(&self) -> Vec<PathBuf> {
        let externs = self.values("--extern").into_iter();
        externs
            .filter_map(|it| Some(it.split_once('=')?.1.into()))
            .collect()
    }

    /// The start of the ids of its tests, which is what nextest calls the program.
    pub fn program_name(&self) -> String {
        let Ok(package) = env::var("CARGO_PKG_NAME") else {
            return self.crate_name();
        };
        let is_example = self
            .value("--out-dir")
            .is_some_and(|it| it.ends_with("examples"));
        let source = self.source().unwrap_or(Path::new(""));
        let mut names = source.iter().rev().take(2).map(Path::new);
        let spelt = names.find_map(|it| {
            let name = it.file_stem()?.to_str()?;
            (name.replace('-', "_") == self.crate_name()).then_some(name)
        });
        let target = spelt.map_or_else(|| self.crate_name(), str::to_owned);
        match env::var("CARGO_BIN_NAME") {
            _ if is_example => format!("{package}::example/{target}"),
            Ok(name) => format!("{package}::bin/{name}"),
            // Cargo gives this to integration tests and benchmarks alone.
            _ if env::var_os("CARGO_TARGET_TMPDIR").is_some() => format!("{package}::{target}"),
            _ => package,
        }
    }
}
