//! Keeps the file that the setting `lcov` names up to date, for editors.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use covlens_analysis::FileCoverage;
use covlens_formats::WrittenFormat;
use covlens_model::{ProjectPath, Record};

use crate::{Project, inputs, write_report};

const SOURCE_IN_THE_WAY: &str = "it is the path of a source, a test or a tool's settings";

/// Trouble here is only worth a warning, since the record is safe by now.
pub fn refresh(project: &Project, record: &Record) {
    let Some(setting) = &project.settings.lcov else {
        return;
    };
    let name = setting.display();
    match write(project, setting, record) {
        Ok(warnings) => (warnings.iter()).for_each(|it| project.warn(format!("{name}: {it}"))),
        Err(error) => project.warn(format!("cannot write the LCOV file {name}: {error:#}")),
    }
}

/// `None` unless the setting names a file that would be written.
pub fn path(project: &Project) -> Option<ProjectPath> {
    destination(&project.root, project.settings.lcov.as_ref()?).ok()
}

/// It is written after the record, which could only ever hold the hash of its predecessor.
pub fn drop_from_inputs(project: &Project, record: &mut Record) {
    if let (Some(written), Some(inputs)) = (path(project), &mut record.inputs) {
        inputs.retain(|input| input.path != written);
    }
}

fn write(project: &Project, setting: &Path, record: &Record) -> Result<Vec<String>> {
    let path = destination(&project.root, setting)?;
    ensure!(record.file(&path).is_none(), SOURCE_IN_THE_WAY);
    fs::create_dir_all(project.root.join(path.folder()))?;
    let files = Vec::from_iter(record.files.iter().map(|it| FileCoverage::of(record, it)));
    covlens_store::replace_file_by(&path.under(&project.root), |file| {
        write_report(
            project,
            (record, None),
            (&Vec::from_iter(&files), &[]),
            WrittenFormat::Lcov,
            &mut BufWriter::new(file),
        )
    })
}

/// Where the setting leads once links are followed, if a file may be written there.
fn destination(root: &Path, setting: &Path) -> Result<ProjectPath> {
    let path = ProjectPath::from_relative(setting)
        .context("give a path from the project's root, without `..`")?;
    let path = ProjectPath::below(root, &resolved(&path.under(root))?)
        .context("a symbolic link leads out of the project")?;
    ensure!(inputs::is_data(&path), SOURCE_IN_THE_WAY);
    ensure!(
        !path.as_str().split('/').any(|name| name == ".git"),
        "it lies in git's own folder"
    );
    ensure!(
        is_replaceable(&path.under(root))?,
        "something else than an LCOV file is there"
    );
    Ok(path)
}

/// Follows the links in as much of the path as exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok());
    let existing = existing.context("the project is gone")?;
    let mut resolved = (existing.canonicalize()).context("a symbolic link leads nowhere")?;
    resolved.extend(path.strip_prefix(existing)?);
    Ok(resolved)
}

fn is_replaceable(path: &Path) -> Result<bool> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
        Err(error) => return Err(error.into()),
        Ok(metadata) if !metadata.is_file() => return Ok(false),
        Ok(_) => {}
    }
    let mut start = Vec::new();
    File::open(path)?.take(3).read_to_end(&mut start)?;
    Ok(matches!(&start[..], b"" | b"TN:" | b"SF:"))
}
