//! Text, XML and JSON, with limits and with the place of each error.

mod block;
mod input;
pub mod json;
mod lenient;
pub mod numbers;
pub mod xml;

pub use block::Block;
pub use input::Input;
pub use lenient::Lenient;

/// A piece of a report, fit for a message.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("{start:?}{rest}")
}
