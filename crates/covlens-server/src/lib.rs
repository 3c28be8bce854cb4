//! The team server: its API, its pages, and what it keeps in SQLite or PostgreSQL.
//!
//! Internal to covlens. What is stable is the HTTP API, which docs/server.md describes.

mod accounts;
mod api;
mod builds;
mod database;
mod graphs;
mod http;
mod live;
mod names;
mod pages;
mod projects;
mod refusal;
mod requirements;
mod retention;
mod telemetry;

use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result};

pub use database::Location;
pub use http::routes::{Access, Route, routes};

use database::Database;
use http::limits::Limits;
use telemetry::Metrics;

pub struct Options {
    pub listen: String,
    pub database: Location,
    pub admin_token: Option<String>,
    pub max_upload_mebibytes: u32,
    pub requests_per_minute: NonZeroU32,
}

/// It listens, and answers once it is run.
pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    /// Made because nobody could have signed in. It is stored only as a hash.
    pub first_token: Option<String>,
}

/// All that a replica holds. Nothing in it has to outlast the process.
struct App {
    database: Database,
    limits: Limits,
    metrics: Metrics,
    intake: live::intake::Intake,
    joiner: graphs::joining::Joiner,
}

impl Server {
    pub fn start(options: &Options) -> Result<Self> {
        let listener = TcpListener::bind(&options.listen)
            .with_context(|| format!("cannot listen on {}", options.listen))?;
        let database = Database::open(&options.database)?;
        let admin_token = options.admin_token.as_deref();
        let first_token =
            accounts::tokens::ensure_admin(&mut *database.connection()?, admin_token)?;
        let app = App {
            database,
            limits: Limits::new(options),
            metrics: Metrics::new(),
            intake: Default::default(),
            joiner: Default::default(),
        };
        Ok(Self {
            app: Arc::new(app),
            listener,
            first_token,
        })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// Until SIGINT or SIGTERM.
    pub fn run(self) -> Result<()> {
        live::start_chores(&self.app);
        // Requests do their work on these threads, each with a connection to the database.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(database::CONNECTIONS as usize)
            .enable_all()
            .build()?;
        // `self.app` outlives the runtime, since PostgreSQL's client cannot be dropped inside one.
        runtime.block_on(http::serve(Arc::clone(&self.app), self.listener))
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}
