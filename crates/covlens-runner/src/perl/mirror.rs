//! Makes a copy of the project record itself. Each source loads the runtime as it is compiled.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use memchr::memmem;

use super::{NAME, RUNTIME};
use crate::protocol::FIRST_SLOT;
use crate::{Mirror, ProbedFile, runtime_files};

const RUNTIME_FOLDER: &str = ".covlens-perl";

pub fn instrument(mirror: &Mirror) -> Result<()> {
    let home = mirror.folder.join(RUNTIME_FOLDER);
    runtime_files::write(&home, RUNTIME)?;
    for file in mirror.probed(NAME) {
        let code = fs::read(mirror.cache_folder.join(&file.code))?;
        let text = probed_text(&code).with_context(|| format!("{} is damaged", file.code))?;
        let first_slot = FIRST_SLOT as u32 + file.slots.start;
        let text = replaced(text, "COVLENS_FILE", &first_slot.to_string());
        let prologue = prologue(&home, mirror.run_folder, file, first_slot);

        mirror.write_source(&file.path, &replaced(&text, "COVLENS_START", &prologue))?;
    }
    Ok(())
}

fn probed_text(code: &[u8]) -> Option<&[u8]> {
    let line_end = memchr::memchr(b'\n', code)?;
    let length: usize = str::from_utf8(&code[..line_end]).ok()?.parse().ok()?;
    code.get(line_end + 1 + length..)
}

/// Paths go in as hexadecimal digits, so that none can become code.
fn prologue(home: &Path, run_folder: &Path, file: &ProbedFile, first_slot: u32) -> String {
    let digits = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    let of_path = |path: &Path| digits(path.as_os_str().as_encoded_bytes());
    let runtime = of_path(&home.join("Covlens/Mirror.pm"));
    let (path, code) = (file.path.as_str().as_bytes(), file.code.as_bytes());
    let arguments = format!(
        "path=>'{}',code=>'{}',default_folder=>'{}',probe_count=>{},first_slot=>{first_slot}",
        digits(path),
        digits(code),
        of_path(run_folder),
        file.slots.len(),
    );
    format!(
        "BEGIN{{local$!;defined&Covlens::Mirror::announce||CORE::require(CORE::pack'H*','{runtime}');\
         Covlens::Mirror::announce({arguments})}}"
    )
}

fn replaced(text: &[u8], word: &str, replacement: &str) -> Vec<u8> {
    let mut pieces = Vec::new();
    let mut copied = 0;
    for start in memmem::find_iter(text, word) {
        pieces.push(&text[copied..start]);
        copied = start + word.len();
    }
    pieces.push(&text[copied..]);
    pieces.join(replacement.as_bytes())
}
