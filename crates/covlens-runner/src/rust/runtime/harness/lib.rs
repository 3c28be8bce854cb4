//! Stands in for the crate `test` in a test program, and reports the tests that it runs.

#![feature(test)]

extern crate test as standard;

mod label;
mod orders;
mod outcomes;
mod reads;
mod session;
mod turns;

use std::env;

use covlens_runtime::log;
pub use standard::*;

use session::Session;

pub mod test {
    pub use crate::standard::test::*;
    pub use crate::test_main_static;
}

/// The compiler's own `main` calls this.
pub fn test_main_static(tests: &[&TestDescAndFn]) {
    // What runs within another test is a part of that.
    let Some(log) = log::get().filter(|it| it.context().is_empty()) else {
        return standard::test_main_static(tests);
    };
    let arguments: Vec<String> = env::args().collect();
    let options = match standard::test::parse_opts(&arguments) {
        Some(Ok(options)) => options,
        Some(Err(_)) => return standard::test_main_static(tests),
        // It has printed the help.
        None => return,
    };
    Session::start(log).run(&arguments, &options, tests);
}
