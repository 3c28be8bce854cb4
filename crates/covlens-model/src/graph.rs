//! The static call graph. Files, functions and entry points are known by their indexes.

use serde::{Deserialize, Serialize};

use crate::{ContentHash, ProjectPath, Ratio};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Graph {
    pub files: Vec<File>,
    /// Those of a file stand together, with its top level first.
    pub functions: Vec<Function>,
    /// Sorted, with one for each pair of functions.
    pub calls: Vec<Call>,
    pub entry_points: Vec<EntryPoint>,
    pub requests: Vec<Request>,
    pub unresolved: Vec<Unresolved>,
    /// Only those that lead to an entry point, and only where a question needs them.
    pub tests: Vec<Test>,
    pub cases: Vec<Case>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub id: String,
    /// One that is written in the test, or else a handler that a record has seen it run.
    pub function: u32,
    pub is_recorded: bool,
}

/// A manual test case.
#[derive(Clone, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    /// As they were typed.
    pub apis: Vec<String>,
    /// As that of a file.
    pub project: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    pub path: ProjectPath,
    pub source: ContentHash,
    pub is_test: bool,
    /// The service whose folder it lies in, if any.
    pub service: Option<String>,
    /// The project on the server that it is of, unless it is the one at hand.
    pub project: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Function {
    pub file: u32,
    pub name: String,
    /// How many earlier functions of the file have this name.
    pub namesakes_before: u32,
    pub signature: String,
    /// With its decorators.
    pub first_line: u32,
    /// The line that names it.
    pub line: u32,
    pub end_line: u32,
    /// Without those of the functions within it. `None` unless a record has measured it.
    pub lines: Option<Ratio>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Call {
    pub from: u32,
    pub to: u32,
    pub kind: CallKind,
    pub line: u32,
}

/// From the surest to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum CallKind {
    /// Its call can reach nothing else.
    Certain,
    /// It is possible, and a test's run has no other explanation.
    Confirmed,
    Possible,
    /// The function is handed to one that may call it.
    Passed,
    /// Nothing is known of the receiver, and few methods have this name.
    Guessed,
    /// A parameter is called. Whoever passed the function has an edge of its own to it.
    Relayed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EntryPoint {
    pub service: String,
    pub address: Address,
    pub function: u32,
    /// What runs before it, such as middleware.
    pub guards: Vec<u32>,
    /// Where it is registered or declared: files, each with a first and a last line.
    pub places: Vec<(u32, [u32; 2])>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Address {
    Http {
        /// `None` for any.
        method: Option<String>,
        /// With parameters such as `{id}`. In a request, `{}` is a part that is not known.
        path: String,
        /// Whether the last part of a route stands for any number of them.
        is_open_ended: bool,
    },
    Grpc {
        /// With its package, if that is known.
        service: String,
        method: String,
    },
}

/// A call to another service.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Request {
    pub from: u32,
    pub line: u32,
    pub address: Address,
    pub host: Host,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Host {
    Named(String),
    /// The code that gives it, in which a service's name may stand.
    Hinted(String),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Unresolved {
    pub from: u32,
    pub line: u32,
    pub call: String,
    pub reason: String,
}

impl Graph {
    pub fn file_of(&self, function: u32) -> &File {
        &self.files[self.functions[function as usize].file as usize]
    }

    /// Such as `shop/cart.py::Cart.total`. It outlasts edits to other functions.
    pub fn id_of(&self, index: u32) -> String {
        let (function, file) = (&self.functions[index as usize], self.file_of(index));
        let mut id = file
            .project
            .as_ref()
            .map_or(String::new(), |it| format!("{it}:"));
        id.extend([file.path.as_str(), "::", &function.name]);
        if function.namesakes_before > 0 {
            id += &format!("#{}", function.namesakes_before + 1);
        }
        id
    }

    pub fn is_top_level(&self, function: u32) -> bool {
        self.functions[function as usize].first_line == 0
    }

    pub fn calls_from(&self, function: u32) -> &[Call] {
        let first_from = |function| self.calls.partition_point(|it| it.from < function);
        &self.calls[first_from(function)..first_from(function + 1)]
    }

    pub fn functions_of(&self, file: u32) -> std::ops::Range<u32> {
        let first_from = |file| self.functions.partition_point(|it| it.file < file) as u32;
        first_from(file)..first_from(file + 1)
    }

    /// Whether every index in it points at something.
    pub fn is_consistent(&self) -> bool {
        let is_file = |index: u32| (index as usize) < self.files.len();
        let is_function = |index: &u32| (*index as usize) < self.functions.len();
        let is_sound = |entry: &EntryPoint| {
            entry.functions().all(is_function) && entry.places.iter().all(|it| is_file(it.0))
        };
        self.functions.iter().all(|it| is_file(it.file))
            && self
                .calls
                .iter()
                .all(|it| is_function(&it.from) && is_function(&it.to))
            && self.entry_points.iter().all(is_sound)
            && self.calls.is_sorted()
            && self.tests.iter().all(|it| is_function(&it.function))
            && self.requests.iter().all(|it| is_function(&it.from))
            && self.unresolved.iter().all(|it| is_function(&it.from))
    }
}

impl EntryPoint {
    /// Its guards, and then its handler.
    pub fn functions(&self) -> impl Iterator<Item = &u32> {
        self.guards.iter().chain([&self.function])
    }
}

impl CallKind {
    /// Otherwise the function is only handed on, or is a parameter.
    pub fn is_made_there(self) -> bool {
        !matches!(self, Self::Passed | Self::Relayed)
    }

    pub fn certainty(self) -> &'static str {
        if self <= Self::Confirmed {
            "certain"
        } else {
            "possible"
        }
    }

    pub fn basis(self) -> &'static str {
        match self {
            Self::Certain | Self::Possible => "code",
            Self::Confirmed => "record",
            Self::Passed => "passed",
            Self::Guessed => "name",
            Self::Relayed => "parameter",
        }
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Http { method, path, .. } => {
                write!(formatter, "{} {path}", method.as_deref().unwrap_or("ANY"))
            }
            Self::Grpc { service, method } => write!(formatter, "{service}/{method}"),
        }
    }
}
