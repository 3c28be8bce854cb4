//! The comment that a workflow opens with, by which we know our own unedited text.

use covlens_model::ContentHash;

use super::WorkflowChoices;

const CHECKSUM: &str = "# Written by `covlens deploy-workflows`. Checksum: ";
const ADVICE: &str = "# You may edit this file. The command then replaces it only with --force.";
const CHOICES: &str = "# Choices: ";

pub fn add(body: &str, choices: &WorkflowChoices) -> String {
    let choices = serde_json::to_string(choices).expect("strings are always JSON");
    let choices = super::yaml::printable(&choices);
    let rest = format!("{ADVICE}\n{CHOICES}{choices}\n\n{body}");
    format!("{CHECKSUM}{}\n{rest}", ContentHash::of(rest.as_bytes()))
}

pub fn is_in(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(CHECKSUM))
}

pub fn is_intact(text: &str) -> bool {
    let parts = text
        .strip_prefix(CHECKSUM)
        .and_then(|it| it.split_once('\n'));
    parts.is_some_and(|(checksum, rest)| checksum == ContentHash::of(rest.as_bytes()).to_string())
}

pub fn choices(text: &str) -> Option<WorkflowChoices> {
    let json = text.lines().find_map(|line| line.strip_prefix(CHOICES))?;
    serde_json::from_str(json).ok()
}
