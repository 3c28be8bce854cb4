//! One file of the site at a time, for a server. Each needs only the texts that it shows.

use std::sync::OnceLock;

use anyhow::Result;
use covlens_model::ProjectPath;
use rayon::prelude::*;

use crate::reach::{self, FileReach};
use crate::{Material, Site, files, front, source, tests_page};

fn site<'a>(material: &'a Material, only: Option<&ProjectPath>) -> Site<'a> {
    let files = files::gather(material, only);
    Site { material, files }
}

/// It shows the texts of the files with surviving mutants.
pub fn front_page(material: &Material) -> Result<String> {
    front::render(&site(material, None))
}

pub fn source_page(material: &Material, path: &ProjectPath) -> Result<Option<String>> {
    let site = site(material, Some(path));
    let render = |file| {
        let reach = FileReach::of(material.record, file, &reach::visitors(material.record));
        source::render(&site, file, &reach)
    };
    site.files.first().map(render).transpose()
}

/// The page of the tests, or some of the data that pages load.
pub fn tests_file(material: &Material, address: &str) -> Result<Option<Vec<u8>>> {
    let (site, record) = (site(material, None), material.record);
    let visitors = reach::visitors(record);
    let reached = site.files.par_iter();
    let reached = reached.map(|file| FileReach::of(record, file, &visitors).lines_by_test);
    let wanted = OnceLock::new();
    tests_page::write(&site, &reached.collect::<Vec<_>>(), &|name, content| {
        if name == address {
            wanted.get_or_init(|| content.to_vec());
        }
        Ok(())
    })?;
    Ok(wanted.into_inner())
}
