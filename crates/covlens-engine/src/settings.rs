//! `covlens.toml`.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use covlens_model::cpan::DistName;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;

pub const FILE_NAME: &str = "covlens.toml";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "covlens.toml")]
pub struct Settings {
    /// The files, folders or globs to measure. The default is the whole project.
    pub sources: Vec<String>,
    /// What not to measure, written as in .gitignore.
    pub ignore: Vec<String>,
    /// Tests whose failure is not to be taken for a sign of anything.
    pub quarantine: Vec<String>,
    /// An LCOV file to write whenever a record is saved.
    pub lcov: Option<PathBuf>,
    /// Formulas for `suspects`, by name.
    pub locators: BTreeMap<String, String>,
    /// What `suspects` scores by. The default is "combined".
    pub default_locator: Option<Names>,
    #[serde(rename = "suite")]
    pub suites: Vec<SuiteSettings>,
    #[serde(rename = "threshold")]
    pub thresholds: Vec<ThresholdSettings>,
    pub cpan_testers: CpanTestersSettings,
    #[serde(rename = "service")]
    pub services: Vec<ServiceSettings>,
    #[serde(rename = "case")]
    pub cases: Vec<CaseSettings>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServiceSettings {
    pub name: String,
    /// Its folder. The default is the root.
    #[serde(default)]
    pub dir: String,
}

/// A manual test case.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseSettings {
    pub name: String,
    /// Such as "POST /orders/{id}", after the name of a service if need be.
    pub apis: Names,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CpanTestersSettings {
    /// Such as "Foo-Bar". The default is what the project's build files name.
    #[schemars(with = "Option<String>")]
    pub dist: Option<DistName>,
    /// The address of the API.
    pub api: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ThresholdSettings {
    /// Files, folders or globs. The default is the whole project.
    pub paths: Vec<String>,
    /// Written as in .gitignore. These are still measured and shown.
    pub ignore: Vec<String>,
    /// The least share of all lines that is covered.
    pub total: Option<Percentage>,
    /// The least share of the changed lines that is covered.
    pub changed: Option<Percentage>,
    /// The greatest share of the lines that is copied.
    pub duplicated: Option<Percentage>,
    /// Whether partial lines count for `changed`.
    pub lenient: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(extend("minimum" = 0, "maximum" = 100))]
pub struct Percentage(pub f64);

impl TryFrom<f64> for Percentage {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        match (0.0..=100.0).contains(&number) {
            true => Ok(Self(number)),
            false => Err("give a number from 0 to 100"),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteSettings {
    pub name: String,
    /// Its folder. The default is the root.
    #[serde(default)]
    pub dir: String,
    /// A line for sh, or a list of words. The default is detected.
    pub command: Option<CommandLine>,
    /// A value may end in `:$NAME`, with its own name, to keep what the variable holds.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The default is the project's `sources`.
    #[serde(default)]
    pub sources: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a command, as a string or a list of strings")]
pub enum CommandLine {
    Shell(String),
    Words(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a name, or a list of names")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

impl CommandLine {
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Shell(line) => ["sh", "-c", line].map(str::to_owned).to_vec(),
            Self::Words(words) => words.clone(),
        }
    }
}

/// In draft 7, which editors of TOML know best.
pub fn settings_schema() -> serde_json::Value {
    let generator = SchemaSettings::draft07().into_generator();
    generator.into_root_schema_for::<Settings>().to_value()
}

impl Settings {
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let parse = || {
            let settings: Self = toml::from_str(&fs::read_to_string(&path)?)?;
            let mut names = HashSet::new();
            for SuiteSettings { name, .. } in &settings.suites {
                ensure!(names.insert(name), "two suites are named `{name}`");
            }
            for (number, threshold) in (1..).zip(&settings.thresholds) {
                ensure!(
                    threshold
                        .total
                        .or(threshold.changed)
                        .or(threshold.duplicated)
                        .is_some(),
                    "[[threshold]] number {number} needs `total`, `changed` or `duplicated`"
                );
            }
            Ok(settings)
        };
        parse().with_context(|| format!("cannot use {}", path.display()))
    }
}
