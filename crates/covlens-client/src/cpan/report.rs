//! The reply of `/report/{guid}`. What it has as data goes before what its letter says.

use std::collections::BTreeMap;

use anyhow::Result;
use covlens_model::cpan::{
    Installed, LOCALE_VARIABLES, Locale, LocaleName, Module, ModuleName, Report, Version,
};
use serde::Deserialize;

use super::diagnosis;
use super::fields::{self, Text};
use super::letter::{Letter, NOT_INSTALLED};

const MOST_MODULES: usize = 2000;
const OUTPUTS: [&str; 4] = ["test", "build", "configure", "uncategorized"];

type Texts = Option<BTreeMap<String, Text>>;

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    environment: Environment,
    #[serde(default)]
    distribution: Distribution,
    result: Outcome,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Environment {
    language: Language,
    system: System,
    toolchain: Texts,
}

#[derive(Default, Deserialize)]
struct Language {
    /// The specification has it in the environment, but the API's own example has it here.
    toolchain: Texts,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct System {
    osname: Text,
    variables: Texts,
}

#[derive(Default, Deserialize)]
struct Distribution {
    prerequisites: Option<Vec<Prerequisite>>,
}

#[derive(Deserialize)]
struct Prerequisite {
    name: Text,
    have: Option<Text>,
}

#[derive(Deserialize)]
struct Outcome {
    output: Texts,
}

pub fn read(json: &str) -> Result<Report> {
    let reply: Reply = fields::parse(json, "a report")?;
    let outputs = OUTPUTS.map(|stage| {
        let text = reply.result.output.as_ref().and_then(|it| it.get(stage));
        text.map_or("", |it| &it.0)
    });
    let [.., letter] = outputs;
    let letter = Letter::of(letter);
    let output = outputs.join("\n");
    let mut report = Report {
        locale: locale(&reply.environment.system, &letter),
        failed_tests: diagnosis::failed_tests(&output),
        message: diagnosis::message(&output),
        ..Report::default()
    };

    let environment = &reply.environment;
    let toolchain = pairs(&environment.toolchain).chain(pairs(&environment.language.toolchain));
    let listed = reply.distribution.prerequisites.iter().flatten();
    let prerequisites = listed.map(|it| {
        let have = it.have.as_ref().map_or(NOT_INSTALLED, |it| &it.0);
        (it.name.0.as_str(), have)
    });
    add_modules(
        &mut report,
        prerequisites.chain(letter.prerequisites()),
        true,
    );
    add_modules(&mut report, toolchain.chain(letter.toolchain()), false);
    Ok(report)
}

fn pairs(texts: &Texts) -> impl Iterator<Item = (&str, &str)> {
    let texts = texts.iter().flatten();
    texts.map(|(name, value)| (name.as_str(), value.0.as_str()))
}

/// Of a module that is listed twice, the first version holds.
fn add_modules<'a>(
    report: &mut Report,
    names_and_versions: impl Iterator<Item = (&'a str, &'a str)>,
    is_prerequisite: bool,
) {
    for (name, have) in names_and_versions.filter(|(name, _)| *name != "perl") {
        match ModuleName::parse(name).zip(installed(have)) {
            Some((name, installed)) if report.modules.len() < MOST_MODULES => {
                report.modules.entry(name).or_insert(Module {
                    installed,
                    is_prerequisite,
                });
            }
            _ => report.invalid_modules += 1,
        }
    }
}

fn installed(have: &str) -> Option<Installed> {
    Some(match have {
        NOT_INSTALLED | "broken" | "missing" => Installed::Missing,
        "undef" | "unknown" => Installed::Unversioned,
        _ => match Version::parse(have)? {
            version if version.is_zero() => Installed::Unversioned,
            version => Installed::At(version),
        },
    })
}

fn locale(system: &System, letter: &Letter) -> Option<Locale> {
    let variables = BTreeMap::from_iter(letter.variables().chain(pairs(&system.variables)));
    let mut locale = Locale::new();
    for name in LOCALE_VARIABLES {
        match variables.get(name) {
            None | Some(&("" | "[undef]")) => {}
            Some(value) => drop(locale.insert(name.to_owned(), LocaleName::parse(value)?)),
        }
    }
    // Windows has a locale that no variable tells of.
    let is_windows = system.osname.0.eq_ignore_ascii_case("MSWin32");
    let is_untold = variables.is_empty() || is_windows && locale.is_empty();
    (!is_untold).then_some(locale)
}
