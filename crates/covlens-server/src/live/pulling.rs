//! Fetches hits from the services at the addresses that an admin has allowed.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::http::Uri;
use covlens_client::instance::Instance;
use covlens_model::unix_milliseconds;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::deployments;
use super::reports::{self, Report};
use crate::App;
use crate::database::Connection;
use crate::refusal::{absent, invalid};

const BETWEEN_PULLS: Duration = Duration::from_millis(400);
const AFTER_FAILURE: Duration = Duration::from_secs(2);
/// Each has a thread.
const MOST_ADDRESSES: usize = 500;
/// One for each instance behind an address.
const MOST_RECEIPTS: usize = 64;
const LONGEST_ADDRESS: usize = 300;
const LONGEST_INSTANCE: usize = 100;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PullAddress")]
pub struct Address {
    pub id: i64,
    pub address: String,
    /// Why the last pull failed.
    pub problem: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "PullAddressRequest")]
pub struct AddressRequest {
    /// Such as `http://orders-1.staging:7421`.
    pub address: String,
}

pub fn list(db: &mut Connection) -> Result<Vec<Address>> {
    db.all("SELECT * FROM pull_addresses ORDER BY id", &[], |row| {
        Ok(Address {
            id: row.get("id")?,
            address: row.get("address")?,
            problem: Some(row.get::<String>("problem")?).filter(|it| !it.is_empty()),
        })
    })
}

pub fn allow(db: &mut Connection, typed: &str) -> Result<()> {
    let typed = typed.trim().trim_end_matches('/');
    let address = match typed.contains("://") {
        true => typed.to_owned(),
        false => format!("http://{typed}"),
    };
    let is_usable = |it: Uri| {
        matches!(it.scheme_str(), Some("http" | "https"))
            && it.query().is_none()
            && it.host().is_some_and(|host| !host.is_empty())
    };
    if address.len() > LONGEST_ADDRESS
        || address.contains(['@', '#'])
        || !address.parse().is_ok_and(is_usable)
    {
        return Err(invalid(
            "an address is such as http://orders.staging:7421, with no password or query",
        ));
    }
    if list(db)?.len() >= MOST_ADDRESSES {
        return Err(invalid(format!(
            "the server pulls from at most {MOST_ADDRESSES} addresses"
        )));
    }
    let sql =
        "INSERT INTO pull_addresses (address, problem) VALUES ($1, 'it has not been tried yet')
               ON CONFLICT DO NOTHING";
    db.execute(sql, &[&address])
}

pub fn forbid(db: &mut Connection, id: i64) -> Result<()> {
    let removed = db.id(
        "DELETE FROM pull_addresses WHERE id = $1 RETURNING id",
        &[&id],
    )?;
    removed.map(drop).ok_or_else(|| absent("address"))
}

/// By the id of its address, what ends a thread when it is dropped.
#[derive(Default)]
pub struct Pullers(HashMap<i64, Sender<()>>);

impl Pullers {
    pub fn follow_the_list(&mut self, app: &Arc<App>) -> Result<()> {
        let allowed = list(&mut *app.database.connection()?)?;
        self.0.retain(|id, _| allowed.iter().any(|it| it.id == *id));
        for Address { id, address, .. } in allowed {
            if let Entry::Vacant(place) = self.0.entry(id) {
                let (running, has_ended) = mpsc::channel();
                let mut puller = Puller {
                    app: Arc::clone(app),
                    instance: Instance::at(&address)?,
                    receipts: VecDeque::new(),
                };
                thread::Builder::new().spawn(move || puller.work_until(id, &has_ended))?;
                place.insert(running);
            }
        }
        Ok(())
    }
}

struct Puller {
    app: Arc<App>,
    instance: Instance,
    receipts: VecDeque<Receipt>,
}

#[derive(Serialize)]
struct Receipt {
    token: String,
    instance: String,
    through: i64,
}

/// Beside the fields of a report.
#[derive(Deserialize)]
struct Label {
    deployment: String,
    instance: String,
    through: i64,
}

impl Puller {
    fn work_until(&mut self, id: i64, has_ended: &Receiver<()>) {
        let mut noted = None;
        loop {
            let problem = self
                .pull()
                .err()
                .map(|it| format!("{it:#}").replace('\0', ""));
            let pause = if problem.is_some() {
                AFTER_FAILURE
            } else {
                BETWEEN_PULLS
            };
            let problem = problem.unwrap_or_default();
            if noted.as_ref() != Some(&problem) && self.note(id, &problem).is_ok() {
                noted = Some(problem);
            }
            if has_ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                return;
            }
        }
    }

    fn note(&self, id: i64, problem: &str) -> Result<()> {
        let sql = "UPDATE pull_addresses SET problem = $2 WHERE id = $1";
        self.app
            .database
            .connection()?
            .execute(sql, &[&id, &problem])
    }

    fn pull(&mut self) -> Result<()> {
        let receipts = serde_json::to_string(&self.receipts)?;
        let asked = unix_milliseconds();
        let bytes = self
            .instance
            .pull(&receipts, reports::MOST_MEBIBYTES as u64)?;
        let answered = unix_milliseconds();
        let label = serde_json::from_slice::<Label>(&bytes).ok();
        let label = label.filter(|it| it.instance.len() <= LONGEST_INSTANCE);
        let both = label.zip(serde_json::from_slice::<Report>(&bytes).ok());
        let (label, report) = both.context("the answer is not that of an instrumented service")?;

        let db = &mut *self.app.database.connection()?;
        let reporter = deployments::with_token_hash(db, &label.deployment)?;
        let reporter = reporter.context("its deployment is unknown here; instrument it again")?;
        let offset = asked.saturating_sub(report.sent)..=answered.saturating_sub(report.sent);
        self.app
            .intake
            .take(db, &reporter, report.slices(&offset, reporter.slot_count)?)?;

        self.receipts.retain(|it| it.instance != label.instance);
        self.receipts.truncate(MOST_RECEIPTS - 1);
        self.receipts.push_front(Receipt {
            token: reporter.token,
            instance: label.instance,
            through: label.through,
        });
        Ok(())
    }
}
