//! Which of a distribution's releases is meant.

use covlens_model::cpan::{Release, Version};

/// The highest stable release, as CPAN's index has it. A higher trial takes its place only if it
/// has the project's `own` version, or if there is no stable one.
pub fn latest_release<'a>(releases: &'a [Release], own: Option<&Version>) -> Option<&'a Release> {
    let is_own = |it: &Release| own.is_some_and(|own| own.has_numbers_of(&it.version));
    let preferred = releases.iter().filter(|it| !it.is_trial() || is_own(it));
    highest(preferred).or_else(|| highest(releases.iter()))
}

/// `1.2.3` also finds `v1.2.3`, and `1.23` finds `1.23-TRIAL`, unless the very text is there.
pub fn named_release<'a>(releases: &'a [Release], name: &Version) -> Option<&'a Release> {
    let spelled = |text: &str| text.trim_start_matches('v').to_owned();
    let is_exact = |it: &&Release| it.version.as_str() == name.as_str();
    let is_near = |it: &&Release| {
        let forms = [it.version.as_str(), it.version.without_suffix()];
        forms.map(spelled).contains(&spelled(name.as_str()))
    };
    highest(releases.iter().filter(is_exact)).or_else(|| highest(releases.iter().filter(is_near)))
}

pub fn last_uploaded(releases: &[Release]) -> Option<&Release> {
    releases.iter().max_by_key(|it| (&it.uploaded, &it.version))
}

fn highest<'a>(releases: impl Iterator<Item = &'a Release>) -> Option<&'a Release> {
    releases.max_by_key(|it| (&it.version, &it.uploaded))
}
