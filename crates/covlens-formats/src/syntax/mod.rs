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
