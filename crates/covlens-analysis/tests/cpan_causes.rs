//! Among many modules, some version fits a few failures by luck. That must not pass for a cause.

use std::collections::HashMap;

use covlens_analysis::cpan::{Cause, Confidence, findings};
use covlens_model::cpan::{
    DistName, Entry, Grade, Guid, Installed, Module, ModuleName, Release, Report, Summary, Version,
};
use fastrand::Rng;

const RELEASES: u64 = 100;
const REPORTS: usize = 150;
const MODULES: usize = 30;
const SYSTEMS: [&str; 6] = ["linux", "linux", "linux", "freebsd", "darwin", "mswin32"];

fn version(text: &str) -> Version {
    Version::parse(text).unwrap()
}

fn module_name(index: usize) -> ModuleName {
    ModuleName::parse(&format!("Module{index}")).unwrap()
}

fn random_report(random: &mut Rng) -> Report {
    let modules = (0..MODULES).map(|index| {
        let module = Module {
            installed: Installed::At(version(&random.u32(1..=6).to_string())),
            is_prerequisite: index < MODULES / 2,
        };
        (module_name(index), module)
    });
    Report {
        modules: modules.collect(),
        ..Report::default()
    }
}

fn random_causes(seed: u64, chance_of_failing: impl Fn(&Report) -> f64) -> Vec<Cause> {
    let mut random = Rng::with_seed(seed);
    let (mut entries, mut reports) = (Vec::new(), HashMap::new());
    for index in 0..REPORTS {
        let guid = Guid::parse(&index.to_string()).unwrap();
        let report = random_report(&mut random);
        let fails = random.f64() < chance_of_failing(&report);
        entries.push(Entry {
            guid: Some(guid.clone()),
            grade: if fails { Grade::Fail } else { Grade::Pass },
            date: None,
            perl: Some(version(&format!("5.{}.0", random.u32(8..42)))),
            osname: random.choice(SYSTEMS).unwrap().to_owned(),
            osvers: String::new(),
            platform: String::new(),
            tester: Some(random.u32(..8)),
        });
        reports.insert(guid, report);
    }
    let summary = Summary {
        dist: DistName::parse("Acme-Cart").unwrap(),
        release: Release::of(version("1")),
        fetched: String::new(),
        entries,
        ungraded: 0,
        notes: Vec::new(),
    };
    findings(summary, 100, |guid| reports.get(guid).cloned()).causes
}

#[test]
fn failures_by_chance_seldom_get_a_cause_and_never_a_sure_one() {
    for chance in [0.02, 0.1, 0.4] {
        let surest = Vec::from_iter((0..RELEASES).filter_map(|seed| {
            let causes = random_causes(seed, |_| chance);
            let claims = causes.iter().filter(|it| it.condition().is_some());
            claims.map(|it| it.confidence).max()
        }));
        let above_low = surest.iter().filter(|it| **it > Confidence::Low).count();
        assert!(!surest.contains(&Confidence::High), "{chance}");
        assert!(above_low <= 5 && surest.len() <= 10, "{chance}: {surest:?}");
    }
}

#[test]
fn a_broken_module_is_found_among_the_others_and_among_failures_by_chance() {
    let (culprit, broken) = (module_name(3), Installed::At(version("6")));
    for seed in 0..RELEASES {
        let causes = random_causes(seed, |report| {
            match report.modules[&culprit].installed == broken {
                true => 1.0,
                false => 0.03,
            }
        });
        let blamed = causes[0].condition().and_then(|it| it.module());
        assert_eq!(blamed, Some(&culprit), "seed {seed}");
    }
}
