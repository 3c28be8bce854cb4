//! Fills in the templates. A blank is `<<name>>` at the end of a line, since the braces of the usual
//! engines are GitHub's too.

use covlens_runner::workflow::Step;

use super::yaml;

/// File names and templates.
pub const WORKFLOWS: [(&str, &str); 2] = [
    ("dashboard.yml", include_str!("templates/dashboard.yml")),
    ("mutate.yml", include_str!("templates/mutate.yml")),
];

pub struct Blanks {
    pub branch: String,
    pub project_folder: String,
    pub source: String,
    pub setup: Vec<Step>,
}

impl Blanks {
    pub fn fill(&self, template: &str) -> String {
        let mut text = String::new();
        for line in template.lines() {
            match line.strip_suffix(">>").and_then(|it| it.rsplit_once("<<")) {
                // Before a value of several lines there is only their indentation.
                Some((before, name)) => {
                    for value_line in self.value(name).lines() {
                        text += format!("{before}{value_line}").trim_end();
                        text.push('\n');
                    }
                }
                None => text.extend([line, "\n"]),
            }
        }
        text
    }

    fn value(&self, name: &str) -> String {
        match name {
            "settings" => self.fill(include_str!("templates/settings.yml")),
            "preparation" => self.fill(include_str!("templates/preparation.yml")),
            "branch" => yaml::branch_pattern(&self.branch),
            "project" => yaml::text(&self.project_folder),
            "source" => yaml::text(&self.source),
            "rust" => yaml::text(env!("CARGO_PKG_RUST_VERSION")),
            "setup" => Vec::from_iter(self.setup.iter().map(yaml::step)).join("\n"),
            _ => unreachable!("our templates have no blank `{name}`"),
        }
    }
}
