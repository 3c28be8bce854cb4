//! Puts a probe into each method of a copy of the project, and the collector beside it.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use serde::Serialize;

use super::NAME;
use crate::runtime_files::{self, RuntimeFile, runtime_file};
use crate::{Mirror, ProbedFile};

const RUNTIME_FOLDER: &str = ".covlens-smalltalk";
const TABLE: &str = "Covlens/CovlensMethods.class.st";

const RUNTIME: &[RuntimeFile] = &[
    (".properties", "{\n\t#format : #tonel\n}\n"),
    runtime_file!("BaselineOfCovlens/package.st"),
    runtime_file!("BaselineOfCovlens/BaselineOfCovlens.class.st"),
    runtime_file!("Covlens/package.st"),
    runtime_file!("Covlens/Covlens.class.st"),
    runtime_file!("Covlens/CovlensRun.class.st"),
];
const TABLE_TEMPLATE: &str = include_str!("runtime/Covlens/CovlensMethods.class.st");

/// As a spectrum lists it.
#[derive(Serialize)]
struct Method<'a> {
    path: &'a str,
    name: String,
    line: u32,
    end_line: u32,
    /// Where its probe goes.
    #[serde(skip)]
    offset: usize,
}

pub fn instrument(mirror: &Mirror) -> Result<()> {
    let (mut all_methods, mut checksums) = (Vec::new(), BTreeMap::new());
    for file in mirror.probed(NAME) {
        let code = fs::read_to_string(mirror.cache_folder.join(&file.code))?;
        let damaged = || format!("{} is damaged", file.code);
        let (methods, source) = unpacked(file, &code).with_context(damaged)?;
        let text = with_probes(source, &methods, all_methods.len() + 1).with_context(damaged)?;
        mirror.write_source(&file.path, text.as_bytes())?;
        all_methods.extend(methods);
        checksums.insert(file.path.as_str(), file.checksum);
    }
    let members = format!(
        "\"functions\":{},\"checksums\":{}",
        serde_json::to_string(&all_methods)?,
        serde_json::to_string(&checksums)?
    );
    // The user's text goes in last, so that nothing in it is taken for a place to fill.
    let table = TABLE_TEMPLATE
        .replace("COVLENS_COUNT", &all_methods.len().to_string())
        .replace("COVLENS_JSON", &members.replace('\'', "''"));
    let home = mirror.folder.join(RUNTIME_FOLDER);
    runtime_files::write(&home, RUNTIME)?;
    Ok(fs::write(home.join(TABLE), table)?)
}

/// The methods that get a probe, and the source.
fn unpacked<'f, 'c>(file: &'f ProbedFile, code: &'c str) -> Option<(Vec<Method<'f>>, &'c str)> {
    let mut methods = Vec::new();
    let (mut row, mut rest) = code.split_once('\n')?;
    while !row.is_empty() {
        let mut fields = row.splitn(4, ' ');
        methods.push(Method {
            path: file.path.as_str(),
            offset: fields.next()?.parse().ok()?,
            line: fields.next()?.parse().ok()?,
            end_line: fields.next()?.parse().ok()?,
            name: fields.next()?.to_owned(),
        });
        (row, rest) = rest.split_once('\n')?;
    }
    Some((methods, rest))
}

fn with_probes(source: &str, methods: &[Method], first_number: usize) -> Option<String> {
    let (mut text, mut copied) = (String::new(), 0);
    for (number, method) in (first_number..).zip(methods) {
        text += source.get(copied..method.offset)?;
        text += &format!("Covlens reach: {number}. ");
        copied = method.offset;
    }
    Some(text + source.get(copied..)?)
}
