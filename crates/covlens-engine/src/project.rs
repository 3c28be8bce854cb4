//! A project's root, its settings and its `.covlens/` folder.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use covlens_model::{ContentHash, FileRecord, ProjectPath, Record};
use covlens_store::{Store, TestHits};

use crate::portable;
use crate::settings::{self, Settings};

pub(crate) const DATA_FOLDER: &str = ".covlens";
const DATABASE: &str = "records.db";

/// Prettier reads only the `.gitignore` of the root, and `prettier --check .` may be part of a
/// project's test command. It takes any JSON to have its pragma, unless it is read as a script.
const NOT_FOR_PRETTIER: &str = r#"{
  "requirePragma": true,
  "overrides": [{ "files": ["*.json", ".prettierrc"], "options": { "parser": "babel" } }]
}
"#;

pub struct Project {
    pub root: PathBuf,
    pub working_folder: PathBuf,
    pub(crate) settings: Settings,
    warnings: Mutex<Vec<String>>,
}

impl Project {
    pub fn find(working_folder: &Path) -> Result<Self> {
        let working_folder = working_folder.canonicalize()?;
        let is_root =
            |it: &&Path| it.join(settings::FILE_NAME).is_file() || it.join(DATA_FOLDER).is_dir();
        let root = working_folder.ancestors().find(is_root);
        let root = root.unwrap_or(&working_folder).to_owned();
        Ok(Self {
            settings: Settings::read(&root)?,
            root,
            working_folder,
            warnings: Mutex::default(),
        })
    }

    /// The project with this canonical root, whatever lies above it.
    pub(crate) fn at(root: &Path) -> Result<Self> {
        Ok(Self {
            settings: Settings::read(root)?,
            root: root.to_owned(),
            working_folder: root.to_owned(),
            warnings: Mutex::default(),
        })
    }

    /// For trouble with something that a command does on the side.
    pub(crate) fn warn(&self, warning: String) {
        let mut warnings = self
            .warnings
            .lock()
            .expect("nothing panics under this lock");
        warnings.push(warning);
    }

    /// Those that the user has not been told yet.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(
            &mut self
                .warnings
                .lock()
                .expect("nothing panics under this lock"),
        )
    }

    /// A path that the user typed, relative to the root. `None` if it lies outside.
    pub(crate) fn relative(&self, typed: &Path) -> Option<PathBuf> {
        let mut absolute = PathBuf::new();
        for component in self.working_folder.join(typed).components() {
            match component {
                Component::ParentDir => drop(absolute.pop()),
                other => absolute.push(other),
            }
        }
        let below_root = |path: &Path| Some(path.strip_prefix(&self.root).ok()?.to_owned());
        below_root(&absolute).or_else(|| below_root(&absolute.canonicalize().ok()?))
    }

    /// The file that the user means, by a path from the working folder or from the root.
    pub fn file_in<'r>(&self, record: &'r Record, typed: &Path) -> Result<&'r FileRecord> {
        let readings = [self.relative(typed), Some(typed.to_owned())];
        let mut paths = readings.iter().flatten();
        let found = paths.find_map(|path| record.file(&ProjectPath::from_relative(path)?));
        found.with_context(|| {
            let name = typed.file_name().unwrap_or_default();
            let mut files = record.files.iter();
            let hint = match files.find(|file| name.eq_ignore_ascii_case(file.path.file_name())) {
                Some(namesake) => format!("did you mean {}?", namesake.path),
                None => "`covlens report` lists them".to_owned(),
            };
            format!(
                "{} is not among the record's sources; {hint}",
                typed.display()
            )
        })
    }

    /// A path in `.covlens/`, which is created if need be.
    pub fn data_path(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(DATA_FOLDER);
        let ignore_file = folder.join(".gitignore");
        // A full disk may have left it empty.
        if !ignore_file.metadata().is_ok_and(|it| it.len() > 0) {
            fs::create_dir_all(&folder)
                .and_then(|()| fs::write(folder.join(".prettierrc"), NOT_FOR_PRETTIER))
                .and_then(|()| fs::write(ignore_file, "*\n"))
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        Ok(folder.join(name))
    }

    pub(crate) fn store(&self) -> Result<Store> {
        Store::open(&self.data_path(DATABASE)?)
    }

    /// Held from reading the current record to adding its successor, so that no append is lost.
    pub(crate) fn lock_current_record(&self) -> Result<File> {
        let lock = File::create(self.data_path("records.lock")?)?;
        lock.lock()?;
        Ok(lock)
    }

    pub fn current_record_if_any(&self, hits: TestHits) -> Result<Option<Record>> {
        if !self.root.join(DATA_FOLDER).join(DATABASE).exists() {
            return Ok(None);
        }
        self.store()?.current(hits)
    }

    /// For answers: tests have the ids that their runner gives them on this machine.
    pub fn current_record(&self, hits: TestHits) -> Result<Record> {
        Ok(self.with_local_ids(self.current_record_as_stored(hits)?))
    }

    /// The current record if this label went into it, or else the newest that has the label.
    pub fn record_with_label(&self, label: &str) -> Result<Record> {
        let current = self.current_record(TestHits::Leave)?;
        let labels = Vec::from_iter(current.platforms.iter().map(|it| &*it.label));
        if labels.contains(&label) {
            return Ok(current);
        }
        let earlier = self.store()?.labelled(label)?.with_context(|| {
            let own = current
                .origin
                .label
                .as_deref()
                .filter(|_| labels.is_empty());
            let known = Vec::from_iter(labels.iter().copied().chain(own));
            format!("no record has the label `{label}`; the current one has {known:?}")
        })?;
        Ok(self.with_local_ids(earlier))
    }

    fn with_local_ids(&self, mut record: Record) -> Record {
        for test in &mut record.tests {
            test.id = portable::local_test_id(&self.root, &test.id);
        }
        record
    }

    pub(crate) fn current_record_as_stored(&self, hits: TestHits) -> Result<Record> {
        let root = self.root.display();
        self.current_record_if_any(hits)?.with_context(|| {
            format!(
                "nothing is recorded in {root} yet; start with `covlens run`, or `covlens import`"
            )
        })
    }

    /// The text that a record's outline describes, whatever the work tree holds now.
    pub fn recorded_source(&self, hash: ContentHash) -> Result<Vec<u8>> {
        self.store()?.source(hash)
    }
}
