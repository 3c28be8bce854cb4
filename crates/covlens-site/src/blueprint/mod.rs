//! The code that a failing run reaches, as boxes within boxes.

mod boxes;
mod treemap;

use anyhow::Result;
use askama::Template;
use covlens_analysis::TestTally;

use crate::Site;
use crate::frame::Frame;
use boxes::{Group, Plan};
use treemap::Rectangle;

#[derive(Template)]
#[template(path = "blueprint.html")]
struct Page<'a> {
    frame: Frame<'a>,
    tests: TestTally,
    locators: Vec<&'a str>,
    plan: Plan,
    /// For each group, its place in the treemap, and those of its functions within that.
    tiles: Vec<(Rectangle, Vec<Rectangle>)>,
}

pub fn render(site: &Site, visitors: &[Vec<u32>]) -> Result<String> {
    let rankings = &site.material.suspicion.rankings;
    let plan = Plan::of(site, visitors);
    let page = Page {
        frame: Frame::of(site.material, "Blueprint"),
        tests: TestTally::of(&site.material.record.tests),
        locators: rankings.iter().map(|it| &*it.locator).collect(),
        tiles: tiles(&plan.groups),
        plan,
    };
    Ok(page.render()?)
}

/// Area stands for complexity.
fn tiles(groups: &[Group]) -> Vec<(Rectangle, Vec<Rectangle>)> {
    let weights =
        |group: &Group| Vec::from_iter(group.boxes.iter().map(|it| f64::from(it.complexity)));
    let sums = Vec::from_iter(groups.iter().map(|it| weights(it).iter().sum()));
    let outer = treemap::divide(&sums, treemap::ASPECT);
    let with_inner = groups.iter().zip(outer).map(|(group, outer)| {
        let aspect = treemap::ASPECT * outer.width / outer.height;
        (outer, treemap::divide(&weights(group), aspect))
    });
    with_inner.collect()
}
