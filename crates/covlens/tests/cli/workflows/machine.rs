//! Plays GitHub's runner: a fresh checkout on which a job's scripts run as they are written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::*;
use crate::support::COVLENS;

pub struct Machine {
    pub checkout: Project,
    /// `RUNNER_TEMP`
    pub temp: PathBuf,
    workflow: Value,
    /// What GitHub would put in the place of each expression.
    expressions: BTreeMap<&'static str, String>,
}

impl Machine {
    /// As `actions/checkout` leaves it: every branch under `origin/`, and a detached head.
    pub fn at(origin: &Path, reference: &str, workflow: &str) -> Self {
        let mut checkout = initialised(Project::with(&[]));
        let temp = checkout.root.with_file_name("temp");
        fs::create_dir(&temp).unwrap();
        git(
            &checkout,
            &format!("remote add origin {}", origin.display()),
        );
        git(&checkout, "fetch -q origin");
        git(&checkout, &format!("fetch -q origin {reference}"));
        git(&checkout, "checkout -q --detach FETCH_HEAD");

        let bin = Path::new(COVLENS).parent().unwrap().display();
        let in_temp = |name: &str| temp.join(name).display().to_string();
        let is_push = reference.starts_with("refs/heads/");
        let event = if is_push { "push" } else { "pull_request" };
        let variables = [
            ("PATH", format!("{bin}:{}", checkout.env["PATH"])),
            ("RUNNER_TEMP", in_temp("")),
            ("RUNNER_ARCH", "X64".to_owned()),
            ("GITHUB_OUTPUT", in_temp("output")),
            ("GITHUB_PATH", in_temp("path")),
            ("GITHUB_STEP_SUMMARY", in_temp("summary")),
            ("GITHUB_EVENT_NAME", event.to_owned()),
            ("GITHUB_REF", reference.to_owned()),
            ("GITHUB_SHA", git(&checkout, "rev-parse HEAD")),
        ];
        checkout.env.extend(variables);
        // A runner knows no author.
        checkout
            .env
            .retain(|name, _| !name.ends_with("R_NAME") && !name.ends_with("R_EMAIL"));

        let workflow = parsed(&checkout, workflow);
        let variable = |name: &str| workflow["env"][name].as_str().unwrap().to_owned();
        let expressions = BTreeMap::from([
            ("${{ env.COVLENS_PROJECT }}", variable("COVLENS_PROJECT")),
            (
                "${{ vars.COVLENS_SOURCE || env.COVLENS_DEFAULT_SOURCE }}",
                variable("COVLENS_DEFAULT_SOURCE"),
            ),
        ]);
        Self {
            checkout,
            temp,
            workflow,
            expressions,
        }
    }

    pub fn run(&self, name: &str) -> Output {
        let jobs = self.workflow["jobs"].as_object().unwrap().values();
        let step = jobs.flat_map(steps_of).find(|it| it["name"] == name);
        let step = step.expect(name);
        let mut bash = self.checkout.command("bash");
        bash.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]);
        for table in [&self.workflow["env"], &step["env"]] {
            let variables = table.as_object().into_iter().flatten();
            bash.envs(variables.map(|(name, value)| (name, self.evaluated(value))));
        }
        let folder = self.evaluated(&step["working-directory"]);
        Output::of(bash.current_dir(self.checkout.root.join(folder)))
    }

    fn evaluated<'v>(&'v self, value: &'v Value) -> &'v str {
        let text = value.as_str().unwrap_or_default();
        self.expressions.get(text).map_or(text, String::as_str)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.temp.join(name)).unwrap()
    }

    /// As a cache or an artefact would bring it.
    pub fn receive(&self, name: &str, from: &Self) {
        let mut copy = self.checkout.command("cp");
        Output::of(copy.arg("-r").arg(from.temp.join(name)).arg(&self.temp)).exits(0);
    }
}
