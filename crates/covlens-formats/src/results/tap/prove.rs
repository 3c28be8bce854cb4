//! The lines that Perl's `prove` puts around each file's stream.

/// `t/basic.t ..`
pub struct Header<'a> {
    pub file: &'a str,
    pub sequel: Sequel,
}

#[derive(PartialEq, Eq)]
pub enum Sequel {
    Stream,
    Skipped,
    /// Without `-v`, this is all that is said of a file that passed.
    PassedUnseen,
}

impl<'a> Header<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let after_clock = line.strip_prefix('[').and_then(|it| it.split_once("] "));
        let line = after_clock.map_or(line, |(_, rest)| rest);
        let (file, rest) = line.split_once(' ')?;
        if !file.contains(['.', '/']) {
            return None;
        }
        let sequel = match rest.strip_prefix("..")?.trim_start_matches('.').trim() {
            "" => Sequel::Stream,
            rest if rest.starts_with("skipped:") => Sequel::Skipped,
            rest if is_approval(rest) => Sequel::PassedUnseen,
            _ => return None,
        };
        Some(Self { file, sequel })
    }
}

/// The `ok` after a file that passed. With `--timer`, a padded time follows.
pub fn is_approval(line: &str) -> bool {
    line.trim_end() == "ok" || line.starts_with("ok  ")
}

/// Only given where it is not zero.
pub fn exit_status(line: &str) -> Option<u32> {
    let rest = line.strip_prefix("Dubious, test returned ")?;
    rest.split(' ').next()?.parse().ok()
}

/// `prove` prints this in place of the `Bail out!` line, and maybe ahead of the file's header.
pub fn bail_out_reason(line: &str) -> Option<&str> {
    let reason = line.strip_prefix("Bailout called.  Further testing stopped:");
    reason.map(str::trim)
}
