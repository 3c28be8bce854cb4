//! The flags that lead to a team server.

use std::env;

use anyhow::{Context, Result, bail};
use covlens_engine::Project;
use covlens_engine::live::LiveOptions;
use covlens_engine::team::{self, Fetched, TeamServer, Wanted};
use covlens_model::ProjectPath;

use crate::output::terminal;

const SERVER_VARIABLE: &str = "COVLENS_SERVER";
pub const TOKEN_VARIABLE: &str = "COVLENS_TOKEN";

#[derive(clap::Args)]
#[command(next_help_heading = "Team server")]
pub struct Destination {
    /// The server's address [default: $COVLENS_SERVER]. The token is in $COVLENS_TOKEN
    #[arg(long, value_name = "URL")]
    server: Option<String>,

    /// The project's name there
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
}

/// With any of these, a question is put to a build on the server, and not to the local record.
#[derive(clap::Args)]
#[command(next_help_heading = "Team server")]
pub struct Choice {
    #[command(flatten)]
    pub destination: Destination,

    /// Read the newest build of this branch
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Read the build of this commit
    #[arg(long, value_name = "REV")]
    commit: Option<String>,

    /// Read what has run in this lane (may be repeated, to merge lanes)
    #[arg(long = "lane", value_name = "NAME", conflicts_with_all = ["branch", "commit"])]
    lanes: Vec<String>,

    /// Read the builds that measure this requirement
    #[arg(long, value_name = "NAME", conflicts_with_all = ["branch", "commit", "lanes"])]
    pub requirement: Option<String>,
}

/// With any of these, hits go to the server as they come.
#[derive(clap::Args)]
#[command(next_help_heading = "Live coverage")]
pub struct Live {
    #[command(flatten)]
    destination: Destination,

    /// The lane to report to [default: the branch]
    #[arg(long, value_name = "NAME")]
    lane: Option<String>,

    /// What tells these sources from the lane's others [default: the repository, and the folder in it]
    #[arg(long, value_name = "NAME", value_parser = parse_service)]
    service: Option<ProjectPath>,

    /// The branch that is deployed [default: the one checked out, or the one that CI names]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    /// Measure its change from the merge base of REV [default: as for `push`]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
}

fn parse_service(name: &str) -> Result<ProjectPath, &'static str> {
    let path = ProjectPath::try_from(name.trim().to_owned());
    path.map_err(|_| "a service is named like a folder, such as orders or shop/orders")
}

impl Live {
    pub fn options(self) -> Result<Option<LiveOptions>> {
        let named = [&self.lane, &self.branch, &self.base];
        if !self.destination.is_named()
            && self.service.is_none()
            && named.iter().all(|it| it.is_none())
        {
            return Ok(None);
        }
        // CI leaves a flag empty if its variable is not set.
        let given = |it: Option<String>| Some(it?.trim().to_owned()).filter(|it| !it.is_empty());
        Ok(Some(LiveOptions {
            server: self.destination.server()?,
            project: self.destination.project()?.to_owned(),
            lane: given(self.lane),
            service: self.service,
            branch: given(self.branch),
            base: self.base,
        }))
    }
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|it| !it.trim().is_empty())
}

impl Destination {
    pub fn is_named(&self) -> bool {
        self.server.is_some() || self.project.is_some()
    }

    pub fn address(&self) -> Result<String> {
        let address = self.server.clone().or_else(|| variable(SERVER_VARIABLE));
        let address = address.context("name the server with --server or COVLENS_SERVER")?;
        Ok(address.trim().trim_end_matches('/').to_owned())
    }

    pub fn server(&self) -> Result<TeamServer> {
        let address = self.address()?;
        let token =
            variable(TOKEN_VARIABLE).context("set COVLENS_TOKEN to a token of the server")?;
        TeamServer::at(&address, &token, terminal::inform)
    }

    pub fn project(&self) -> Result<&str> {
        let name = self.project.as_deref().filter(|it| !it.trim().is_empty());
        name.context("name the project on the server with --project")
    }
}

impl Choice {
    pub fn is_made(&self) -> bool {
        let flags = [&self.branch, &self.commit, &self.requirement];
        self.destination.is_named() || !self.lanes.is_empty() || flags.iter().any(|it| it.is_some())
    }

    /// Returns the build with the name of its project.
    pub fn fetch(&self, project: &Project, server: &TeamServer) -> Result<(Fetched, String)> {
        if let Some(name) = &self.requirement {
            return self.fetch_of_requirement(server, name);
        }
        let wanted = Wanted {
            project: self.destination.project()?,
            branch: self.branch.as_deref(),
            commit: self.commit.as_deref(),
            lanes: &self.lanes,
        };
        let fetched = team::fetch(project, server, &wanted)?;
        Ok((fetched, wanted.project.to_owned()))
    }

    fn fetch_of_requirement(&self, server: &TeamServer, name: &str) -> Result<(Fetched, String)> {
        let mut parts = server.requirement(name, false)?.parts;
        if let Some(wanted) = &self.destination.project {
            let is_wanted = |name: &String| name.to_lowercase() == wanted.trim().to_lowercase();
            parts.retain(|it| it.project.as_ref().is_some_and(is_wanted));
        }
        let [part] = &parts[..] else {
            bail!(
                "a report is of one build, and `{name}` has {} here; choose with --project, or by \
                 --branch",
                parts.len()
            );
        };
        let fetched = team::fetch_part(server, part)?.zip(part.project.clone());
        fetched.with_context(|| format!("no build that you can see measures `{name}`"))
    }
}
