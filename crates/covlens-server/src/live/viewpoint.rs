//! Which paths the files of one build have among those of others.

use std::path::Path;

use covlens_analysis::live::moved;
use covlens_model::{Build, ProjectPath};

/// Checkouts and services are named like folders, and this is the one that paths start at.
pub struct Viewpoint(pub String);

impl Viewpoint {
    /// The innermost that sees all of these.
    pub fn above<'a>(mut folders: impl Iterator<Item = &'a String> + Clone) -> Self {
        let first = Path::new(folders.next().map_or("", String::as_str));
        let is_common = |above: &&Path| folders.clone().all(|it| Path::new(it).starts_with(above));
        let common = first.ancestors().find(is_common).unwrap_or(first);
        Self(common.to_string_lossy().into_owned())
    }

    /// The build's root is `folder`. It loses the files that lie elsewhere, and its `checkout`
    /// becomes the way from here to its root.
    pub fn sees(&self, folder: &str, mut build: Build) -> Build {
        let (own, folder) = (Path::new(&self.0), Path::new(folder));
        let way = folder.strip_prefix(own).unwrap_or(Path::new(""));
        build.provenance.checkout = way.to_string_lossy().into_owned();
        match own == folder {
            true => build,
            false => moved(build, |path| ProjectPath::below(own, &path.under(folder))),
        }
    }

    pub fn sees_checkout(&self, build: Build) -> Build {
        self.sees(&build.provenance.checkout.clone(), build)
    }
}
