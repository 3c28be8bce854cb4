//! An error that is the caller's to mend. Any other is logged, and told to nobody.

use std::fmt;

use axum::http::StatusCode;

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

pub fn refuse(status: StatusCode, message: impl Into<String>) -> anyhow::Error {
    let message = message.into();
    Refusal { status, message }.into()
}

pub fn invalid(message: impl Into<String>) -> anyhow::Error {
    refuse(StatusCode::BAD_REQUEST, message)
}

pub fn forbidden(message: impl Into<String>) -> anyhow::Error {
    refuse(StatusCode::FORBIDDEN, message)
}

/// Also for what the caller may not know of.
pub fn absent(what: &str) -> anyhow::Error {
    let message = format!("there is no such {what}, or you have no access to it");
    refuse(StatusCode::NOT_FOUND, message)
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}
