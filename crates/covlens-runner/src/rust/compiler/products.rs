//! What a compiled crate leaves behind for Cargo, for its tests and for the binary.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use covlens_model::ProjectPath;

use super::dependencies::Dependencies;
use super::unit::Unit;
use crate::launch::Content;
use crate::protocol::side_log;
use crate::rust::label;

/// With none of these, a file has nothing that another could use.
const SIGNS_OF_SHARING: [&str; 4] = ["pub ", "pub(", "macro_rules!", "\nimpl"];

impl Unit<'_> {
    /// `compiler` is the process id of the run that succeeded.
    pub(super) fn finish(&mut self, mut dependencies: Dependencies, compiler: u32) -> Result<()> {
        let files = dependencies.files().filter_map(|it| self.project_path(&it));
        let files: BTreeSet<ProjectPath> = files.collect();
        self.report(&files)?;
        let Some(folder) =
            (self.invocation.value("--out-dir")).filter(|_| self.invocation.emits("dep-info"))
        else {
            return Ok(());
        };
        let folder = Path::new(folder);
        let prefix = if self.invocation.has_flag("--test") {
            ""
        } else {
            "lib"
        };
        let product = folder.join(format!("{prefix}{}", self.invocation.stem()));
        label::write(
            &product,
            &self.invocation.program_name(),
            &self.inputs(&files),
        )?;
        self.put_runtime_in(folder)?;

        dependencies.move_folder(&self.shadow.folder, &self.shadow.top);
        let code = files.iter().filter(|it| it.extension() == "rs");
        dependencies.add(&self.plan.lane.stamps_of(code)?);
        if self.has_news || self.runs_own_code_in_build(compiler)? {
            dependencies.build_every_time();
        }
        Ok(dependencies.write(&self.dependency_file())?)
    }

    fn report(&mut self, files: &BTreeSet<ProjectPath>) -> Result<()> {
        for path in files {
            if let Some(reason) = self.refused.get(path) {
                side_log::unobserved(&self.plan.run_folder, path, reason)?;
                self.has_news = true;
                self.findings.unswitched.insert(path.clone());
            }
            let switches = self.texts.get(path).into_iter().flat_map(|it| &it.switches);
            self.findings.built.extend(switches.map(|it| it.mutant));
        }
        if self.plan.content == Content::Switches && !self.findings.is_empty() {
            self.findings.write(&self.plan.run_folder)?;
            self.has_news = true;
        }
        Ok(())
    }

    /// The data that it and its libraries take in, and test code that several of its files share.
    fn inputs(&self, files: &BTreeSet<ProjectPath>) -> BTreeSet<PathBuf> {
        let root = &self.plan.root;
        let (code, data): (Vec<_>, Vec<_>) = files.iter().partition(|it| it.extension() == "rs");
        let is_source = |path: &ProjectPath| {
            self.plan
                .files
                .binary_search_by(|it| it.path.cmp(path))
                .is_ok()
        };
        let is_shared = |path: &&ProjectPath| {
            let text = fs::read_to_string(path.under(root)).unwrap_or_default();
            let has_children = text
                .lines()
                .any(|it| it.contains("mod ") && it.trim_end().ends_with(';'));
            has_children || SIGNS_OF_SHARING.iter().any(|it| text.contains(it))
        };
        let has_company = code.len() > 1 && self.invocation.has_flag("--test");
        let test_code = code.into_iter().filter(|it| has_company && !is_source(it));
        let own = data.into_iter().chain(test_code.filter(is_shared));
        let of_libraries = self
            .invocation
            .libraries()
            .into_iter()
            .flat_map(|it| label::inputs(&it));
        own.map(|it| it.under(root)).chain(of_libraries).collect()
    }

    /// Whatever depends on this crate looks there for what that needs in turn.
    fn put_runtime_in(&self, folder: &Path) -> Result<()> {
        let Some(runtime) = &self.runtime else {
            return Ok(());
        };
        let names = [runtime.ancestors().nth(2), runtime.parent()];
        let [sources, compiler] =
            names.map(|it| it.and_then(Path::file_name).unwrap_or_default().display());
        let copy = folder.join(format!("libcovlens_runtime-{sources}{compiler}.rlib"));
        if !copy.exists() {
            let draft = tempfile::NamedTempFile::new_in(folder)?;
            fs::copy(runtime, draft.path())?;
            draft.persist(copy)?;
        }
        Ok(())
    }

    /// The hits of a macro or a build script are only seen when the build really happens.
    fn runs_own_code_in_build(&self, compiler: u32) -> Result<bool> {
        if self.plan.content != Content::Probes {
            return Ok(false);
        }
        if self.invocation.crate_name().starts_with("build_script_") {
            return Ok(self
                .invocation
                .libraries()
                .iter()
                .any(|it| label::exists(it)));
        }
        let log_name = format!("-{compiler}-.log");
        let mut entries = fs::read_dir(&self.plan.run_folder)?.flatten();
        Ok(entries.any(|it| it.file_name().to_string_lossy().ends_with(&log_name)))
    }
}
