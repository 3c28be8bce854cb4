//! Schemas for the model's types, which know nothing of OpenAPI.

#![expect(dead_code, reason = "only their schemas are used")]

use schemars::JsonSchema;

#[derive(JsonSchema)]
#[schemars(rename = "Ratio")]
pub struct RatioShape {
    covered: u64,
    total: u64,
}

/// Each is null if it was not measured.
#[derive(JsonSchema)]
#[schemars(rename = "Totals")]
pub struct TotalsShape {
    lines: Option<RatioShape>,
    statements: Option<RatioShape>,
    branches: Option<RatioShape>,
    conditions: Option<RatioShape>,
    functions: Option<RatioShape>,
    paths: Option<RatioShape>,
}
