use std::num::NonZeroU32;

use anyhow::Result;
use covlens_engine::Project;
use covlens_server::{Location, Options, Server};

use crate::output::terminal;
use crate::remote::{TOKEN_VARIABLE, variable};

const DATABASE_VARIABLE: &str = "COVLENS_DATABASE";
const DEFAULT_DATABASE: &str = "server.db";

#[derive(clap::Args)]
pub struct Arguments {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7420")]
    listen: String,

    /// A postgres:// URL, or a file for SQLite [default: $COVLENS_DATABASE, or .covlens/server.db]
    #[arg(long, value_name = "URL")]
    database: Option<String>,

    /// Refuse an upload that is larger, or unpacks to more than eight times as much
    #[arg(long, value_name = "MIB", default_value_t = 64)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=512))]
    max_upload: u32,

    /// How many requests each token, person or unknown address may make in a minute
    #[arg(long, value_name = "N", default_value = "6000")]
    rate_limit: NonZeroU32,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let database = match arguments.database.or_else(|| variable(DATABASE_VARIABLE)) {
        Some(address) => Location::parse(&address)?,
        None => Location::Sqlite(project.data_path(DEFAULT_DATABASE)?),
    };
    let server = Server::start(&Options {
        listen: arguments.listen,
        database,
        admin_token: variable(TOKEN_VARIABLE),
        max_upload_mebibytes: arguments.max_upload,
        requests_per_minute: arguments.rate_limit,
    })?;
    let mut greeting = format!("Listening on http://{}\n", server.address()?);
    if let Some(token) = &server.first_token {
        greeting += &format!("Sign in with this admin token, which is shown once: {token}\n");
    }
    terminal::print(&greeting)?;
    server.run()?;
    Ok(0)
}
