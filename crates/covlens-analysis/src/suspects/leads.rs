//! Gathers the clues against each line, for one group of failing tests.

use std::collections::{BTreeSet, HashMap};

use covlens_model::Test;

use super::effects::{Effect, Shift};
use super::locators::Counts;
use super::places::Tally;
use super::scene::Scene;
use super::weights::{Clue, Clues};
use super::words::{self, Shares, Words};

/// The text of so many lines is read, best first, and that of so many tests.
const MAX_LINES_READ: usize = 3000;
const MAX_TESTS_READ: usize = 50;

/// A line that may be at fault.
#[derive(Clone)]
pub struct Lead<'a> {
    /// An index of the scene's lines.
    pub line: usize,
    pub counts: Counts,
    pub clues: Clues,
    /// The label and counts of a turn that tells failing from passing tests better than its line.
    pub turn: Option<(Option<&'a str>, Counts)>,
    /// How many failures came from it, and how many others have it on their stack.
    pub crashes: u32,
    pub calls: u32,
    pub has_changed: bool,
    /// That of its most telling mutant.
    pub effect: Option<&'a Effect>,
}

impl Lead<'_> {
    fn count_as(&mut self, counts: Counts) {
        let Counts { ef, ep, .. } = counts;
        self.clues
            .set(Clue::FailureCoverage, counts.coverage().ln());
        let ratio = f64::from(ef) / f64::from(ef + ep + 1);
        self.clues.set(Clue::FailureRatio, ratio.ln());
    }

    /// Without a tie to the tests, a line that only ran before them is no lead.
    fn is_tied(&self) -> bool {
        self.clues.get(Clue::FailureRatio).is_finite()
    }
}

/// `failed` is the tally of `tests`.
pub fn leads<'a>(scene: &Scene<'a>, tests: &[&Test], failed: &Tally) -> Vec<Lead<'a>> {
    let lines = scene.places.lines.iter().enumerate();
    let mut leads = Vec::from_iter(lines.map(|(line, place)| {
        let mut lead = Lead {
            line,
            counts: scene.counts(failed.lines[line], scene.passed.lines[line], tests),
            clues: Clues::default(),
            turn: None,
            crashes: 0,
            calls: 0,
            has_changed: scene.has_changed(line),
            effect: None,
        };
        lead.count_as(lead.counts);
        lead.clues.set(Clue::Decides, place.decides);
        lead.clues.set(Clue::Defines, place.defines.is_some());
        lead
    }));
    note_turns(scene, tests, failed, &mut leads);
    note_neighbours(scene, &mut leads);
    note_stacks(scene, tests, &mut leads);
    tie_earlier_code(scene, &mut leads);
    tie_declarations(scene, tests, failed, &mut leads);
    leads.retain(Lead::is_tied);
    note_standings(&mut leads);
    note_words(scene, tests, &mut leads);
    leads
}

fn note_turns<'a>(scene: &Scene<'a>, tests: &[&Test], failed: &Tally, leads: &mut [Lead<'a>]) {
    for (index, turn) in scene.places.turns.iter().enumerate() {
        let lead = &mut leads[turn.line];
        let counts = scene.counts(failed.turns[index], scene.passed.turns[index], tests);
        let gain = (counts.ochiai() / lead.counts.ochiai()).ln();
        if gain.is_finite() && gain > lead.clues.get(Clue::TellingTurn) {
            lead.clues.set(Clue::TellingTurn, gain);
            lead.turn = Some((turn.label, counts));
        }
    }
}

/// Where code is missing, the line at fault is often beside the one that tells.
fn note_neighbours(scene: &Scene, leads: &mut [Lead]) {
    let function_of = |lead: &Lead| {
        let place = &scene.places.lines[lead.line];
        (place.file, place.function)
    };
    for run in leads.chunk_by_mut(|a, b| function_of(a) == function_of(b)) {
        let best = run.iter().map(|it| it.counts.ochiai()).fold(0.0, f64::max);
        for lead in run.iter_mut().filter(|it| it.counts.ef > 0) {
            let gain = (best / lead.counts.ochiai()).ln();
            lead.clues.set(Clue::TellingFunction, gain);
        }
    }
}

fn note_stacks(scene: &Scene, tests: &[&Test], leads: &mut [Lead]) {
    for test in tests {
        let crash = scene.crash_site(test).and_then(|it| scene.line_of(it));
        let lines: BTreeSet<usize> = test
            .frames
            .iter()
            .filter_map(|it| scene.line_of(it))
            .collect();
        for line in lines {
            match Some(line) == crash {
                true => leads[line].crashes += 1,
                false => leads[line].calls += 1,
            }
        }
    }
    let share = |count: u32| f64::from(count) / tests.len() as f64;
    let mut nearness = 0.0;
    let mut function = None;
    for lead in leads.iter_mut().rev() {
        let place = &scene.places.lines[lead.line];
        let own = Some((place.file, place.function));
        if std::mem::replace(&mut function, own) != own {
            nearness = 0.0;
        }
        lead.clues.set(Clue::Crash, share(lead.crashes));
        lead.clues.set(Clue::OnStack, share(lead.calls));
        lead.clues.set(Clue::BeforeStack, nearness);
        nearness = f64::max(nearness * 0.8, share(lead.crashes + lead.calls));
    }
}

/// What ran at import or in shared set-up is a lead if it is in a function, is on a stack, has
/// changed, or sets a name that a lead uses.
fn tie_earlier_code(scene: &Scene, leads: &mut [Lead]) {
    let mut best_users: HashMap<&str, Counts> = HashMap::new();
    for lead in best_of(leads) {
        let text = scene.text_of(&scene.places.lines[lead.line]);
        for token in text.iter().flat_map(|it| words::tokens(it)) {
            best_users.entry(token).or_insert(lead.counts);
        }
    }
    for lead in leads.iter_mut().filter(|it| it.counts.ef == 0) {
        let place = &scene.places.lines[lead.line];
        let first_line = scene.text_of(place).first();
        let name = first_line.and_then(|it| words::assigned_name(it));
        let name = name.filter(|_| place.function.is_none() && place.defines.is_none());
        let on_stack = lead.crashes + lead.calls;
        // A function on one line shares that with its declaration, which runs in any case.
        let function = scene.places.function_around(lead.line);
        let was_called = function.is_some_and(|it| scene.ran_before(&scene.places.functions[it]));
        let assuming = |ef, ep| Counts {
            ef,
            ep,
            ..lead.counts
        };
        let counts = match name.and_then(|it| best_users.get(it)) {
            _ if on_stack > 0 => assuming(on_stack, lead.counts.ep),
            Some(&of_user) => of_user,
            None if (lead.has_changed || was_called) && scene.ran_before(place) => {
                assuming(lead.counts.failing, lead.counts.passing)
            }
            None => continue,
        };
        lead.count_as(counts);
        lead.clues.set(Clue::RanBefore, true);
    }
}

/// A declaration runs at import, yet its defaults act in each call, and a call that does not fit
/// it fails before any line of the function runs.
fn tie_declarations(scene: &Scene, tests: &[&Test], failed: &Tally, leads: &mut [Lead]) {
    let mut mentions: HashMap<&str, u32> = HashMap::new();
    for name in tests.iter().flat_map(|it| words::names_in(it)) {
        *mentions.entry(name).or_default() += 1;
    }
    for lead in leads.iter_mut().filter(|it| it.counts.ef == 0) {
        let place = &scene.places.lines[lead.line];
        let named = scene.declared_name(place).and_then(|it| mentions.get(it));
        let function = scene.places.function_defined_by(lead.line);
        let (entered, ep) = function.map_or((0, 0), |it| {
            (failed.functions[it], scene.passed.functions[it])
        });
        let ef = match named {
            Some(&named) => named.max(entered),
            None if entered > 0 && words::has_defaults(scene.text_of(place)) => entered,
            None => continue,
        };
        lead.count_as(scene.counts(ef, ep, tests));
        lead.clues.set(Clue::RanBefore, true);
        let share = named.map_or(0.0, |&it| f64::from(it) / tests.len() as f64);
        lead.clues.set(Clue::Named, share);
    }
}

/// A tie counts at its middle. Code that ran before the tests pushes no other line down.
fn note_standings(leads: &mut [Lead]) {
    let telling = |lead: &Lead| {
        let clues = [Clue::FailureCoverage, Clue::FailureRatio, Clue::TellingTurn];
        clues.map(|it| lead.clues.get(it)).iter().sum::<f64>()
    };
    let reached = leads.iter().filter(|it| it.counts.ef > 0);
    let mut rivals = Vec::from_iter(reached.map(telling));
    rivals.sort_by(|a, b| b.total_cmp(a));
    for lead in leads {
        let own = telling(lead);
        let higher = rivals.partition_point(|&it| it > own);
        let tied = rivals.partition_point(|&it| it >= own) - higher;
        let rank = higher as f64 + (1 + tied.max(1)) as f64 / 2.0;
        lead.clues.set(Clue::Standing, -rank.ln());
    }
}

/// Best first. A tie is taken whole or not at all, so that it stays one.
fn best_of<'l, 'a>(leads: &'l mut [Lead<'a>]) -> Vec<&'l mut Lead<'a>> {
    let tied = leads.iter_mut().filter(|it| it.is_tied());
    let mut best = Vec::from_iter(tied.map(|it| (it.clues.weight(false), it)));
    best.sort_by(|a, b| b.0.total_cmp(&a.0));
    let too_low = best.get(MAX_LINES_READ).map_or(f64::MIN, |it| it.0);
    let kept = best.into_iter().take_while(|it| it.0 > too_low);
    kept.map(|(_, lead)| lead).collect()
}

fn note_words(scene: &Scene, tests: &[&Test], leads: &mut [Lead]) {
    let among_tests = |words_of: &dyn Fn(&Test) -> Words| {
        let texts = tests.iter().take(MAX_TESTS_READ).map(|it| words_of(it));
        Shares::among(Vec::from_iter(texts).iter())
    };
    let messages = among_tests(&|test| words::words(test.message.as_deref().map(str::as_bytes)));
    let names = among_tests(&|test| words::words([test.id.as_bytes()]));

    let best = best_of(leads);
    let places = Vec::from_iter(best.iter().map(|it| &scene.places.lines[it.line]));
    let texts = places.iter().map(|it| scene.text_of(it).iter().copied());
    let of_lines = Vec::from_iter(texts.map(words::words));
    let code = Shares::among(of_lines.iter());
    for ((lead, place), own) in best.into_iter().zip(places).zip(&of_lines) {
        let clues = &mut lead.clues;
        clues.set(Clue::InMessages, messages.echo(own, &code));
        clues.set(Clue::InTestNames, names.echo(own, &code));
        let function = words::words(scene.function_name(place).map(str::as_bytes));
        clues.set(Clue::FunctionInTestNames, names.echo(&function, &code));
        let tokens = scene.text_of(place).iter().flat_map(|it| words::tokens(it));
        clues.set(Clue::Length, (tokens.count() as f64).ln_1p());
    }
}

/// `leads` are sorted by line.
pub fn note_effects<'a>(
    scene: &Scene,
    tests: &[&Test],
    effects: &'a [Effect],
    leads: &mut [Lead<'a>],
) {
    let names = BTreeSet::from_iter(tests.iter().map(|it| it.name()));
    let mut best_weights: HashMap<usize, f64> = HashMap::new();
    for effect in effects {
        let own = effect.shifts.iter().filter(|it| names.contains(&it.0));
        let shifts = Vec::from_iter(own.map(|it| it.1));
        let line = scene.line_at(&effect.mutant.path, effect.mutant.span.start.line);
        let position = line.and_then(|line| leads.binary_search_by_key(&line, |it| it.line).ok());
        let Some(lead) = position
            .filter(|_| !shifts.is_empty())
            .map(|it| &mut leads[it])
        else {
            continue;
        };
        let mut clues = clues_from(&shifts, effect.does_harm);
        clues.set(Clue::Fixes, effect.is_fix);
        for (clue, value) in clues.all().filter(|(_, value)| *value > 0.0) {
            lead.clues.raise_to(clue, value);
        }
        let weight = clues.all().map(|(_, value)| value).sum::<f64>();
        let weight = weight + clues.get(Clue::Mends) * 2.0;
        let best = best_weights.entry(lead.line).or_default();
        if weight > *best {
            (*best, lead.effect) = (weight, Some(effect));
        }
    }
}

fn clues_from(shifts: &[Shift], does_harm: bool) -> Clues {
    let mean = |value: fn(Shift) -> f64| {
        shifts.iter().copied().map(value).sum::<f64>() / shifts.len() as f64
    };
    let mends = mean(|it| f64::from(it == Shift::Passed));
    let alters = mean(|it| match it {
        Shift::Altered(likeness) => likeness,
        _ => 0.0,
    });
    let mut clues = Clues::default();
    clues.set(Clue::Tried, true);
    clues.set(Clue::Moves, mean(|it| f64::from(it != Shift::Same)));
    clues.set(Clue::Alters, alters);
    clues.set(Clue::Mends, mends);
    if !does_harm {
        clues.set(Clue::AltersHarmlessly, alters);
        clues.set(Clue::MendsHarmlessly, mends);
    }
    clues
}
