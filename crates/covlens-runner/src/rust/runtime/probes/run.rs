//! Finds the run that this process is a part of.

use crate::system::{self, File, Text};

const MAX_ANCESTORS: usize = 16;

pub struct Run {
    pub folder: Text,
    /// The tests that this process works for.
    pub context: Text,
}

pub fn find() -> Option<Run> {
    let of_mirror = option_env!("COVLENS_MIRROR_RUN").map(|it| Text::of(it.as_bytes()));
    let folder = system::variable("COVLENS_RUN\0").or(of_mirror);
    let context = system::variable("COVLENS_CONTEXT\0").unwrap_or(Text::EMPTY);
    match folder {
        Some(folder) if folder.as_bytes().is_empty() => None,
        Some(folder) => Some(Run { folder, context }),
        None => of_ancestor(),
    }
}

/// A test that clears a child's environment leaves a file that says which test it is.
fn of_ancestor() -> Option<Run> {
    let mut process = unsafe { system::getppid() } as u32;
    for _ in 0..MAX_ANCESTORS {
        let place = Text::EMPTY.followed_by(format_args!("/proc/{process}/"));
        if let Some(folder) = run_variable_in(&place.followed_by(format_args!("environ"))) {
            let note = File::to_read(&folder.followed_by(format_args!("/{process}.context")))?;
            let context = note.read();
            return Some(Run { folder, context });
        }
        let status = File::to_read(&place.followed_by(format_args!("stat")))?.read();
        let after_name = status.as_bytes().rsplit(|&it| it == b')').next()?;
        process = system::number(after_name.split(|&it| it == b' ').nth(2)?)?;
    }
    None
}

fn run_variable_in(environment: &Text) -> Option<Text> {
    let file = File::to_read(environment)?;
    let mut entry = Text::EMPTY;
    loop {
        let block = Some(file.read()).filter(|it| !it.as_bytes().is_empty())?;
        for &byte in block.as_bytes() {
            if byte != 0 {
                entry.push(&[byte]);
            } else if let Some(folder) = entry.as_bytes().strip_prefix(b"COVLENS_RUN=") {
                return Some(Text::of(folder));
            } else {
                entry = Text::EMPTY;
            }
        }
    }
}
