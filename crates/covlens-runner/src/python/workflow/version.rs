//! Chooses a Python that the project allows and covlens records. Left to itself, the action would
//! take the newest that there is.

use super::Pyproject;

/// The newest comes last, since dependencies are slow to follow it.
const MINOR_VERSIONS: [u32; 6] = [13, 12, 11, 10, 9, 14];

pub fn suitable(pyproject: &Pyproject) -> String {
    let keys = ["project.requires-python", "tool.poetry.dependencies.python"];
    let requirement = keys.iter().find_map(|key| pyproject.get(key)?.as_str());
    format!("3.{}", minor_for(requirement.unwrap_or_default()))
}

fn minor_for(requirement: &str) -> u32 {
    let is_allowed = |minor: &u32| {
        let mut alternatives = requirement.split("||");
        alternatives.any(|it| it.split(',').all(|clause| allows(clause, *minor)))
    };
    (MINOR_VERSIONS.into_iter().find(is_allowed)).unwrap_or(MINOR_VERSIONS[0])
}

/// Takes the latest patch release for granted. A clause that names no minor version allows all.
fn allows(clause: &str, minor: u32) -> bool {
    let Some((operator, rest)) = clause.split_once("3.") else {
        return true;
    };
    let (named, patch) = rest.trim().split_once('.').unwrap_or((rest.trim(), ""));
    let Ok(named) = named.parse::<u32>() else {
        return true;
    };
    match operator.trim() {
        "<" | "<=" => minor < named,
        ">" | ">=" | "^" => minor >= named,
        "~=" if patch.is_empty() => minor >= named,
        "!=" => minor != named || patch != "*",
        _ => minor == named,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_keeps_to_the_requirement() {
        let cases = [
            ("", 13),
            (">=3.8", 13),
            (">=3.14", 14),
            (">= 3.9, <3.12", 11),
            (">=3.9,<4", 13),
            ("~=3.10", 13),
            ("~=3.10.2", 10),
            ("==3.11.*", 11),
            ("!=3.13.*", 12),
            ("^3.9", 13),
            ("~3.9 || ~3.10", 10),
        ];
        for (requirement, minor) in cases {
            assert_eq!(minor_for(requirement), minor, "{requirement}");
        }
    }
}
