//! `covlens.toml`.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use covlens_model::cpan::DistName;
use serde::Deserialize;

pub const FILE_NAME: &str = "covlens.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub sources: Vec<String>,
    pub ignore: Vec<String>,
    /// Tests whose failure is not to be taken for a sign of anything.
    pub quarantine: Vec<String>,
    /// A file to write whenever a record is saved.
    pub lcov: Option<PathBuf>,
    /// Formulas by name.
    pub locators: BTreeMap<String, String>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServiceSettings {
    pub name: String,
    #[serde(default)]
    pub dir: String,
}

/// A manual test case.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseSettings {
    pub name: String,
    pub apis: Names,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CpanTestersSettings {
    pub dist: Option<DistName>,
    pub api: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ThresholdSettings {
    pub paths: Vec<String>,
    pub ignore: Vec<String>,
    pub total: Option<Percentage>,
    pub changed: Option<Percentage>,
    pub duplicated: Option<Percentage>,
    pub lenient: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuiteSettings {
    pub name: String,
    #[serde(default)]
    pub dir: String,
    pub command: Option<CommandLine>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub sources: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command, as a string or a list of strings")]
pub enum CommandLine {
    Shell(String),
    Words(Vec<String>),
}

#[derive(Deserialize)]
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
