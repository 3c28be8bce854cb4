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
        observed.gaps.extend(changed_sources(launch));
    }
    if status != 0 && (go_ran || is_go(&launch.command[0])) {
        observed.gaps.extend(unstarted_tests(launch));
        observed.gaps.extend(unloadable_packages(launch));
    }
}

fn changed_sources(launch: &Launch) -> Vec<String> {
    let changed = sources::probed(launch.job.files).filter(|file| {
        let text = fs::read(file.path.under(launch.job.root));
        !text.is_ok_and(|text| crc32fast::hash(&text) == file.checksum)
    });
    let gap = |path| format!("{path} changed during the run, but Go was given the earlier text");
    changed.map(|file| gap(&file.path)).collect()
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
