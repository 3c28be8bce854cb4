//! A running service that serves its hits.

use std::time::Duration;

use anyhow::Result;

use crate::http::{Patience, Service};

const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(5),
    whole_request: Duration::from_secs(10),
};

pub struct Instance(Service);

impl Instance {
    pub fn at(address: &str) -> Result<Self> {
        Service::at(address, PATIENCE).map(Self)
    }

    /// `receipts` is JSON, and lets the service forget what was stored.
    pub fn pull(&self, receipts: &str, most_mebibytes: u64) -> Result<Vec<u8>> {
        self.0.post_json("/covlens/hits", receipts, most_mebibytes)
    }
}
