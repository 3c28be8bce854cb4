//! Brings the tables up to date. A released migration never changes; a new one follows it.

use anyhow::{Context, Result, ensure};

use super::Connection;

pub const ALL: [&str; 1] = [include_str!("migrations/1.sql")];

/// Any number that the replicas agree on.
const ADVISORY_LOCK: i64 = 0x636f_766c_656e_7300;

/// All in one transaction, so a failure leaves the database as it was.
pub fn apply(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    connection.transaction(|connection| {
        // Neither gives out an id twice.
        let mut serial_key = "INTEGER PRIMARY KEY AUTOINCREMENT";
        if connection.is_postgres() {
            serial_key = "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
            connection.script(&format!("SELECT pg_advisory_xact_lock({ADVISORY_LOCK})"))?;
        }
        connection.script("CREATE TABLE IF NOT EXISTS migrations (id BIGINT PRIMARY KEY)")?;
        let newest = connection.id("SELECT id FROM migrations ORDER BY id DESC", &[])?;
        let (version, known) = (newest.unwrap_or(0), migrations.len());
        ensure!(
            version <= known as i64,
            "the database has version {version}, and this covlens reads up to version {known}: \
             upgrade covlens"
        );
        for (number, sql) in (1_i64..).zip(migrations).skip(version as usize) {
            (connection.script(&sql.replace("SERIAL_KEY", serial_key)))
                .with_context(|| format!("cannot bring the database to version {number}"))?;
            connection.execute("INSERT INTO migrations VALUES ($1)", &[&number])?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Location;

    const FIRST: &str = "CREATE TABLE notes (id SERIAL_KEY, text TEXT);
                         INSERT INTO notes (text) VALUES ('kept')";
    const SECOND: &str = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody'";

    fn on_both(check: fn(&mut Connection)) {
        let folder = tempfile::tempdir().unwrap();
        check(&mut Location::Sqlite(folder.path().join("db")).open().unwrap());

        let address = std::env::var("COVLENS_TEST_POSTGRES").expect("run scripts/test");
        let mut connection = Location::parse(&address).unwrap().open().unwrap();
        connection.script("SET search_path = pg_temp").unwrap();
        check(&mut connection);
    }

    fn column(connection: &mut Connection, name: &str) -> Result<Vec<String>> {
        connection.all("SELECT * FROM notes", &[], |row| row.get(name))
    }

    #[test]
    fn each_step_is_taken_once_and_keeps_the_data() {
        on_both(|connection| {
            apply(connection, &[FIRST]).unwrap();
            apply(connection, &[FIRST, SECOND]).unwrap();
            apply(connection, &[FIRST, SECOND]).unwrap();
            assert_eq!(column(connection, "text").unwrap(), ["kept"]);
            assert_eq!(column(connection, "author").unwrap(), ["nobody"]);
        });
    }

    #[test]
    fn a_step_that_fails_takes_back_those_before_it() {
        on_both(|connection| {
            apply(connection, &[FIRST]).unwrap();
            let error = apply(connection, &[FIRST, SECOND, "NONSENSE"]).unwrap_err();
            assert_eq!(error.to_string(), "cannot bring the database to version 3");
            assert!(column(connection, "author").is_err());
            apply(connection, &[FIRST]).unwrap();
        });
    }

    #[test]
    fn a_newer_database_is_refused() {
        on_both(|connection| {
            apply(connection, &[FIRST, SECOND]).unwrap();
            let error = apply(connection, &[FIRST]).unwrap_err();
            assert!(error.to_string().ends_with("upgrade covlens"), "{error}");
        });
    }
}
