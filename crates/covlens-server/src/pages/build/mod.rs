//! The pages of one build.

mod change;
mod dashboard;
mod functions;
mod platforms;

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use covlens_analysis::words::trust;
use covlens_model::Build;
use covlens_site::Host;
use covlens_site::frame::Frame;
use covlens_site::links::{APIS_PAGE, FRONT_PAGE};
use serde::Deserialize;

use super::pulse::{Pulse, no_news};
use super::{assets, get, link, tables, trail_to};
use crate::builds::listing::Listed;
use crate::builds::view::View;
use crate::http::call::Call;
use crate::http::replies::{self, HTML};
use crate::http::routes::{Access, Route};
use crate::projects::Project;

const MORE_PAGES: [(&str, &str); 4] = [
    ("Change", "change.html"),
    ("Functions", "functions.html"),
    ("Platforms", "platforms.html"),
    ("APIs", APIS_PAGE),
];

struct Opened<'a> {
    project: &'a Project,
    listed: Listed,
    build: Build,
    /// If there are any, the change is narrowed to them.
    features: Vec<String>,
    host: Host,
    caveats: Vec<String>,
}

#[derive(Deserialize)]
struct Narrowing {
    #[serde(default)]
    feature: Vec<String>,
}

pub fn routes() -> Vec<Route> {
    let path = "/projects/{project}/builds/{build}/{*page}";
    vec![get(path, Access::Read, page)]
}

fn page(call: &mut Call) -> Result<Response> {
    let page = call.parameter("page")?;
    if page.starts_with("assets/") {
        return assets::at(page);
    }
    let (project, view) = (call.project()?, call.parameter("build")?.parse::<View>()?);
    let listed = view.listed(&mut call.db, project)?;
    if page == APIS_PAGE {
        let branch = listed.branch.as_deref().unwrap_or_default();
        return replies::see_other(&crate::graphs::page(project, branch, APIS_PAGE));
    }
    let is_live = listed.lane.is_some() || !view.others.is_empty();
    let pulse = Pulse::of(call, is_live.then_some(project.id))?;
    if pulse.is_shown_by(call) {
        return no_news();
    }
    let opened = Opened::by(call, &view, listed, pulse)?;
    match page {
        "change.html" => change::page(&opened),
        "functions.html" => functions::list(call, &opened),
        "function.html" => functions::one(call, &opened),
        "platforms.html" => platforms::page(&opened),
        FRONT_PAGE => dashboard::front_page(call, &opened),
        _ if page.starts_with("files/") => dashboard::source_page(call, &opened, page),
        _ => dashboard::tests_file(&opened, page),
    }
}

impl<'a> Opened<'a> {
    fn by(call: &mut Call<'a>, view: &View, mut listed: Listed, pulse: Pulse) -> Result<Self> {
        let project = call.project()?;
        let mut build = view.counted(&mut call.db, project)?;
        if pulse.0.is_some() {
            listed.summary.totals = covlens_analysis::totals(&build.record);
        }
        let mut mutation = build.record.mutation.take();
        covlens_engine::make_public(&mut build.record, mutation.as_mut());
        build.record.mutation = mutation;

        let mut caveats = covlens_analysis::builds::caveats(&build.provenance);
        caveats.extend(trust::gaps(&build.record));
        caveats.extend(trust::owed(&build.record));
        let others = view.others(&mut call.db, project)?;
        let name = |it: &Listed| {
            it.lane
                .clone()
                .unwrap_or_else(|| tables::build_link(it).text)
        };
        let names = Vec::from_iter(others.iter().map(name)).join(", ");
        caveats.extend((!others.is_empty()).then(|| match view.is_merged {
            true => format!("this lane is merged with {names}"),
            false => format!("what ran in {names} counts as covered here"),
        }));
        let features = call.query::<Narrowing>()?.feature;
        if let (false, Ok(change)) = (features.is_empty(), &mut build.change) {
            covlens_analysis::builds::narrow_to_features(change, &features);
            let names = features.join(", ");
            caveats.push(format!(
                "only what came with {names} counts as changed here"
            ));
        }

        let mut trail = trail_to(project);
        let lane = listed
            .lane
            .as_ref()
            .map(|it| link(it, project.lane_page(it)));
        let branch = listed
            .branch
            .as_ref()
            .map(|it| link(it, project.branch_page(it)));
        trail.extend(lane.or(branch));
        trail.push(tables::build_link(&listed));
        let host = Host {
            trail,
            more_pages: &MORE_PAGES,
            pulse: pulse.0,
        };
        Ok(Self {
            project,
            listed,
            build,
            features,
            host,
            caveats,
        })
    }

    fn show(&self, title: &str, content: &impl Template) -> Result<Response> {
        let origin = &self.build.record.origin;
        let frame = Frame {
            caveats: &self.caveats,
            ..Frame::of_record(&self.project.name, origin, Some(&self.host), title)
        };
        Ok(replies::of(HTML, frame.around(content)?))
    }
}
