//! The branches that the message of a merge names.

#[derive(Debug, Default, PartialEq)]
pub struct MergeMessage<'a> {
    pub merged: Vec<&'a str>,
    pub target: Option<&'a str>,
}

impl<'a> MergeMessage<'a> {
    pub fn of(subject: &'a str) -> Self {
        of_git(subject).unwrap_or_else(|| Self {
            merged: Vec::from_iter(of_pull_request(subject)),
            target: None,
        })
    }
}

/// GitLab's are the same, but for quotes around the target.
fn of_git(subject: &str) -> Option<MergeMessage<'_>> {
    let rest = subject.strip_prefix("Merge ")?;
    if !rest.starts_with("branch") && !rest.starts_with("remote-tracking branch") {
        return None;
    }
    let (sources, target) = match rest.split_once(" into ") {
        Some((sources, target)) => (sources, target.split(' ').next()),
        None => (rest, None),
    };
    let mut is_remote = false;
    let mut merged = Vec::new();
    for word in sources.split(' ') {
        is_remote |= word == "remote-tracking";
        let quoted = word.trim_end_matches([',', ';']).strip_prefix('\'');
        let name = quoted.and_then(|it| it.strip_suffix('\''));
        merged.extend(name.map(|it| if is_remote { after_owner(it) } else { it }));
    }
    let target = target.map(|it| it.trim_matches('\''));
    Some(MergeMessage { merged, target })
}

fn of_pull_request(subject: &str) -> Option<&str> {
    if let Some(rest) = subject.strip_prefix("Merged in ") {
        return rest.split(' ').next();
    }
    let request = subject.strip_prefix("Merge pull request ")?;
    let (_, source) = request.rsplit_once(" from ")?;
    // Only GitHub names no target, and puts the owner before the branch.
    Some(
        source
            .split_once(' ')
            .map_or(after_owner(source), |it| it.0),
    )
}

fn after_owner(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, branch)| branch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_messages_name_their_branch() {
        for subject in [
            "Merge branch 'feat/a'",
            "Merge branch 'feat/a' into 'staging'",
            "Merge branch 'feat/a' of example.com:shop into staging",
            "Merge remote-tracking branch 'origin/feat/a' into staging",
            "Merge pull request #7 from shop/feat/a",
            "Merge pull request #7 in SHOP/cart from feat/a to staging",
            "Merge pull request 'Read from disk' (#7) from feat/a into staging",
            "Merged in feat/a (pull request #7)",
        ] {
            assert_eq!(MergeMessage::of(subject).merged, ["feat/a"], "{subject}");
        }
    }

    #[test]
    fn an_octopus_names_several_and_free_text_none() {
        let octopus = MergeMessage::of("Merge branches 'a', 'b' and 'c' into d");
        assert_eq!(octopus.merged, ["a", "b", "c"]);
        assert_eq!(octopus.target, Some("d"));
        for subject in ["Merge 1a2b3c into 4d5e6f", "Merge tag 'v1'", "Bring in 'a'"] {
            assert_eq!(MergeMessage::of(subject), MergeMessage::default());
        }
    }
}
