//! The pages of the dashboard, rendered from plain data by escaping templates.
//!
//! Internal to covlens, with no stable API.

mod assets;
pub mod atlas;
mod blueprint;
mod files;
pub mod frame;
mod front;
pub mod links;
mod material;
mod mutants;
mod reach;
mod single;
mod source;
mod suspicion;
pub mod table;
mod tests_page;

use anyhow::Result;
use covlens_model::graph::Graph;
use rayon::prelude::*;

pub use assets::asset;
pub use front::Trend;
pub use links::{FOLDERS, FRONT_PAGE};
pub use material::{
    Cause, ChangedCode, CodeClone, CopyPlace, Duplication, Host, LocatorRanking, Material,
    RankedPlace, SuspectLine, Suspicion,
};
pub use single::{front_page, source_page, tests_file};

use atlas::Atlas;
use files::SiteFile;
use frame::Frame;

/// Takes each file of the site, with its path there. It is called from several threads.
pub type Sink<'a> = dyn Fn(&str, &[u8]) -> Result<()> + Sync + 'a;

/// What all pages draw on.
struct Site<'a> {
    material: &'a Material<'a>,
    /// Sorted by path.
    files: Vec<SiteFile<'a>>,
}

pub fn build(material: &Material, sink: &Sink) -> Result<()> {
    let site = Site {
        material,
        files: files::gather(material, None),
    };
    let visitors = reach::visitors(material.record);
    let pages = site.files.par_iter().map(|file| {
        let reach = reach::FileReach::of(material.record, file, &visitors);
        if let Some(page) = &file.page {
            sink(page, source::render(&site, file, &reach)?.as_bytes())?;
        }
        Ok(reach.lines_by_test)
    });
    let lines_by_file_and_test = pages.collect::<Result<Vec<_>>>()?;

    tests_page::write(&site, &lines_by_file_and_test, sink)?;
    sink(
        links::BLUEPRINT_PAGE,
        blueprint::render(&site, &visitors)?.as_bytes(),
    )?;
    sink(FRONT_PAGE, front::render(&site)?.as_bytes())?;
    if let Some(Ok(findings)) = material.cpan_testers {
        for script in findings.scripts() {
            sink(&links::download(&script.name), script.text.as_bytes())?;
        }
    }
    if let Some(graph) = material.graph {
        write_atlas(&site, graph, sink)?;
    }
    assets::write(sink)
}

fn write_atlas(site: &Site, graph: &Graph, sink: &Sink) -> Result<()> {
    let record = site.material.record;
    let page_of = |file: &covlens_model::graph::File| {
        record
            .file(&file.path)
            .filter(|it| it.source == Some(file.source))?;
        site.file(&file.path)?.page.clone()
    };
    let atlas = Atlas::of(graph, graph.files.iter().map(page_of).collect());
    let show = |address: &str, page: atlas::Page| {
        sink(
            address,
            Frame::of(site.material, &page.title)
                .around(&page)?
                .as_bytes(),
        )
    };
    show(links::APIS_PAGE, atlas.list()?)?;
    show(links::CALLS_PAGE, atlas.picture()?)?;
    sink(atlas::DATA, atlas.data()?.as_bytes())?;
    let entries = (0..graph.entry_points.len() as u32).into_par_iter();
    entries.try_for_each(|it| show(&atlas.address_of(it), atlas.detail(it)?))
}

impl<'a> Site<'a> {
    fn file(&self, path: &covlens_model::ProjectPath) -> Option<&SiteFile<'a>> {
        let index = self.files.binary_search_by(|it| it.path.cmp(path));
        Some(&self.files[index.ok()?])
    }

    /// By its index in the record.
    fn recorded_file(&self, index: usize) -> &SiteFile<'a> {
        let path = &self.material.record.files[index].path;
        self.file(path).expect("it has all files of the record")
    }
}
