//! The style sheet and the script, each joined from its parts.

use anyhow::Result;

use crate::Sink;

const STYLES: [&str; 7] = [
    include_str!("../assets/base.css"),
    include_str!("../assets/tables.css"),
    include_str!("../assets/front.css"),
    include_str!("../assets/cpan.css"),
    include_str!("../assets/source.css"),
    include_str!("../assets/blueprint.css"),
    include_str!("../assets/calls.css"),
];

/// Modules cannot be loaded from `file://`, so the parts share one scope.
const SCRIPTS: [&str; 10] = [
    include_str!("../assets/common.js"),
    include_str!("../assets/theme.js"),
    include_str!("../assets/columns.js"),
    include_str!("../assets/tables.js"),
    include_str!("../assets/tests.js"),
    include_str!("../assets/source.js"),
    include_str!("../assets/drawing.js"),
    include_str!("../assets/blueprint.js"),
    include_str!("../assets/calls.js"),
    include_str!("../assets/start.js"),
];

/// ESLint reads no `.gitignore`, and a project's test command may well include `eslint .`.
const NOT_FOR_LINTERS: &str = "/* eslint-disable */\n";

const ADDRESSES: [&str; 3] = ["assets/site.css", "assets/site.js", "assets/icon.svg"];

pub fn asset(address: &str) -> Option<String> {
    match address.strip_prefix("assets/")? {
        "site.css" => Some(STYLES.concat()),
        "site.js" => Some(NOT_FOR_LINTERS.to_owned() + &SCRIPTS.concat()),
        "icon.svg" => Some(include_str!("../assets/icon.svg").to_owned()),
        _ => None,
    }
}

pub fn write(sink: &Sink) -> Result<()> {
    for address in ADDRESSES {
        sink(address, asset(address).unwrap_or_default().as_bytes())?;
    }
    // GitHub Pages would otherwise run the site through Jekyll.
    sink(".nojekyll", b"")
}

/// Data travels as a script, since a page from `file://` may fetch nothing else.
pub fn data_script(name: &str, data: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string(data)?;
    Ok(format!(
        "{NOT_FOR_LINTERS}receiveData(\"{name}\", {json});\n"
    ))
}

/// `node --test` would run one whose name starts with `test-`.
pub fn write_data(sink: &Sink, name: &str, data: &impl serde::Serialize) -> Result<()> {
    let script = data_script(name, data)?;
    sink(&format!("data/{name}.js"), script.as_bytes())
}
