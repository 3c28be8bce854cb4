//! Reports hits, as docs/live.md specifies for any agent.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use covlens_model::{Slice, unix_milliseconds};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::http::{Patience, Service, Upload};
use crate::team::parsed;

const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(10),
    whole_request: Duration::from_secs(30),
};
const UNAUTHORIZED: u16 = 401;

pub struct Agent {
    service: Service,
    token: String,
    /// When the last report was sent, arrived, was answered, and when that answer came.
    exchange: Option<[i64; 4]>,
}

/// The server does not know the deployment.
#[derive(Debug)]
pub struct Revoked;

#[derive(Deserialize)]
struct Acknowledgement {
    arrived: i64,
    answered: i64,
}

impl Agent {
    /// Its first report is empty, and only compares the clocks.
    pub fn greeting(address: &str, token: &str) -> Result<Self> {
        let mut agent = Self {
            service: Service::at(address, PATIENCE)?,
            token: token.to_owned(),
            exchange: None,
        };
        agent.report(&[])?;
        Ok(agent)
    }

    pub fn report(&mut self, slices: &[Slice]) -> Result<()> {
        let slices = Vec::from_iter(slices.iter().map(on_the_wire));
        let sent = unix_milliseconds();
        let text = json!({ "sent": sent, "exchange": self.exchange, "slices": slices }).to_string();
        let body = Upload {
            media_type: "application/json",
            bytes: text.as_bytes(),
        };
        let reply = self.service.call("/api/v1/hits", &self.token, Some(body))?;
        if reply.status == UNAUTHORIZED {
            bail!(Revoked);
        }
        let Acknowledgement { arrived, answered } = parsed(reply)?;
        self.exchange = Some([sent, arrived, answered, unix_milliseconds()]);
        Ok(())
    }
}

fn on_the_wire(slice: &Slice) -> Value {
    let mut previous = 0;
    let gaps = (slice.hits.iter()).map(|slot| slot - std::mem::replace(&mut previous, slot));
    json!({ "from": slice.from, "to": slice.to, "gaps": Vec::from_iter(gaps) })
}

impl fmt::Display for Revoked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("it no longer has this deployment")
    }
}

impl std::error::Error for Revoked {}
