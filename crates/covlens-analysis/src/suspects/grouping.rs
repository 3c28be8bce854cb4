//! Groups failing tests by their likely cause.
//!
//! A cause is some code that all tests of a group reach. It explains them badly if many passing
//! tests reach it too.

use covlens_model::{Frame, Test};

use super::locators::Counts;
use super::scene::Scene;

const MAX_GROUPS: usize = 8;
/// Tests that fail for one fault are alike in many ways, so two causes always fit them a little
/// better. A second is believed only if it leaves no more than this share unexplained...
const GAIN_NEEDED: f64 = 0.35;
/// ...after paying this much, in nats.
const COST_OF_CAUSE: f64 = 2.0;

/// Largest first. Tests that reach no code under suspicion come last, together.
pub fn groups<'a>(scene: &Scene<'a>, failing: &[&'a Test]) -> Vec<Vec<&'a Test>> {
    let reaches_any = |test: &&Test| !test.hits.is_disjoint(scene.places.slots());
    let (reaching, aloof): (Vec<&Test>, Vec<&Test>) =
        failing.iter().copied().partition(reaches_any);
    let mut groups = Vec::new();
    if !reaching.is_empty() {
        groups = explain(scene, reaching, MAX_GROUPS).groups;
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.extend((!aloof.is_empty()).then_some(aloof));
    groups
}

struct Explanation<'a> {
    groups: Vec<Vec<&'a Test>>,
    surprise: f64,
}

fn explain<'a>(scene: &Scene, tests: Vec<&'a Test>, max_groups: usize) -> Explanation<'a> {
    let causes = causes(scene, &tests);
    let common = causes.iter().filter(|(_, it)| it.ef == it.failing);
    let surprises = common.map(|&(_, counts)| surprise(counts));
    let whole = Explanation {
        surprise: surprises.fold(f64::INFINITY, f64::min),
        groups: vec![tests.clone()],
    };
    let best = causes
        .iter()
        .max_by(|a, b| a.1.ochiai().total_cmp(&b.1.ochiai()));
    let Some(&(slots, counts)) = best.filter(|(_, it)| it.ef < it.failing && max_groups > 1) else {
        return whole;
    };

    let reaches = |test: &&Test| slots.iter().any(|&slot| test.hits.contains(slot));
    let (mut first, mut rest): (Vec<&Test>, Vec<&Test>) = tests.into_iter().partition(reaches);
    let sites: Vec<&Frame> = first.iter().filter_map(|it| scene.crash_site(it)).collect();
    let crashes_alike =
        |test: &mut &Test| scene.crash_site(test).is_some_and(|it| sites.contains(&it));
    first.extend(rest.extract_if(.., crashes_alike));
    if rest.is_empty() {
        return whole;
    }
    let mut split = explain(scene, rest, max_groups - 1);
    split.surprise += surprise(counts) + COST_OF_CAUSE;
    split.groups.insert(0, first);
    match split.surprise <= whole.surprise * GAIN_NEEDED {
        true => split,
        false => whole,
    }
}

/// The slots of each line and turn that any of the tests reaches.
fn causes<'s>(scene: &'s Scene, tests: &[&Test]) -> Vec<(&'s [u32], Counts)> {
    let places = &scene.places;
    let failed = places.tally(tests);
    let of_lines = places.lines.iter().map(|it| &it.slots[..]);
    let of_turns = places.turns.iter().map(|it| std::slice::from_ref(&it.slot));
    let failed = failed.lines.into_iter().chain(failed.turns);
    let passed = scene.passed.lines.iter().chain(&scene.passed.turns);
    let counts = (failed.zip(passed)).map(|(ef, &ep)| scene.counts(ef, ep, tests));
    let causes = of_lines.chain(of_turns).zip(counts);
    causes.filter(|(_, counts)| counts.ef > 0).collect()
}

/// How unlikely it is that just these tests fail, if each that reaches the cause has one chance.
fn surprise(Counts { ef, ep, .. }: Counts) -> f64 {
    let reaching = f64::from(ef + ep);
    let counts = [ef, ep].into_iter().filter(|&it| it > 0).map(f64::from);
    counts.map(|count| count * (reaching / count).ln()).sum()
}
