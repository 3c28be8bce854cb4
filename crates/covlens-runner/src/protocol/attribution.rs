//! Decides whose hits and reads are whose: a test's, or those of the group around it.

use std::collections::{HashMap, HashSet};

use covlens_model::{Group, Hits, Test, Uses};

#[derive(Default)]
pub struct Attribution {
    groups: Vec<Group>,
    tests: HashMap<String, BegunTest>,
    /// By context, and the group that it happened in. Only at the end is it known which contexts
    /// are tests, since a child's log may be read before its parent's.
    traces: HashMap<(String, usize), Trace>,
    lasting_contexts: HashSet<String>,
}

#[derive(Default)]
pub struct Trace {
    pub hits: Hits,
    pub uses: Uses,
}

struct BegunTest {
    time: u64,
    test: Test,
}

impl Attribution {
    pub fn add_group(&mut self, runtime: &str) -> usize {
        self.groups.push(Group {
            runtime: runtime.to_owned(),
            is_suite_wide: true,
            ..Group::default()
        });
        self.groups.len() - 1
    }

    pub fn isolate(&mut self, group: usize) -> Option<()> {
        self.groups.get_mut(group)?.is_suite_wide = false;
        Some(())
    }

    /// `None` if there is no such group, as in a log that lacks its first line.
    pub fn begin(&mut self, context: &str, group: usize, time: u64, mut test: Test) -> Option<()> {
        self.isolate(group)?;
        test.group = group as u32;
        let begun = BegunTest { time, test };
        self.tests.insert(context.to_owned(), begun);
        Some(())
    }

    pub fn test(&mut self, context: &str) -> Option<&mut Test> {
        Some(&mut self.tests.get_mut(context)?.test)
    }

    /// `contexts` are separated by spaces. There are several where tests overlap.
    pub fn note(&mut self, group: usize, contexts: &str, change: impl Fn(&mut Trace)) {
        for context in contexts.split(' ') {
            change(self.traces.entry((context.to_owned(), group)).or_default());
        }
    }

    pub fn note_lasting(&mut self, context: &str) {
        self.lasting_contexts.insert(context.to_owned());
    }

    /// The tests in the order that they began, and the groups in which anything happened.
    pub fn finish(mut self) -> (Vec<Test>, Vec<Group>) {
        for ((context, index), trace) in self.traces {
            let Some(group) = self.groups.get_mut(index) else {
                continue;
            };
            let Some(BegunTest { test, .. }) = self.tests.get_mut(&context) else {
                group.hits |= trace.hits;
                group.uses.add(&trace.uses);
                continue;
            };
            test.hits |= &trace.hits;
            test.uses.add(&trace.uses);
            // What a test loads in its own process stays loaded for the tests after it.
            if test.group as usize == index {
                group.uses.loaded |= trace.uses.loaded;
            } else if self.lasting_contexts.contains(&context) {
                // A process that outlives its test may serve any later one.
                let group = &mut self.groups[test.group as usize];
                group.hits |= trace.hits;
                group.uses.add(&trace.uses);
            }
        }

        let mut begun: Vec<_> = self.tests.into_iter().collect();
        begun.sort_by(|(a, first), (b, second)| (first.time, a).cmp(&(second.time, b)));
        let mut tests: Vec<Test> = begun.into_iter().map(|(_, it)| it.test).collect();
        for test in &mut tests {
            test.hits.optimize();
        }
        let groups = covlens_model::tidy_groups(self.groups, &mut tests);
        (tests, groups)
    }
}
