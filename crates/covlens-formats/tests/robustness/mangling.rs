//! Seeded damage to every fixture: it is read or refused with a place, and never panics.

use std::panic;

use fastrand::Rng;

use crate::all_fixtures;

const SEEDS: u64 = 100;
const HUGE_NUMBERS: [&str; 9] = [
    "0",
    "-1",
    "100000000",
    "2147483648",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "99999999999999999999999",
    "1e308",
];

type Mangler = fn(&str, &mut Rng) -> Vec<u8>;

fn truncate(text: &str, rng: &mut Rng) -> Vec<u8> {
    text.as_bytes()[..rng.usize(..text.len())].to_vec()
}

fn flip_bits(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.u8(1..4) {
        bytes[rng.usize(..text.len())] ^= 1 << rng.u8(..8);
    }
    bytes
}

fn drop_line(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    lines.remove(rng.usize(..lines.len()));
    lines.concat().into_bytes()
}

fn duplicate_line(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    lines.insert(rng.usize(..=lines.len()), lines[rng.usize(..lines.len())]);
    lines.concat().into_bytes()
}

fn replace_numbers(text: &str, rng: &mut Rng) -> Vec<u8> {
    let runs = (text.as_bytes()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let mut runs = Vec::from_iter(runs);
    let numbers = Vec::from_iter((0..runs.len()).filter(|&it| runs[it][0].is_ascii_digit()));
    for _ in 0..rng.u8(1..4) {
        if let Some(&index) = rng.choice(&numbers) {
            runs[index] = HUGE_NUMBERS[rng.usize(..HUGE_NUMBERS.len())].as_bytes();
        }
    }
    runs.concat()
}

/// A line, or in JSON that has been parsed, the element.
fn names_a_place(error: &str) -> bool {
    let is_numbered = |word| {
        let mut rests = error.split(word).skip(1);
        rests.any(|it| it.starts_with(|next: char| next.is_ascii_digit()))
    };
    let elements = [
        ": in \"",
        ": in the test \"",
        ": the file \"",
        ": the mutant \"",
    ];
    is_numbered("line ") || is_numbered("target ") || elements.iter().any(|it| error.contains(it))
}

/// These are about the whole report, or name its one key that is wrong.
fn needs_no_place(error: &str) -> bool {
    error == "it is empty" || error.contains("its `version` is")
}

#[test]
fn damage_is_read_or_refused_with_a_place() {
    let manglers: [Mangler; 5] = [
        truncate,
        flip_bits,
        drop_line,
        duplicate_line,
        replace_numbers,
    ];
    let mut faults = Vec::new();
    for (name, text) in all_fixtures() {
        for (number, mangle) in manglers.iter().enumerate() {
            for seed in 0..covlens_fuzz::rounds(SEEDS) {
                let bytes = mangle(&text, &mut Rng::with_seed(seed));
                let error = panic::catch_unwind(|| {
                    let error = covlens_formats::read(&bytes[..], None).err();
                    error.map(|it| format!("{it:#}"))
                });
                let fault = match error {
                    Ok(error) => error.filter(|it| !names_a_place(it) && !needs_no_place(it)),
                    Err(_) => Some("it panics".to_owned()),
                };
                faults
                    .extend(fault.map(|it| format!("{name}, mangler {number}, seed {seed}: {it}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn xml_and_json_are_refused_wherever_they_are_cut() {
    for (name, text) in all_fixtures() {
        let bytes = text.trim_end().as_bytes();
        if b"<{[".contains(&bytes[0]) {
            for length in 0..bytes.len() {
                let report = covlens_formats::read(&bytes[..length], None);
                assert!(report.is_err(), "{name} cut after {length} bytes");
            }
        }
    }
}
