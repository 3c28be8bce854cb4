//! All conditions that might explain some failures, each with its evidence.

use std::collections::BTreeMap;

use covlens_model::cpan::{Installed, ModuleName, Version};

use super::condition::{Condition, Run, Versions};
use super::evidence::{Confidence, Split, Tally};

/// Only so many of a family's best fits are tested further.
const MOST_TESTED: usize = 50;

/// Chances that a pattern is an accident.
const UNLIKELY: f64 = 0.05;
const VERY_UNLIKELY: f64 = 0.01;
/// The odds of failing must be at least so many times higher under a condition than elsewhere.
const LEAST_ODDS_RATIO: f64 = 8.0;
/// A cliff runs to the end of the scale. It needs so many failures for each pass beyond them all.
const FAILURES_PER_PASS_BEYOND: usize = 3;

#[derive(Clone)]
pub struct Candidate {
    pub condition: Condition,
    pub split: Split,
    /// Of all runs, also those that do not tell whether the condition holds.
    everything: Tally,
    /// Roughly how many unrelated conditions like it were tried, any of which might fit by luck.
    tries: usize,
}

/// Conditions of one kind with their evidence.
#[derive(Default)]
struct Family {
    members: Vec<(Condition, Split)>,
    tries: usize,
}

/// The plausible conditions, best first, in groups whose evidence can be compared. A group that
/// comes earlier is the simpler explanation: the Perl settles the versions of many modules.
pub fn plausible(runs: &[Run]) -> [Vec<Candidate>; 4] {
    let everything = runs.iter().map(Tally::of).sum();
    let (prerequisites, toolchain) = modules(runs);
    let groups = [
        vec![systems(runs), perls(runs)],
        vec![locales(runs)],
        vec![prerequisites],
        vec![toolchain],
    ];
    groups.map(|families| {
        let candidates = families.into_iter().flat_map(|it| it.best(everything));
        let mut candidates = Vec::from_iter(candidates.filter(Candidate::is_plausible));
        candidates.sort_by(|a, b| b.split.fit().total_cmp(&a.split.fit()));
        candidates
    })
}

impl Candidate {
    fn is_plausible(&self) -> bool {
        let Split { inside, outside } = self.split;
        let odds_for = inside.failed as f64 * outside.passed as f64;
        let odds_against = inside.passed as f64 * outside.failed as f64;
        if odds_for == 0.0 || odds_for < LEAST_ODDS_RATIO * odds_against {
            return false;
        }
        let has_all = outside.failed == 0;
        let is_proven = self.chance() <= VERY_UNLIKELY && (has_all || self.failing_share() >= 0.2);
        // Among dozens of modules, some version is peculiar to any one machine.
        let is_suggestive = match self.condition.module() {
            Some(_) => {
                inside.failed >= 2 && inside.passed == 0 && (has_all || self.chance() <= UNLIKELY)
            }
            None => {
                let is_rare = inside.failed >= 2 && self.split.chance() <= UNLIKELY;
                self.failing_share() > 0.5 && (has_all || is_rare)
            }
        };
        is_proven || is_suggestive
    }

    pub fn confidence(&self) -> Confidence {
        let (failed, share) = (self.split.inside.failed, self.failing_share());
        match self.chance() {
            ..=VERY_UNLIKELY if failed >= 5 && share >= 0.9 => Confidence::High,
            ..=UNLIKELY if failed >= 3 && share >= 0.5 => Confidence::Medium,
            _ => Confidence::Low,
        }
    }

    fn chance(&self) -> f64 {
        self.split.chance() * self.tries as f64
    }

    /// Under the condition. Where only some reports were read, each stands for several.
    fn failing_share(&self) -> f64 {
        let (inside, known, all) = (self.split.inside, self.split.both(), self.everything);
        let failed = inside.failed as f64 * all.failed as f64 / known.failed as f64;
        let passed = inside.passed as f64 * all.passed as f64 / known.passed as f64;
        failed / (failed + passed)
    }
}

impl Family {
    fn add(&mut self, condition: Condition, inside: Tally, known: Tally) {
        let outside = known - inside;
        if inside.failed > 0 && outside.passed > 0 {
            self.members.push((condition, Split { inside, outside }));
        }
    }

    fn add_cliffs(
        &mut self,
        scale: &BTreeMap<&Version, Tally>,
        of: impl Fn(Versions) -> Condition,
    ) {
        let known = scale.values().copied().sum();
        for (version, inside) in cliffs(scale.iter()) {
            self.add(of(Versions::UpTo(version.clone())), inside, known);
        }
        for (version, inside) in cliffs(scale.iter().rev()) {
            self.add(of(Versions::From(version.clone())), inside, known);
        }
        // Neighbouring cliffs share most of their runs, so they are far from a try each.
        self.tries += 2 * scale.len().max(1).ilog2() as usize;
    }

    fn best(mut self, everything: Tally) -> impl Iterator<Item = Candidate> {
        self.members.sort_by(|a, b| b.1.fit().total_cmp(&a.1.fit()));
        let best = self.members.into_iter().take(MOST_TESTED);
        best.map(move |(condition, split)| Candidate {
            condition,
            split,
            everything,
            tries: self.tries.max(1),
        })
    }
}

/// Each failing version, with the runs from the start of the scale up to it.
fn cliffs<'a>(
    scale: impl Iterator<Item = (&'a &'a Version, &'a Tally)>,
) -> Vec<(&'a Version, Tally)> {
    let (mut inside, mut passes_beyond) = (Tally::default(), 0);
    let mut cliffs = Vec::new();
    for (&version, &tally) in scale {
        inside += tally;
        if inside.failed == 0 {
            passes_beyond = inside.passed;
        }
        if tally.failed > 0 && inside.failed >= FAILURES_PER_PASS_BEYOND * passes_beyond {
            cliffs.push((version, inside));
        }
    }
    cliffs
}

fn tally_by<'a, K: Ord, I: IntoIterator<Item = K>>(
    runs: &[Run<'a>],
    keys_of: impl Fn(&Run<'a>) -> I,
) -> BTreeMap<K, Tally> {
    let mut tallies = BTreeMap::new();
    for run in runs {
        for key in keys_of(run) {
            *tallies.entry(key).or_default() += Tally::of(run);
        }
    }
    tallies
}

fn systems(runs: &[Run]) -> Family {
    let tallies = tally_by(runs, Run::system);
    let known = tallies.values().copied().sum();
    let mut family = Family::default();
    for (name, inside) in tallies {
        family.add(Condition::System(name.to_owned()), inside, known);
        family.tries += 1;
    }
    family
}

fn perls(runs: &[Run]) -> Family {
    let mut family = Family::default();
    family.add_cliffs(&tally_by(runs, |it| &it.entry.perl), Condition::Perl);
    family
}

fn locales(runs: &[Run]) -> Family {
    let telling = runs.iter().filter(|it| it.locale_traits().is_some());
    let known = telling.map(Tally::of).sum();
    let mut family = Family::default();
    for (locale, inside) in tally_by(runs, |it| it.locale_traits().unwrap_or_default()) {
        family.add(Condition::Locale(locale), inside, known);
        family.tries += 1;
    }
    family
}

#[derive(Default)]
struct ModuleRuns<'a> {
    is_prerequisite: bool,
    listed: Tally,
    missing: Tally,
    scale: BTreeMap<&'a Version, Tally>,
}

/// The prerequisites, and the rest of the toolchain.
fn modules(runs: &[Run]) -> (Family, Family) {
    let (mut prerequisites, mut toolchain) = (Family::default(), Family::default());
    for (name, module) in runs_by_module(runs) {
        let family = match module.is_prerequisite {
            true => &mut prerequisites,
            false => &mut toolchain,
        };
        let at = |versions| Condition::Module(name.clone(), versions);
        family.add_cliffs(&module.scale, at);
        let versioned = module.scale.values().copied().sum();
        let inner_count = module.scale.len().saturating_sub(2);
        for (&version, &inside) in module.scale.iter().skip(1).take(inner_count) {
            family.add(at(Versions::Only(version.clone())), inside, versioned);
        }
        let missing = Condition::MissingModule(name.clone());
        family.add(missing, module.missing, module.listed);
        family.tries += inner_count + usize::from(module.missing.total() > 0);
    }
    (prerequisites, toolchain)
}

fn runs_by_module<'a>(runs: &[Run<'a>]) -> BTreeMap<&'a ModuleName, ModuleRuns<'a>> {
    let mut modules = BTreeMap::<_, ModuleRuns>::new();
    for run in runs {
        for (name, module) in run.report.into_iter().flat_map(|it| &it.modules) {
            let seen = modules.entry(name).or_default();
            seen.is_prerequisite |= module.is_prerequisite;
            seen.listed += Tally::of(run);
            match &module.installed {
                Installed::At(version) => *seen.scale.entry(version).or_default() += Tally::of(run),
                Installed::Missing => seen.missing += Tally::of(run),
                Installed::Unversioned => {}
            }
        }
    }
    modules
}
