//! The flags that lead to a team server.

use std::env;

use anyhow::{Context, Result, bail};
use covlens_engine::Project;
use covlens_engine::team::{self, Fetched, TeamServer, Wanted};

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

    /// Read the builds that measure this requirement
    #[arg(long, value_name = "NAME", conflicts_with_all = ["branch", "commit"])]
    pub requirement: Option<String>,
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|it| !it.trim().is_empty())
}

impl Destination {
    pub fn address(&self) -> Result<String> {
        let address = self.server.clone().or_else(|| variable(SERVER_VARIABLE));
        let address = address.context("name the server with --server or COVLENS_SERVER")?;
        Ok(address.trim().trim_end_matches('/').to_owned())
    }

    pub fn server(&self) -> Result<TeamServer> {
        let address = self.address()?;
        let token =
            variable(TOKEN_VARIABLE).context("set COVLENS_TOKEN to a token of the server")?;
        TeamServer::at(&address, &token)
    }

    pub fn project(&self) -> Result<&str> {
        let name = self.project.as_deref().filter(|it| !it.trim().is_empty());
        name.context("name the project on the server with --project")
    }
}

impl Choice {
    pub fn is_made(&self) -> bool {
        let Destination { server, project } = &self.destination;
        let flags = [
            server,
            project,
            &self.branch,
            &self.commit,
            &self.requirement,
        ];
        flags.iter().any(|it| it.is_some())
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
