//! Unites the lines or statements of several accounts.

use covlens_model::{Code, Stretch};

use super::{Account, Links, index_in, sorted_set};

pub fn unite(accounts: &[Account], links: &mut [Links]) -> Code {
    let codes = || accounts.iter().map(|it| &it.sketch.code);
    if codes().any(|it| *it == Code::Unknown) {
        return Code::Unknown;
    }
    let mut details = codes().filter(|it| !matches!(it, Code::Summary(_)));
    let Some(first) = details.clone().next() else {
        return Code::Unknown;
    };
    if details.clone().all(|it| it == first) {
        for (code, links) in codes().zip(links) {
            links.extend((0..code.probe_count() as u32).map(|probe| (probe, probe)));
        }
        return first.clone();
    }
    // Tools differ in where a statement starts and ends, so only lines are sure to be the same.
    match details.all(|it| matches!(it, Code::Stretches(_))) {
        true => unite_stretches(accounts, links),
        false => unite_lines(accounts, links),
    }
}

fn unite_lines(accounts: &[Account], links: &mut [Links]) -> Code {
    let lines_of = |account: &Account| account.sketch.code.lines();
    let lines = sorted_set(accounts.iter().flat_map(lines_of).map(|(line, _)| line));
    for (account, links) in accounts.iter().zip(links) {
        let own = lines_of(account).into_iter();
        links.extend(own.map(|(line, probe)| (probe, index_in(&lines, &line))));
    }
    Code::Lines(lines)
}

fn stretches_of(account: &Account) -> &[Stretch] {
    match &account.sketch.code {
        Code::Stretches(stretches) => stretches,
        _ => &[],
    }
}

fn unite_stretches(accounts: &[Account], links: &mut [Links]) -> Code {
    let key = |stretch: &Stretch| (stretch.span, stretch.statement_count);
    let mut stretches = Vec::from_iter(accounts.iter().flat_map(stretches_of));
    // Where the source was at hand, only the lines with statements are listed.
    stretches.sort_by_key(|&it| (key(it), it.lines.len(), &it.lines));
    stretches.dedup_by_key(|it| key(it));
    let keys = Vec::from_iter(stretches.iter().map(|it| key(it)));
    for (account, links) in accounts.iter().zip(links) {
        let own = stretches_of(account).iter();
        links.extend((0..).zip(own.map(|it| index_in(&keys, &key(it)))));
    }
    Code::Stretches(stretches.into_iter().cloned().collect())
}
