//! What CI services say that they build, and what a pull request is to be merged into.

/// GitLab's. The first is set only where the pipeline runs on the result of the merge.
const COMMIT_VARIABLES: [&str; 2] = [
    "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
    "CI_MERGE_REQUEST_DIFF_BASE_SHA",
];

const BRANCH_VARIABLES: [&str; 8] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH", // Azure Pipelines
    "CHANGE_TARGET",                   // Jenkins
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CODEBUILD_WEBHOOK_BASE_REF",
];

/// Those for a pull request come before those for any build.
const OWN_BRANCH_VARIABLES: [&str; 11] = [
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_COMMIT_BRANCH",
    "BITBUCKET_BRANCH",
    "SYSTEM_PULLREQUEST_SOURCEBRANCH", // Azure Pipelines
    "CHANGE_BRANCH",                   // Jenkins
    "BRANCH_NAME",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "GITHUB_REF",
    "BUILD_SOURCEBRANCH",
];

/// For a checkout with a detached head. `None` also for the build of a tag.
pub fn branch(default_branch: Option<&str>) -> Option<String> {
    let name = first_set(&OWN_BRANCH_VARIABLES)?;
    let name = name.strip_prefix("refs/heads/").unwrap_or(&name);
    // A pull request from a fork's main branch is no build of the project's own.
    if target().is_some_and(|it| it.branch == name || default_branch == Some(name)) {
        return Some(format!("pull/{name}"));
    }
    (!name.starts_with("refs/")).then(|| name.to_owned())
}

pub struct Target {
    pub branch: String,
    pub commit: Option<String>,
}

/// `None` outside the build of a pull request.
pub fn target() -> Option<Target> {
    let branch = first_set(&BRANCH_VARIABLES)?;
    let branch = branch.strip_prefix("refs/heads/").unwrap_or(&branch);
    Some(Target {
        branch: branch.to_owned(),
        commit: first_set(&COMMIT_VARIABLES),
    })
}

fn first_set(names: &[&str]) -> Option<String> {
    let mut values = names.iter().filter_map(|name| std::env::var(name).ok());
    values.find(|value| !value.is_empty())
}
