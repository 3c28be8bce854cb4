//! The Perl distribution that a project's files declare. None of them is run.

use std::fs;
use std::path::Path;

use covlens_model::cpan::{DistName, Version};
use regex::Regex;
use serde_json::Value;

/// A file that may declare a distribution, with its keys, the most exact first.
struct Declaration {
    file: &'static str,
    syntax: Syntax,
    name_keys: &'static [&'static str],
    version_key: &'static str,
}

#[derive(Clone, Copy)]
enum Syntax {
    Json,
    /// INI, TOML or YAML, of which only the keys at the top count.
    Keys,
    Perl,
}

const DECLARATIONS: [Declaration; 6] = [
    Declaration::plain("META.json", Syntax::Json),
    Declaration::plain("META.yml", Syntax::Keys),
    Declaration::plain("dist.ini", Syntax::Keys),
    Declaration::plain("minil.toml", Syntax::Keys),
    Declaration {
        file: "Makefile.PL",
        syntax: Syntax::Perl,
        name_keys: &["DISTNAME", "NAME", "name"],
        version_key: "VERSION",
    },
    Declaration {
        file: "Build.PL",
        syntax: Syntax::Perl,
        name_keys: &["dist_name", "module_name"],
        version_key: "dist_version",
    },
];

/// Those that mark a project as a Perl distribution.
pub fn files(root: &Path) -> Vec<&'static str> {
    declarations(root).map(|(it, _)| it.file).collect()
}

pub fn name(root: &Path) -> Option<DistName> {
    declarations(root).find_map(|(declaration, text)| {
        let mut keys = declaration.name_keys.iter();
        DistName::of_dist_or_module(&keys.find_map(|key| declaration.syntax.value(&text, key))?)
    })
}

/// The main module goes first, since META files are often left from the release before.
pub fn version(root: &Path, dist: &DistName) -> Option<Version> {
    let of_module = || {
        let path = format!("lib/{}.pm", dist.as_str().replace('-', "/"));
        let assignment = r#"^[^#\n]*\$(?:[\w:]+::)?VERSION\s*=\s*['"]?(v?[\d._]+)['"]?\s*;"#;
        Version::parse(&captured(assignment, &read(&root.join(path))?)?)
    };
    of_module().or_else(|| {
        declarations(root).find_map(|(declaration, text)| {
            Version::parse(&declaration.syntax.value(&text, declaration.version_key)?)
        })
    })
}

fn declarations(root: &Path) -> impl Iterator<Item = (&'static Declaration, String)> {
    // By exact name, since a `meta.json` is not Perl's, whatever the file system thinks.
    let files = fs::read_dir(root).into_iter().flatten().flatten();
    let names = Vec::from_iter(files.map(|it| it.file_name()));
    let is_present = move |it: &&Declaration| names.iter().any(|name| name == it.file);
    let present = DECLARATIONS.iter().filter(is_present);
    present.filter_map(|it| Some((it, read(&root.join(it.file))?)))
}

fn read(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl Declaration {
    const fn plain(file: &'static str, syntax: Syntax) -> Self {
        Self {
            file,
            syntax,
            name_keys: &["name"],
            version_key: "version",
        }
    }
}

impl Syntax {
    fn value(self, text: &str, key: &str) -> Option<String> {
        match self {
            Self::Json => {
                let json: Value = serde_json::from_str(text).ok()?;
                Some(json.get(key)?.as_str()?.to_owned())
            }
            Self::Keys => {
                let top = text.lines().take_while(|it| !it.starts_with('['));
                let pair = format!(r#"^{key}\s*[=:] *['"]?([\w:.+-]+)['"]?\s*(?:$|[#;])"#);
                captured(&pair, &Vec::from_iter(top).join("\n"))
            }
            Self::Perl => {
                // Module::Install calls a function, where the others pass a pair.
                let lead = match key {
                    "name" => r"^\s*name\s*\(?".to_owned(),
                    _ => format!(r#"^(?:[^#\n]*[^\w#$\n])?{key}['"]?\s*=>"#),
                };
                // A literal that is only part of an expression is not the value.
                let literal = r#"(?:['"]|qq?[{(\[])([\w:.+-]+)['"})\]]\s*[,;)}#]"#;
                captured(&format!(r"{lead}\s*{literal}"), text)
            }
        }
    }
}

/// The first group of the first match. `^` and `$` stand at each line.
fn captured(pattern: &str, text: &str) -> Option<String> {
    let regex = Regex::new(&format!("(?m){pattern}")).expect("the patterns are valid");
    Some(regex.captures(text)?[1].to_owned())
}
