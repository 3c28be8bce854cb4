//! Tells which removed file became which added one.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use covlens_model::ProjectPath;

type File<'a> = (&'a ProjectPath, &'a [u8]);

/// A line in more files than this says little, and would make the work quadratic.
const MAX_FILES_PER_LINE: usize = 50;

/// Indexes of a removed and an added file that have at least half of their lines in common.
pub fn pair_renames(removed: &[File], added: &[File]) -> Vec<(usize, usize)> {
    let old_lines: Vec<_> = removed.iter().map(|(_, text)| lines(text)).collect();
    let mut by_text: HashMap<&[u8], Vec<usize>> = HashMap::new();
    let mut by_line: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (old, (_, text)) in removed.iter().enumerate() {
        by_text.entry(text).or_default().push(old);
        for line in &old_lines[old] {
            by_line.entry(line).or_default().push(old);
        }
    }

    let mut candidates = Vec::new();
    for (new, (path, text)) in added.iter().enumerate() {
        let new_lines = lines(text);
        let holders = new_lines.iter().filter_map(|line| by_line.get(line));
        let holders = holders.filter(|files| files.len() <= MAX_FILES_PER_LINE);
        let twins = by_text.get(text).into_iter().flatten();
        let related = holders.flatten().chain(twins.take(MAX_FILES_PER_LINE));
        for &old in related.collect::<HashSet<_>>() {
            let shared = old_lines[old].intersection(&new_lines).count();
            let percent = 100 * shared / old_lines[old].len().max(new_lines.len()).max(1);
            let keeps_name = removed[old].0.file_name() == path.file_name();
            if percent >= 50 {
                candidates.push((Reverse((percent, keeps_name)), old, new));
            }
        }
    }

    candidates.sort_unstable();
    let (mut old_taken, mut new_taken) = (vec![false; removed.len()], vec![false; added.len()]);
    let mut pairs = Vec::new();
    for (_, old, new) in candidates {
        if !old_taken[old] && !new_taken[new] {
            (old_taken[old], new_taken[new]) = (true, true);
            pairs.push((old, new));
        }
    }
    pairs
}

fn lines(text: &[u8]) -> HashSet<&[u8]> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).collect()
}
