//! How large and how frequent requests may be. Each replica counts by itself.

use std::net::IpAddr;
use std::num::NonZeroU32;

use anyhow::Result;
use axum::http::StatusCode;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

use crate::Options;
use crate::refusal::refuse;

pub const MAX_FORM_BYTES: usize = 1 << 20;
/// Records compress about five times.
const MOST_EXPANSION: u64 = 8;
/// Each is held in memory.
const UPLOADS_AT_ONCE: usize = 4;
/// All instances of a deployment share them, and each sends up to 150.
const REPORTS_PER_DEPLOYMENT: NonZeroU32 = NonZeroU32::new(300_000).unwrap();
const GUESSES_PER_NAME: NonZeroU32 = NonZeroU32::new(10).unwrap();
const GUESSES_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(60).unwrap();

type Limiter = DefaultKeyedRateLimiter<String>;

pub struct Limits {
    pub max_upload_bytes: usize,
    pub max_unpacked_mebibytes: u64,
    pub uploads: Semaphore,
    requests: Limiter,
    reports: Limiter,
    guesses_by_name: Limiter,
    guesses_by_address: Limiter,
}

impl Limits {
    pub fn new(options: &Options) -> Self {
        let per_minute = |count| RateLimiter::keyed(Quota::per_minute(count));
        Self {
            max_upload_bytes: (options.max_upload_mebibytes as usize) << 20,
            max_unpacked_mebibytes: u64::from(options.max_upload_mebibytes) * MOST_EXPANSION,
            uploads: Semaphore::new(UPLOADS_AT_ONCE),
            requests: per_minute(options.requests_per_minute),
            reports: per_minute(REPORTS_PER_DEPLOYMENT),
            guesses_by_name: per_minute(GUESSES_PER_NAME),
            guesses_by_address: per_minute(GUESSES_PER_ADDRESS),
        }
    }

    /// `sender` is a caller, or the address of one that is not known.
    pub fn count_request(&self, sender: String) -> Result<()> {
        count(&self.requests, &sender, "requests")
    }

    pub fn count_report(&self, deployment: i64) -> Result<()> {
        count(&self.reports, &deployment.to_string(), "reports")
    }

    /// The address is part of the name's key, so that nobody can lock out a person from afar.
    pub fn count_guess(&self, name: &str, address: IpAddr) -> Result<()> {
        let name = blake3::hash(crate::names::key(name).as_bytes());
        let what = "tries to sign in";
        count(&self.guesses_by_address, &address.to_string(), what)?;
        count(&self.guesses_by_name, &format!("{address} {name}"), what)
    }

    pub fn forget_idle_callers(&self) {
        for limiter in [
            &self.requests,
            &self.reports,
            &self.guesses_by_name,
            &self.guesses_by_address,
        ] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

fn count(limiter: &Limiter, key: &String, what: &str) -> Result<()> {
    limiter.check_key(key).map_err(|_| {
        let message = format!("there were too many {what}; wait a minute");
        refuse(StatusCode::TOO_MANY_REQUESTS, message)
    })
}
