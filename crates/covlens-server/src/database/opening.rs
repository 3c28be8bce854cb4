//! Where a database is, and connecting to it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::connection::{Connection, Driver};

const WAIT_FOR_OTHER_WRITER: Duration = Duration::from_secs(60);
const WAIT_FOR_POSTGRES: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<postgres::Config>),
}

impl Location {
    /// Its errors never repeat the address, which may hold a password.
    pub fn parse(address: &str) -> Result<Self> {
        if address.starts_with("postgres://") || address.starts_with("postgresql://") {
            // With us, `require` checks the certificate and the host's name.
            let address = address.replace("sslmode=verify-full", "sslmode=require");
            let mut config: postgres::Config =
                address.parse().context("cannot use the database's URL")?;
            if config.get_connect_timeout().is_none() {
                config.connect_timeout(WAIT_FOR_POSTGRES);
            }
            return Ok(Self::Postgres(Box::new(config)));
        }
        let path = (address.strip_prefix("sqlite://"))
            .or(address.strip_prefix("sqlite:"))
            .unwrap_or(address);
        ensure!(
            !path.contains("://") && !matches!(path, "" | ":memory:"),
            "the database must be a postgres:// URL, or the path of a file for SQLite"
        );
        Ok(Self::Sqlite(path.into()))
    }

    pub(super) fn open(&self) -> Result<Connection> {
        Ok(Connection::new(match self {
            Self::Sqlite(path) => {
                Driver::Sqlite(sqlite(path).with_context(|| path.display().to_string())?)
            }
            Self::Postgres(config) => Driver::Postgres(postgres(config)?),
        }))
    }
}

fn sqlite(path: &Path) -> Result<rusqlite::Connection> {
    // It holds sources, which other users of the machine must not read. A file that exists is not
    // opened here, since closing it would give up the locks of the other connections.
    match covlens_system::create_private(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error.into()),
        created => drop(created),
    }
    let connection = rusqlite::Connection::open(path)?;
    connection.busy_timeout(WAIT_FOR_OTHER_WRITER)?;
    turn_on_log(&connection)?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

/// If two connections try this at once, SQLite refuses one without waiting.
fn turn_on_log(connection: &rusqlite::Connection) -> rusqlite::Result<()> {
    let start = Instant::now();
    loop {
        let outcome = connection.pragma_update(None, "journal_mode", "WAL");
        let code = outcome.as_ref().err().and_then(|it| it.sqlite_error_code());
        if code != Some(rusqlite::ErrorCode::DatabaseBusy)
            || start.elapsed() > WAIT_FOR_OTHER_WRITER
        {
            return outcome;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn postgres(config: &postgres::Config) -> Result<postgres::Client> {
    if config.get_ssl_mode() != SslMode::Require {
        return Ok(config.connect(postgres::NoTls)?);
    }
    let mut authorities = rustls::RootCertStore::empty();
    authorities.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "as in covlens-client")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = rustls::ClientConfig::builder_with_provider(cryptography)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(authorities)
        .with_no_client_auth();
    Ok(config.connect(MakeRustlsConnect::new(tls))?)
}

impl r2d2::ManageConnection for Location {
    type Connection = Connection;
    type Error = io::Error;

    fn connect(&self) -> io::Result<Connection> {
        self.open()
            .map_err(|it| io::Error::other(format!("{it:#}")))
    }

    fn is_valid(&self, connection: &mut Connection) -> io::Result<()> {
        connection.script("").map_err(io::Error::other)
    }

    fn has_broken(&self, connection: &mut Connection) -> bool {
        connection.is_in_transaction
    }
}
