//! Ranks the code by how likely it is to make tests fail. docs/suspects.md has the rules.

mod effects;
mod formula;
mod grouping;
mod leads;
mod locators;
mod places;
mod ranking;
mod scene;
mod spectrum;
mod weights;
mod words;

use std::collections::{BTreeSet, HashMap};

use covlens_model::Test;

pub use effects::{Effect, Shift};
pub use formula::Formula;
pub use leads::Lead;
pub use locators::{COMBINED, Counts, LOCATORS, Locator};
pub use places::Place;
pub use scene::{Case, Scene};
pub use weights::Clue;

use places::Tally;
use ranking::{Ballot, Element, Scores};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    Line,
    Function,
}

pub struct Suspect<'a> {
    pub place: &'a Place,
    pub score: f64,
    /// One more than the number of suspects with a higher score.
    pub rank: usize,
    /// How many have this score, itself too.
    pub tied: usize,
    pub counts: Counts,
    /// Its function is the only one that some failing test reaches.
    pub is_sole: bool,
    /// Its likeliest line with the clues against that, if the locator has weighed any.
    pub lead: Option<(&'a Place, Lead<'a>)>,
}

pub struct Ranking<'a> {
    pub tests: Vec<&'a Test>,
    /// Best first.
    pub suspects: Vec<Suspect<'a>>,
}

pub struct Rankings<'a> {
    pub overall: Ranking<'a>,
    /// For each likely cause, largest first.
    pub groups: Vec<Ranking<'a>>,
}

pub struct Question<'q> {
    pub locators: &'q [Locator],
    pub level: Level,
    /// How many suspects each ranking keeps.
    pub top: usize,
}

/// The failing tests of a scene, grouped.
pub struct Inquiry<'a> {
    scene: &'a Scene<'a>,
    /// The failing tests as the combined locator counts them.
    witnesses: Vec<&'a Test>,
    pub groups: Vec<Vec<&'a Test>>,
}

/// The leads of some tests, each with its chance.
type Weighed<'a> = Vec<(Lead<'a>, f64)>;

impl<'a> Inquiry<'a> {
    pub fn new(scene: &'a Scene<'a>, witnesses: Vec<&'a Test>) -> Self {
        Self {
            groups: grouping::groups(scene, &witnesses),
            scene,
            witnesses,
        }
    }

    /// `effects` are those of mutants, if any were tried.
    pub fn rank(&self, question: &Question, effects: &'a [Effect]) -> Rankings<'a> {
        let weighs = (question.locators.iter()).any(|it| matches!(it, Locator::Combined));
        let weigh = |tests: &[&Test], failed: &Tally| match weighs {
            true => self.weigh(tests, failed, effects),
            false => Weighed::new(),
        };
        let mut groups = Vec::new();
        let mut of_groups = Vec::new();
        for tests in &self.groups {
            let failed = self.scene.places.tally(tests);
            let weighed = weigh(tests, &failed);
            groups.push(self.ranking(question, tests, &failed, &weighed));
            of_groups.push(weighed);
        }
        // The grouping may be wrong, so one cause for all is heard as one more opinion.
        if of_groups.len() > 1 {
            of_groups.push(weigh(
                &self.witnesses,
                &self.scene.places.tally(&self.witnesses),
            ));
        }
        let opinions = of_groups.iter().filter(|it| !it.is_empty()).count() as f64;
        let shared = of_groups.into_iter().flatten();
        let weighed = Vec::from_iter(shared.map(|(lead, chance)| (lead, chance / opinions)));
        let failing = &self.scene.case.failing;
        let overall = self.ranking(
            question,
            failing,
            &self.scene.places.tally(failing),
            &weighed,
        );
        Rankings { overall, groups }
    }

    fn weigh(&self, tests: &[&Test], failed: &Tally, effects: &'a [Effect]) -> Weighed<'a> {
        let mut leads = leads::leads(self.scene, tests, failed);
        leads::note_effects(self.scene, tests, effects, &mut leads);
        let with_mutants = leads.iter().any(|it| it.effect.is_some());
        let chances = ranking::chances(&leads, with_mutants);
        leads.into_iter().zip(chances).collect()
    }

    fn ranking(
        &self,
        question: &Question,
        tests: &[&'a Test],
        failed: &Tally,
        weighed: &Weighed<'a>,
    ) -> Ranking<'a> {
        let (scene, level) = (self.scene, question.level);
        let mut combined = Scores::new();
        let mut likeliest: HashMap<Element, (&Lead, f64)> = HashMap::new();
        for (lead, chance) in weighed {
            let element = Element::holding(scene, lead.line, level);
            *combined.entry(element).or_default() += chance;
            let best = likeliest.entry(element).or_insert((lead, *chance));
            if *chance > best.1 {
                *best = (lead, *chance);
            }
        }
        let ballot = Ballot {
            scene,
            tests,
            failed,
            level,
        };
        let mut scores = ballot.scores(question.locators, &combined);
        let mut sole = BTreeSet::new();
        if (question.locators.iter()).any(|it| matches!(it, Locator::SingleMethod)) {
            sole = ballot.sole_elements();
            ranking::put_first(&sole, &mut scores);
        }

        let mut scores = Vec::from_iter(scores);
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let suspects = scores.iter().take(question.top).map(|&(element, score)| {
            let higher = scores.partition_point(|it| it.1 > score);
            let lead = likeliest.get(&element).map(|&(lead, _)| lead.clone());
            Suspect {
                place: element.place(scene),
                score,
                rank: higher + 1,
                tied: scores.partition_point(|it| it.1 >= score) - higher,
                counts: ballot.counts(element),
                is_sole: sole.contains(&element),
                lead: lead.map(|lead| (&scene.places.lines[lead.line], lead)),
            }
        });
        Ranking {
            tests: tests.to_vec(),
            suspects: suspects.collect(),
        }
    }
}
