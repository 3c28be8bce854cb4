//! What running programs have reached.

use crate::{Group, Hits, Record, Suite};

/// These slots were reached at some time between the two, which are in milliseconds since 1970.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub from: i64,
    pub to: i64,
    pub hits: Hits,
}

impl Group {
    /// The runtime of the test cases that were named while a service ran.
    pub const LIVE: &str = "live";

    /// For what ran in a lane outside of its test cases.
    pub fn of_lane(lane: &str) -> Self {
        Self {
            suite: Suite {
                name: format!("lane:{lane}"),
                ..Suite::default()
            },
            runtime: Self::LIVE.to_owned(),
            ..Self::default()
        }
    }
}

impl Record {
    /// Whether all of it comes from running services.
    pub fn is_live(&self) -> bool {
        !self.groups.is_empty() && self.groups.iter().all(|it| it.runtime == Group::LIVE)
    }
}

pub fn unix_milliseconds() -> i64 {
    let elapsed = std::time::SystemTime::UNIX_EPOCH.elapsed();
    elapsed.map_or(0, |it| it.as_millis() as i64)
}
