//! Statements and transactions. Parameters are written `$1`, `$2` and so on.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result};

use crate::refusal::invalid;

const MOST_PREPARED: usize = 128;

pub trait Parameter: rusqlite::ToSql + postgres::types::ToSql + Sync {
    fn text(&self) -> &str {
        ""
    }
}

impl Parameter for bool {}
impl Parameter for i64 {}
impl Parameter for Vec<u8> {}
impl Parameter for &[u8] {}

impl Parameter for &str {
    fn text(&self) -> &str {
        self
    }
}

impl Parameter for String {
    fn text(&self) -> &str {
        self
    }
}

impl<T: Parameter> Parameter for Option<T> {
    fn text(&self) -> &str {
        self.as_ref().map_or("", T::text)
    }
}

type Parameters<'a> = &'a [&'a dyn Parameter];

pub enum Driver {
    Sqlite(rusqlite::Connection),
    Postgres(postgres::Client),
}

pub struct Connection {
    driver: Driver,
    /// For PostgreSQL, where preparing takes longer than most queries.
    prepared: HashMap<String, postgres::Statement>,
    /// Still set if a panic or a failed rollback has left one open.
    pub(super) is_in_transaction: bool,
}

pub enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Postgres(&'a postgres::Row),
}

impl Row<'_> {
    pub fn get<T>(&self, column: &str) -> Result<T>
    where
        T: rusqlite::types::FromSql + postgres::types::FromSqlOwned,
    {
        match self {
            Self::Sqlite(row) => Ok(row.get(column)?),
            Self::Postgres(row) => Ok(row.try_get(column)?),
        }
    }
}

impl Connection {
    pub(super) fn new(driver: Driver) -> Self {
        Self {
            driver,
            prepared: HashMap::new(),
            is_in_transaction: false,
        }
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self.driver, Driver::Postgres(_))
    }

    pub(super) fn script(&mut self, sql: &str) -> Result<()> {
        match &mut self.driver {
            Driver::Sqlite(connection) => Ok(connection.execute_batch(sql)?),
            Driver::Postgres(client) => Ok(client.batch_execute(sql)?),
        }
    }

    pub fn all<T>(
        &mut self,
        sql: &str,
        parameters: Parameters,
        mut read: impl FnMut(Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        if self.prepared.len() >= MOST_PREPARED {
            self.prepared.clear();
        }
        // PostgreSQL has no text with a NUL, and both are to behave alike.
        if parameters.iter().any(|it| it.text().contains('\0')) {
            return Err(invalid("a text cannot hold the character U+0000"));
        }
        match &mut self.driver {
            Driver::Sqlite(connection) => {
                // SQLite would number `$2` by where it first stands.
                let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
                let values = parameters.iter().map(|&it| it as &dyn rusqlite::ToSql);
                let rows = statement.query(rusqlite::params_from_iter(values))?;
                rows.and_then(|row| read(Row::Sqlite(row))).collect()
            }
            Driver::Postgres(client) => {
                let values = Vec::from_iter(parameters.iter().map(|&it| it as _));
                let statement = match self.prepared.entry(sql.to_owned()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => place.insert(client.prepare(sql)?),
                };
                let rows = client.query(statement, &values)?;
                rows.iter().map(|row| read(Row::Postgres(row))).collect()
            }
        }
    }

    pub fn first<T>(
        &mut self,
        sql: &str,
        parameters: Parameters,
        read: impl FnMut(Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, parameters, read)?.into_iter().next())
    }

    pub fn execute(&mut self, sql: &str, parameters: Parameters) -> Result<()> {
        self.all(sql, parameters, |_| Ok(())).map(drop)
    }

    /// For a statement that gives one `id`, or none.
    pub fn id(&mut self, sql: &str, parameters: Parameters) -> Result<Option<i64>> {
        self.first(sql, parameters, |row| row.get("id"))
    }

    /// Runs `sql` for so many `values` at a time as both databases take. It has `{list}` in their
    /// place, and `$1` for `first`.
    pub fn all_among<T>(
        &mut self,
        sql: &str,
        (first, values): (&dyn Parameter, &[impl Parameter]),
        mut read: impl FnMut(Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        const AT_A_TIME: usize = 500;
        let mut found = Vec::new();
        for some in values.chunks(AT_A_TIME) {
            let list = Vec::from_iter((2..some.len() + 2).map(|it| format!("${it}")));
            let mut parameters = vec![first];
            parameters.extend(some.iter().map(|it| it as &dyn Parameter));
            let sql = sql.replace("{list}", &list.join(", "));
            found.extend(self.all(&sql, &parameters, &mut read)?);
        }
        Ok(found)
    }

    /// It has reached the disk when this returns.
    pub fn transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.script(match self.driver {
            Driver::Sqlite(_) => "BEGIN IMMEDIATE",
            Driver::Postgres(_) => "BEGIN",
        })?;
        self.is_in_transaction = true;
        let outcome = work(self);
        match outcome {
            Ok(_) => self.script("COMMIT").context("cannot commit")?,
            Err(_) if self.script("ROLLBACK").is_err() => return outcome,
            Err(_) => {}
        }
        self.is_in_transaction = false;
        outcome
    }
}
