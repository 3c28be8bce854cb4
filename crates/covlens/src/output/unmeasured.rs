//! The list of what is not measured, which ends several answers.

use covlens_model::Skipped;

use super::terminal::{FAIR, inert, styled};

pub fn list(skipped: &[Skipped]) -> String {
    if skipped.is_empty() {
        return String::new();
    }
    let places = skipped
        .iter()
        .map(|it| format!("  {}\n", inert(&it.to_string())));
    format!(
        "\n{}\n{}",
        styled(FAIR, "Not measured:"),
        places.collect::<String>()
    )
}
