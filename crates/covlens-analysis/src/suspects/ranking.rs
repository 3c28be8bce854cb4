//! Turns counts and clues into scores, and scores into ranks.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use covlens_model::Test;

use super::Level;
use super::leads::Lead;
use super::locators::{Counts, Locator, rounded};
use super::places::{Place, Tally};
use super::scene::Scene;
use super::weights::{CHANCE_OF_CHANGED, Clue};

/// A line or a function, as an index of the scene's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Element {
    Line(usize),
    Function(usize),
}

impl Element {
    /// A line outside of functions stands for itself at either level.
    pub fn holding(scene: &Scene, line: usize, level: Level) -> Self {
        let function = scene.places.function_around(line);
        let function = function.filter(|_| level == Level::Function);
        function.map_or(Self::Line(line), Self::Function)
    }

    pub fn place<'s>(self, scene: &'s Scene) -> &'s Place {
        match self {
            Self::Line(index) => &scene.places.lines[index],
            Self::Function(index) => &scene.places.functions[index],
        }
    }

    pub fn count_in(self, tally: &Tally) -> u32 {
        match self {
            Self::Line(index) => tally.lines[index],
            Self::Function(index) => tally.functions[index],
        }
    }
}

pub type Scores = BTreeMap<Element, f64>;

/// For each lead, the chance that it is the one fault behind its tests.
pub fn chances(leads: &[Lead], with_mutants: bool) -> Vec<f64> {
    let weights = Vec::from_iter(leads.iter().map(|it| it.clues.weight(with_mutants)));
    let best = weights.iter().copied().fold(f64::MIN, f64::max);
    let odds = Vec::from_iter(weights.iter().map(|it| (it - best).exp()));
    let changed = || leads.iter().zip(&odds).filter(|(lead, _)| lead.has_changed);
    let coverages = changed().map(|(lead, _)| lead.clues.get(Clue::FailureCoverage).exp());
    let for_changed = CHANCE_OF_CHANGED * coverages.fold(0.0, f64::max);
    let (total, of_changed): (f64, f64) = (odds.iter().sum(), changed().map(|it| it.1).sum());

    let chances = leads.iter().zip(&odds).map(|(lead, odds)| {
        let usual = (1.0 - for_changed) * odds / total;
        match lead.has_changed {
            true => usual + for_changed * odds / of_changed,
            false => usual,
        }
    });
    chances.collect()
}

/// Some failing tests, with all that their scores come from.
pub struct Ballot<'b> {
    pub scene: &'b Scene<'b>,
    pub tests: &'b [&'b Test],
    pub failed: &'b Tally,
    pub level: Level,
}

impl Ballot<'_> {
    pub fn counts(&self, element: Element) -> Counts {
        let (ef, ep) = (
            element.count_in(self.failed),
            element.count_in(&self.scene.passed),
        );
        self.scene.counts(ef, ep, self.tests)
    }

    fn reached(&self) -> impl Iterator<Item = Element> {
        let elements: Vec<Element> = match self.level {
            Level::Line => (0..self.failed.lines.len()).map(Element::Line).collect(),
            Level::Function => (0..self.failed.functions.len())
                .map(Element::Function)
                .collect(),
        };
        elements
            .into_iter()
            .filter(|it| it.count_in(self.failed) > 0)
    }

    /// The highest that any of the locators gives. `combined` has that locator's scores.
    pub fn scores(&self, locators: &[Locator], combined: &Scores) -> Scores {
        let mut scores = Scores::new();
        for locator in locators {
            let own: Vec<(Element, f64)> = match locator {
                Locator::Combined => {
                    (combined.iter().map(|(&it, &score)| (it, rounded(score)))).collect()
                }
                Locator::Textbook(formula) => self.by_counts(formula),
                Locator::Formula(formula) => self.by_counts(|it| rounded(formula.value(it))),
                Locator::SingleMethod if locators.len() == 1 => self.by_counts(|_| 0.0),
                Locator::SingleMethod => continue,
            };
            for (element, score) in own {
                let best = scores.entry(element).or_insert(f64::MIN);
                *best = best.max(score).min(f64::MAX);
            }
        }
        scores
    }

    fn by_counts(&self, formula: impl Fn(Counts) -> f64) -> Vec<(Element, f64)> {
        let mut known = HashMap::new();
        let scores = self.reached().map(|element| {
            let counts = self.counts(element);
            let score = known.entry((counts.ef, counts.ep));
            (element, *score.or_insert_with(|| formula(counts)))
        });
        scores.collect()
    }

    /// Each function that is the only one that some failing test reaches, or those of its lines.
    pub fn sole_elements(&self) -> BTreeSet<Element> {
        let places = &self.scene.places;
        let mut sole = BTreeSet::new();
        for test in self.tests {
            let Some(function) = places.only_function_in(&test.hits) else {
                continue;
            };
            if self.level == Level::Function {
                sole.insert(Element::Function(function));
                continue;
            }
            let lines = places.lines_in(places.functions[function].file);
            let own = lines.filter(|&it| places.function_around(it) == Some(function));
            let reached = own.filter(|&it| places.lines[it].is_in(&test.hits));
            sole.extend(reached.map(Element::Line));
        }
        sole
    }
}

/// Gives them 1, or what it takes to put them above the rest. Lines keep their order.
pub fn put_first(sole: &BTreeSet<Element>, scores: &mut Scores) {
    let others = scores.iter().filter(|(it, _)| !sole.contains(it));
    let best_other = others.map(|(_, &score)| score).fold(f64::MIN, f64::max);
    let floor = if best_other < 1.0 {
        1.0
    } else {
        best_other + 1.0
    };
    let own = sole.iter().filter_map(|it| scores.get(it).copied());
    let lowest = own.fold(f64::MAX, f64::min);
    for &element in sole {
        let score = scores.entry(element).or_insert(lowest);
        *score = match element {
            Element::Line(_) => (floor + (*score - lowest)).min(f64::MAX),
            Element::Function(_) => floor,
        };
    }
}
