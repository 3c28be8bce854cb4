//! The reply of `/upload/dist/{dist}`.

use anyhow::Result;
use covlens_model::cpan::{Archive, Release, Version};
use serde::Deserialize;

use super::fields::{self, Text};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Upload {
    version: Text,
    author: Text,
    filename: Option<Text>,
    released: Text,
}

pub fn read(json: &str) -> Result<Vec<Release>> {
    let uploads: Vec<Upload> = fields::parse(json, "a list of uploads")?;
    Ok(uploads.iter().filter_map(release).collect())
}

fn release(upload: &Upload) -> Option<Release> {
    let archive = match &upload.filename {
        // The service makes up such a row for any version that a report names.
        Some(Text(name)) if name.is_empty() => return None,
        Some(Text(name)) => Archive::parse(&format!("{}/{name}", upload.author.0)),
        None => None,
    };
    Some(Release {
        version: Version::parse(&upload.version.0)?,
        archive,
        uploaded: upload.released.time(),
    })
}
