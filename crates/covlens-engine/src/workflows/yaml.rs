//! Writes names and steps into a workflow, so that neither YAML nor GitHub reads more into them.

use covlens_runner::workflow::{Action, Step};

/// For a value in which GitHub would evaluate expressions.
pub fn text(value: &str) -> String {
    quoted(&value.replace("${{", "${{ '${{' }}"))
}

/// A pattern for `branches` that matches only this one.
pub fn branch_pattern(branch: &str) -> String {
    // Git allows no other of the characters that mean something there.
    quoted(&branch.replace('+', r"\+").replace('!', r"\!"))
}

/// A JSON string is a YAML string.
fn quoted(value: &str) -> String {
    printable(&serde_json::Value::from(value).to_string())
}

/// Escapes what JSON lets through, but YAML refuses or takes for the end of a line.
pub fn printable(json: &str) -> String {
    let is_special = |it: char| it.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(it);
    let escape = |it: char| match is_special(it) {
        true => format!("\\u{:04x}", u32::from(it)),
        false => it.to_string(),
    };
    json.chars().map(escape).collect()
}

pub fn step(step: &Step) -> String {
    let mut lines = Vec::new();
    match step {
        Step::Use { action, inputs } => {
            let Action { name, commit, tag } = action;
            lines.push(format!("- uses: {name}@{commit} # {tag}"));
            lines.extend((!inputs.is_empty()).then(|| "  with:".to_owned()));
            for (input, value) in inputs {
                lines.push(format!("    {input}: {}", text(value)));
            }
        }
        Step::Run {
            name,
            folder,
            commands,
        } => {
            lines.push(format!("- name: {name}"));
            lines.push(format!("  working-directory: {}", text(folder)));
            lines.push("  run: |".to_owned());
            lines.extend(commands.iter().map(|command| format!("    {command}")));
        }
    }
    lines.join("\n")
}
