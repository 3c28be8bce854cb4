//! Seeded damage to the inputs of our parsers. Only tests use it.

use std::panic::{self, AssertUnwindSafe};

use fastrand::Rng;

const ODD_PIECES: [&str; 14] = [
    "",
    "\0",
    "\r",
    "\n",
    "\t",
    " ",
    "\\",
    "\"",
    "é",
    "\u{feff}",
    "-1",
    "4294967295",
    "4294967296",
    "1e999",
];

/// `COVLENS_FUZZ=100` makes every such test a hundred times as long.
pub fn rounds(usual: u64) -> u64 {
    let factor =
        std::env::var("COVLENS_FUZZ").map(|it| it.parse().expect("COVLENS_FUZZ is a number"));
    usual * factor.unwrap_or(1)
}

/// Gives `check` damaged copies of `sound`. It says whether it accepts one, which some have to be,
/// or only the first steps of the parser would be tried.
#[track_caller]
pub fn try_damaged(sound: &[u8], usual_rounds: u64, mut check: impl FnMut(&[u8]) -> bool) {
    assert!(check(sound), "the sound input is refused");
    let mut accepted_count = 0;
    for seed in 0..rounds(usual_rounds) {
        let input = damaged(sound, &mut Rng::with_seed(seed));
        let Ok(is_accepted) = panic::catch_unwind(AssertUnwindSafe(|| check(&input))) else {
            panic!("seed {seed} fails: {}", input.escape_ascii());
        };
        accepted_count += u64::from(is_accepted);
    }
    assert!(
        accepted_count > usual_rounds / 50,
        "only {accepted_count} are accepted"
    );
}

fn damaged(sound: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut input = sound.to_vec();
    for _ in 0..random.usize(1..4) {
        let mut stretch_of = |bytes: &[u8]| {
            let (start, most) = (random.usize(..=bytes.len()), 1 << random.u8(..6));
            start..bytes.len().min(start + random.usize(..=most))
        };
        let (place, copied) = (stretch_of(&input), stretch_of(sound));
        let piece = match random.u8(..4) {
            0 => vec![random.u8(..)],
            1 => ODD_PIECES[random.usize(..ODD_PIECES.len())].into(),
            _ => sound[copied].to_vec(),
        };
        input.splice(place, piece);
    }
    input
}
