//! From the binary to the runtimes.

use std::{fs, io};

use super::{VERSION, push_line};
use crate::{Job, Purpose, Skipping};

pub fn write_manifest(job: &Job) -> io::Result<()> {
    let mut text = Vec::new();
    let root = job.root.as_os_str().as_encoded_bytes();
    let cache = job.cache_folder.as_os_str().as_encoded_bytes();
    push_line(&mut text, &[b"covlens", VERSION.as_bytes()]);
    push_line(&mut text, &[b"root", root]);
    push_line(&mut text, &[b"cache", cache]);
    let digit = |is_on: bool| if is_on { b"1" } else { b"0" };
    push_line(&mut text, &[b"counts", digit(job.counts)]);
    push_line(&mut text, &[b"parallel", digit(job.keep_parallel)]);
    if job.live.is_some() {
        push_line(&mut text, &[b"live", b"1"]);
    }
    if let Some(skipping) = job.skipping {
        push_line(&mut text, &[b"selective", b"1"]);
        write_skipping(job, skipping)?;
    }
    match job.purpose {
        Purpose::Recording => {}
        Purpose::Switched => push_line(&mut text, &[b"switched", b"1"]),
        Purpose::Edited(edit) => {
            let (path, edited) = edit.map_or(("", &[][..]), |(it, text)| (it.as_str(), text));
            push_line(&mut text, &[b"edited", path.as_bytes()]);
            fs::write(job.run_folder.join("edited"), edited)?;
        }
    }
    for file in job.files.iter().filter(|file| !file.slots.is_empty()) {
        let fields = [
            "file",
            &file.language,
            file.path.as_str(),
            &file.slots.len().to_string(),
            &file.size.to_string(),
            &file.checksum.to_string(),
            &file.code,
        ];
        push_line(&mut text, &fields.map(str::as_bytes));
    }
    fs::write(job.run_folder.join("manifest"), text)
}

/// Apart from the manifest, since only a process that runs tests needs to read it.
fn write_skipping(job: &Job, skipping: &Skipping) -> io::Result<()> {
    let mut text = Vec::new();
    for id in &skipping.tests {
        push_line(&mut text, &[b"test", id.as_bytes()]);
    }
    for path in &skipping.files {
        push_line(&mut text, &[b"file", path.as_str().as_bytes()]);
    }
    fs::write(job.run_folder.join("skip"), text)
}
