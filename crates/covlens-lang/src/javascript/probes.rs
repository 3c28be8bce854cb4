//! The text of probes.
//!
//! A probe calls a function that the file declares. That is hoisted, so it exists even when an
//! import cycle calls into a module that has not begun, and on its first call it puts the
//! runtime's own function in its place. The `typeof` guard lets a function's text run elsewhere.

use std::fmt::Display;

use covlens_model::{ContentHash, Probe};

/// Stands for the expression that gets the file's function from the runtime. The runner crate
/// replaces its last occurrence.
pub const CONNECTION: &str = "COVLENS_CONNECTION";

pub const HIDE_FROM_ISTANBUL: &str = "/*istanbul ignore next*/";

/// That of the function which a file declares. It differs between files, since scripts share one
/// scope. Jest lets a mock's factory use only such outer names as start with `__cov`.
pub fn function_name(source: &str) -> String {
    let hash = ContentHash::of(source.as_bytes()).to_string();
    format!("__cov{}", &hash[..8])
}

pub struct ProbeText {
    name: String,
    is_typescript: bool,
}

impl ProbeText {
    pub fn new(source: &str, is_typescript: bool) -> Self {
        Self {
            name: function_name(source),
            is_typescript,
        }
    }

    pub fn expression(&self, probe: impl Display) -> String {
        format!("typeof {0}==\"function\"&&{0}({probe})", self.name)
    }

    pub fn statement(&self, probe: Probe) -> String {
        self.expression(probe) + ";"
    }

    /// For a probe that may never be passed although all of the file's own code has run. Istanbul
    /// may be measuring the same run, with a threshold.
    pub fn extra_statement(&self, condition: &str, probe: Probe) -> String {
        format!("{HIDE_FROM_ISTANBUL}{condition}{}", self.statement(probe))
    }

    /// The name of a variable that the loop or `switch` at `offset` has to itself.
    pub fn flag(&self, offset: u32) -> String {
        self.local(offset)
    }

    pub fn path_variable(&self, number: u32) -> String {
        self.local(format_args!("path{number}"))
    }

    pub fn local(&self, purpose: impl Display) -> String {
        format!("{}_{purpose}", self.name)
    }

    pub fn declaration(&self) -> String {
        let name = &self.name;
        let head = match self.is_typescript {
            true => format!(
                "declare var __covlens:any;\
                 {HIDE_FROM_ISTANBUL}function {name}(probe:number):any{{({name} as any)"
            ),
            false => format!("{HIDE_FROM_ISTANBUL}function {name}(probe){{{name}"),
        };
        format!(";{head}={CONNECTION}||function(){{}};{name}(probe)}}")
    }
}
