//! What `deploy-workflows` found and did, and what is left for the user to do.

use std::path::Path;

use anyhow::Result;
use covlens_engine::workflows::{Deployment, Existing};

use super::terminal::inert;

pub fn findings(deployment: &Deployment) -> String {
    format!(
        "workflows for {} in `{}`, publishing the branch `{}`",
        deployment.languages.join(", "),
        deployment.project_folder,
        deployment.branch
    )
}

pub fn preview(deployment: &Deployment) -> String {
    let files = deployment.files.iter().map(|file| {
        let state = match file.existing {
            Existing::Missing => "would be created",
            Existing::Current => "is up to date",
            Existing::Outdated => "would be updated",
            Existing::Edited | Existing::Foreign => "would be replaced with --force",
        };
        format!("==> {} {state} <==\n{}", file.path, file.text)
    });
    Vec::from_iter(files).join("\n")
}

pub fn outcome(deployment: &Deployment, working_folder: &Path) -> Result<String> {
    let mut text = String::new();
    for file in &deployment.files {
        let deed = match file.existing {
            Existing::Missing => "Created",
            Existing::Current => "Up to date:",
            Existing::Outdated => "Updated",
            Existing::Edited | Existing::Foreign => "Replaced",
        };
        text += &format!("{deed} {}\n", file.path);
    }
    let git = match deployment.repository == working_folder {
        true => "git".to_owned(),
        false => {
            let repository = deployment.repository.to_string_lossy();
            format!("git -C {}", inert(&shlex::try_quote(&repository)?))
        }
    };
    // Naming the files keeps whatever else is staged out of the commit.
    let paths = Vec::from_iter(deployment.files.iter().map(|it| &*it.path)).join(" ");
    Ok(format!(
        "{text}
To commit them:

    {git} add {paths}
    {git} commit -m 'Run covlens on GitHub Actions' {paths}
    {git} push

On GitHub, set Settings > Pages > Source to \"GitHub Actions\".
"
    ))
}
