//! Finds the gaps in a run that no Go process was there to report.

use std::fs;

use super::installation::{go_command, is_go};
use super::{NAME, sources};
use crate::Observed;
use crate::launch::Launch;

/// Prints the packages that the go command gives up on before it starts any tool.
const UNLOADABLE: &str = "{{if or .Error .DepsErrors}}{{or .ForTest .ImportPath}}{{end}}";

pub fn review(launch: &Launch, status: u8, observed: &mut Observed) {
    let go_ran = observed.runtimes.contains(NAME);
    if go_ran {
        let gaps = outdated_sources(launch, observed);
        observed.gaps.extend(gaps);
    }
    if status != 0 && (go_ran || is_go(&launch.command[0])) {
        observed.gaps.extend(unstarted_tests(launch));
        observed.gaps.extend(unloadable_packages(launch));
    }
}

/// Those that changed without our stand-in for go having seen it.
fn outdated_sources(launch: &Launch, observed: &Observed) -> Vec<String> {
    let job = launch.job;
    let (sources, _) = sources::lay_out(job.files, job.cache_folder);
    let is_listed = |path| observed.unobserved.iter().any(|it| it.path == path);
    sources
        .iter()
        .filter(|source| source.has_changed(job.root) && !is_listed(source.path.clone()))
        .map(|source| {
            format!(
                "{} changed during the run, so Go may have built its earlier text",
                source.path
            )
        })
        .collect()
}

fn unstarted_tests(launch: &Launch) -> Vec<String> {
    let entries = fs::read_dir(launch.job.run_folder).into_iter().flatten();
    let paths = entries.flatten().map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "unstarted"))
        .filter_map(|marker| fs::read_to_string(marker).ok())
        .map(|folder| format!("the Go test program in {folder} ended before its tests began"))
        .collect()
}

fn unloadable_packages(launch: &Launch) -> Vec<String> {
    let arguments = launch.command[1..].iter().filter_map(|it| it.to_str());
    let is_pattern = |it: &&str| *it == "." || it.starts_with("./") || it.ends_with("/...");
    let mut patterns: Vec<_> = arguments.filter(is_pattern).collect();
    if patterns.is_empty() || !is_go(&launch.command[0]) {
        patterns = vec!["./..."];
    }
    let mut list = go_command(launch);
    list.args(["list", "-e", "-test", "-f", UNLOADABLE]);
    let Ok(output) = list.args(patterns).output() else {
        return Vec::new();
    };
    let packages = String::from_utf8_lossy(&output.stdout);
    let packages = packages.lines().map(|it| it.trim_end_matches(".test"));
    packages
        .filter(|package| !package.contains("..."))
        .map(|package| format!("the Go package {package} failed to build"))
        .collect()
}
