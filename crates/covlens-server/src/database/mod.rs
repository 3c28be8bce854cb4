//! SQLite and PostgreSQL behind one interface. All SQL elsewhere is of what both understand.

mod connection;
mod migrations;
mod opening;

use std::time::Duration;

use anyhow::{Context, Result};

pub use connection::{Connection, Parameter, Row};
pub use opening::Location;

pub const CONNECTIONS: u32 = 8;
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(5);

pub type Pooled = r2d2::PooledConnection<Location>;

pub struct Database(r2d2::Pool<Location>);

impl Database {
    /// Also brings its tables up to date.
    pub fn open(location: &Location) -> Result<Self> {
        let mut connection = location.open().context("cannot open the database")?;
        migrations::apply(&mut connection, &migrations::ALL)?;
        let pool = r2d2::Pool::builder()
            .max_size(CONNECTIONS)
            .min_idle(Some(1))
            .connection_timeout(WAIT_FOR_CONNECTION);
        Ok(Self(pool.build_unchecked(location.clone())))
    }

    pub fn connection(&self) -> Result<Pooled, r2d2::Error> {
        self.0.get()
    }
}
