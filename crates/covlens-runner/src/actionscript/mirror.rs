//! Gives the probes their slots in a copy of the project, and puts the runtime beside them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::{NAME, roots, trace_log};
use crate::javascript::reporter_as_string;
use crate::{Mirror, ProbedFile};

const RUNTIME_FILE: &str = "Covlens.as";
/// What follows its package is private to a file, so one file is all that a build has to find.
const CLASS: &str = concat!(
    include_str!("runtime/Covlens.as"),
    include_str!("runtime/Host.as")
);

pub fn instrument(mirror: &Mirror) -> Result<()> {
    let mut first_lines = Vec::new();
    for file in mirror.files.iter().filter(|it| it.language == NAME) {
        let code = fs::read(mirror.cache_folder.join(&file.code))?;
        let Some(end) = memchr::memchr(b'\n', &code) else {
            continue;
        };
        first_lines.push((
            &file.path,
            String::from_utf8_lossy(&code[..end]).into_owned(),
        ));
        if !file.slots.is_empty() {
            let text = with_slots(&code[end + 1..], file);
            let text = text.with_context(|| format!("{} is damaged", file.code))?;
            mirror.write_source(&file.path, &text)?;
        }
    }
    let runtime = runtime(mirror);
    for root in roots::of(&first_lines) {
        let path = Path::new(root).join(RUNTIME_FILE);
        mirror.write(&path, runtime.as_bytes())?;
    }
    Ok(())
}

fn with_slots(code: &[u8], file: &ProbedFile) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for (index, piece) in code.split(|&byte| byte == 0).enumerate() {
        if index % 2 == 0 {
            text.extend(piece);
        } else {
            let probe: u32 = str::from_utf8(piece).ok()?.parse().ok()?;
            text.extend((file.slots.start + probe).to_string().bytes());
        }
    }
    Some(text)
}

fn runtime(mirror: &Mirror) -> String {
    let outlet = match mirror.live {
        None => include_str!("runtime/TraceLog.as")
            .replace("COVLENS_MIRROR", &trace_log::name_of_mirror(mirror.files)),
        Some(target) => {
            let slot_count = mirror.files.last().map_or(0, |it| it.slots.end);
            let server = target.server.trim_end_matches('/');
            include_str!("runtime/Server.as")
                .replace("COVLENS_SLOT_COUNT", &slot_count.to_string())
                .replace("COVLENS_TOKEN", &json!(target.token).to_string())
                .replacen("COVLENS_SERVER", &json!(server).to_string(), 1)
                .replace("COVLENS_REPORTER", reporter_as_string())
        }
    };
    format!("{CLASS}{outlet}")
}
