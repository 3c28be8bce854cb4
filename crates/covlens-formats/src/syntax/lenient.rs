//! Whole numbers in JSON, as tools really write them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

use super::numbers;

/// Takes floats, Perl's quoted numbers, and flags of either type. JavaScript's `NaN`, which
/// arrives as `null`, and the negative results of a tool's subtraction are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lenient(pub u64);

impl Lenient {
    pub fn is_set(self) -> bool {
        self.0 > 0
    }

    pub fn capped(self) -> u32 {
        u32::try_from(self.0).unwrap_or(u32::MAX)
    }
}

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyNumber).map(Self)
    }
}

struct AnyNumber;

impl Visitor<'_> for AnyNumber {
    type Value = u64;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number")
    }

    fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<u64, E> {
        Ok(u64::try_from(number).unwrap_or(0))
    }

    fn visit_f64<E>(self, number: f64) -> Result<u64, E> {
        Ok(number.ceil() as u64)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<u64, E> {
        Ok(flag.into())
    }

    fn visit_unit<E>(self) -> Result<u64, E> {
        Ok(0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<u64, E> {
        numbers::count(text).map_err(E::custom)
    }
}
