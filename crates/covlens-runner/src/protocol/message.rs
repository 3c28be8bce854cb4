//! From a runtime to the binary: one line of a log.

use covlens_model::Outcome;

use super::{VERSION, unescape};

#[derive(Debug, PartialEq)]
pub enum Message<'a> {
    Hello {
        runtime: &'a str,
    },
    Load {
        path: String,
        code: &'a str,
        probe_count: u32,
        first_slot: Option<u32>,
    },
    Enter {
        context: &'a str,
    },
    Hits {
        context: &'a str,
        slots: &'a str,
    },
    /// Pairs such as `8:3`, of a slot and how many more times it was reached.
    Counts {
        pairs: &'a str,
    },
    /// The process has no shared memory, and keeps hits or counts to itself until `End`.
    Hold,
    End,
    Test {
        context: &'a str,
        time: u64,
        id: String,
    },
    Result {
        context: &'a str,
        outcome: Outcome,
        micros: u64,
        message: String,
    },
    Frame {
        context: &'a str,
        path: String,
        line: u32,
    },
    Home {
        context: &'a str,
        path: String,
    },
    Read {
        context: &'a str,
        path: String,
    },
    ReadUnseen {
        context: &'a str,
    },
    /// A process that the test started is still running after it.
    Lasting {
        context: &'a str,
    },
    /// What this process does outside of tests matters only to its own tests.
    Worker,
    /// Until `RealmEnd`, code is loaded afresh, and shares no state with the rest of the process.
    Realm,
    RealmEnd,
    Session,
    /// `cut_short` says why not all tests ran, or is empty.
    SessionEnd {
        cut_short: String,
    },
    Unobserved {
        path: String,
        line: u32,
        reason: String,
    },
    Note(String),
    /// A note that only matters if the run has no tests.
    Hint(String),
}

impl<'a> Message<'a> {
    /// `None` for anything that this version of the protocol does not define.
    pub fn parse(line: &'a str) -> Option<Self> {
        let fields: Vec<&str> = line.split('\t').collect();
        Some(match fields[..] {
            ["covlens", VERSION, runtime] => Self::Hello { runtime },
            ["load", path, code, probe_count] | ["load", path, code, probe_count, _] => {
                Self::Load {
                    path: unescape(path),
                    code,
                    probe_count: probe_count.parse().ok()?,
                    first_slot: fields.get(4).map(|it| it.parse()).transpose().ok()?,
                }
            }
            ["enter", context] => Self::Enter { context },
            ["hits", context, slots] => Self::Hits { context, slots },
            ["counts", pairs] => Self::Counts { pairs },
            ["hold"] => Self::Hold,
            ["end"] => Self::End,
            ["test", context, time, id] => Self::Test {
                context,
                time: time.parse().ok()?,
                id: unescape(id),
            },
            ["result", context, outcome, micros, message] => Self::Result {
                context,
                outcome: Outcome::from_name(outcome)?,
                micros: micros.parse().ok()?,
                message: unescape(message),
            },
            ["frame", context, path, line] => Self::Frame {
                context,
                path: unescape(path),
                line: line.parse().ok()?,
            },
            ["home", context, path] => Self::Home {
                context,
                path: unescape(path),
            },
            ["read", context, path] => Self::Read {
                context,
                path: unescape(path),
            },
            ["read-unseen", context] => Self::ReadUnseen { context },
            ["lasting", context] => Self::Lasting { context },
            ["worker"] => Self::Worker,
            ["realm"] => Self::Realm,
            ["realm-end"] => Self::RealmEnd,
            ["session"] => Self::Session,
            ["session-end", reason] => Self::SessionEnd {
                cut_short: unescape(reason),
            },
            ["unobserved", path, line, reason] => Self::Unobserved {
                path: unescape(path),
                line: line.parse().ok()?,
                reason: unescape(reason),
            },
            ["note", text] => Self::Note(unescape(text)),
            ["hint", text] => Self::Hint(unescape(text)),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone_once() {
        let parsed = Message::parse(r"note	a\tb\\n\\\nc");
        assert_eq!(parsed, Some(Message::Note("a\tb\\n\\\nc".to_owned())));
    }

    #[test]
    fn another_version_of_the_protocol_is_not_understood() {
        assert!(Message::parse("covlens\t1\tpython").is_some());
        assert!(Message::parse("covlens\t2\tpython").is_none());
    }
}
