//! Puts together all that reports say of one file.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use covlens_analysis::sketches::{Account, Links, unite};
use covlens_formats::{Context, Part};
use covlens_model::{Code, ContentHash, Hits, PackedOutline, Probe, ProjectPath, Skip};

use super::{functions, sources};

pub struct Assembled {
    pub path: ProjectPath,
    pub text: Option<(ContentHash, Vec<u8>)>,
    pub outline: Arc<PackedOutline>,
    /// Where the reports do not fit the text.
    pub doubt: Option<Skip>,
    /// For each probe.
    pub counts: Vec<u64>,
    pub outside: Vec<Probe>,
    /// Their probes, and not their slots.
    pub by_test: BTreeMap<Arc<str>, Hits>,
}

/// By the hash of a part's outline, sorted by the probe that they lead to. A part that has none
/// has the common outline's probes.
type LinksByOutline = HashMap<ContentHash, Links>;

impl Assembled {
    pub fn of(root: &Path, path: ProjectPath, is_in_project: bool, parts: &[Part]) -> Self {
        let text = is_in_project.then(|| sources::read(root, &path)).flatten();
        let (mut outline, links) = common_outline(&path, text.as_deref(), parts);
        let mut doubt = None;
        if let Some(text) = &text
            && let Some(sketch) = outline.sketch()
        {
            doubt = sources::line_past_end(&sketch, text).map(|line| Skip {
                line,
                reason: "the report has lines past the file's end, so it may be of another version"
                    .to_owned(),
            });
            match functions::outline_of(&path, text, &sketch) {
                Some(Ok(own)) => outline = Arc::new(PackedOutline::new(&own)),
                Some(Err(misfit)) => doubt = Some(misfit),
                None => {}
            }
        }
        let mut file = Self {
            doubt,
            text: text.map(|it| (ContentHash::of(&it), it)),
            counts: vec![0; outline.probe_count as usize],
            outside: Vec::new(),
            by_test: BTreeMap::new(),
            path,
            outline,
        };
        file.tally(parts, &links);
        file
    }

    fn tally(&mut self, parts: &[Part], links: &LinksByOutline) {
        let mut is_outside = vec![false; self.counts.len()];
        let mut is_in_test = vec![false; self.counts.len()];
        for part in parts {
            let reached = reached_by(part, links.get(&part.outline.hash));
            for &(probe, count) in &reached {
                let probe = probe as usize;
                self.counts[probe] = self.counts[probe].saturating_add(count);
                is_outside[probe] |= part.context == Context::Outside;
                is_in_test[probe] |= matches!(part.context, Context::Test(_));
            }
            if let Context::Test(id) = &part.context {
                let probes = self.by_test.entry(Arc::clone(id)).or_default();
                probes.extend(reached.iter().map(|(probe, _)| probe));
            }
        }
        let is_unclaimed = |probe: usize| self.counts[probe] > 0 && !is_in_test[probe];
        let outside = (0..self.counts.len()).filter(|&it| is_outside[it] || is_unclaimed(it));
        self.outside = outside.map(|it| it as Probe).collect();
    }
}

/// Probes of the common outline, with their counts.
fn reached_by(part: &Part, links: Option<&Links>) -> Vec<(Probe, u64)> {
    let counts = part.counts();
    let mut reached: Vec<(Probe, u64)> = match links {
        None => (0..).zip(counts).collect(),
        // The statements of one line tell of the same runs, so their counts do not add up.
        Some(links) => (links.chunk_by(|a, b| a.1 == b.1))
            .map(|same| {
                (
                    same[0].1,
                    same.iter()
                        .map(|it| counts[it.0 as usize])
                        .fold(0, u64::max),
                )
            })
            .collect(),
    };
    reached.retain(|&(_, count)| count > 0);
    reached
}

fn common_outline(
    path: &ProjectPath,
    text: Option<&[u8]>,
    parts: &[Part],
) -> (Arc<PackedOutline>, LinksByOutline) {
    let first = &parts[0].outline;
    // Only a sketch with statements may have stretches to narrow.
    let may_narrow = text.is_some() && first.unreached.statements.is_some();
    if parts.iter().all(|it| it.outline == *first) && !may_narrow {
        return (Arc::clone(first), LinksByOutline::new());
    }
    let (hashes, mut accounts): (Vec<_>, Vec<_>) = accounts_of(parts).into_iter().unzip();
    if let Some(text) = text {
        let starts = LazyCell::new(|| sources::statement_starts(path, text));
        for account in &mut accounts {
            if let Code::Stretches(stretches) = &mut account.sketch.code {
                sources::narrow(stretches, &starts);
            }
        }
    }
    let mut united = unite(&accounts);
    for links in &mut united.links {
        links.sort_by_key(|&(_, to)| to);
    }
    let outline = Arc::new(PackedOutline::of_sketch(&united.sketch));
    (outline, hashes.into_iter().zip(united.links).collect())
}

fn accounts_of(parts: &[Part]) -> BTreeMap<ContentHash, Account> {
    let mut accounts = BTreeMap::new();
    for part in parts {
        let account = accounts
            .entry(part.outline.hash)
            .or_insert_with(|| Account {
                sketch: part.outline.sketch().expect("a report gives only sketches"),
                reached: vec![false; part.outline.probe_count as usize],
            });
        for (is_reached, count) in account.reached.iter_mut().zip(part.counts()) {
            *is_reached |= count > 0;
        }
    }
    accounts
}
