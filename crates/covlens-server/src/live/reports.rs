//! What agents send, and when its hits came by our clock.

use std::ops::RangeInclusive;

use anyhow::Result;
use covlens_model::{Hits, Slice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::invalid;

pub const MOST_MEBIBYTES: usize = 8;
const MOST_SLICES: usize = 1000;
/// What a report is taken to have travelled at most, where nothing tells.
const USUAL_DELAY_MILLISECONDS: i64 = 200;

/// Times are in milliseconds since 1970, by the agent's clock unless they are the server's own.
#[derive(Deserialize, JsonSchema)]
pub struct Report {
    pub sent: i64,
    /// Of the last report: when it was sent, `arrived`, `answered`, and when that answer came.
    exchange: Option<[i64; 4]>,
    slices: Vec<ReportedSlice>,
}

/// These slots were reached at some time between `from` and `to`.
#[derive(Deserialize, JsonSchema)]
struct ReportedSlice {
    from: i64,
    to: i64,
    /// The first slot, and the distance from each to the next.
    gaps: Vec<u32>,
}

/// The hits are stored.
#[derive(Serialize, JsonSchema)]
pub struct Acknowledgement {
    pub arrived: i64,
    pub answered: i64,
}

impl Report {
    /// The least and the most by which our clock may be ahead of the agent's.
    pub fn clock_offset(&self, arrived: i64) -> RangeInclusive<i64> {
        let at_most = arrived.saturating_sub(self.sent);
        let Some([sent, arrived, answered, received]) = self.exchange else {
            return at_most.saturating_sub(USUAL_DELAY_MILLISECONDS)..=at_most;
        };
        let at_most = at_most.min(arrived.saturating_sub(sent));
        at_most.min(answered.saturating_sub(received))..=at_most
    }

    /// By our clock, and widened by what is unknown about the agent's.
    pub fn slices(&self, offset: &RangeInclusive<i64>, slot_count: i64) -> Result<Vec<Slice>> {
        if self.slices.len() > MOST_SLICES {
            return Err(invalid(format!(
                "a report has at most {MOST_SLICES} slices"
            )));
        }
        let slices = self.slices.iter().map(|slice| {
            let mut hits = Hits::new();
            let mut slot = 0;
            for &gap in &slice.gaps {
                slot += i64::from(gap);
                if slot >= slot_count {
                    return Err(invalid(format!("the deployment has no slot {slot}")));
                }
                // A gap of 0 repeats a slot.
                hits.try_push(slot as u32).ok();
            }
            Ok(Slice {
                from: slice.from.min(slice.to).saturating_add(*offset.start()),
                to: slice.from.max(slice.to).saturating_add(*offset.end()),
                hits,
            })
        });
        slices.collect()
    }
}
