//! What CI services say that a pull request is to be merged into.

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
