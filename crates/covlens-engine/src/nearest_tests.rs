//! Finds the recorded test that lies nearest to a new one. Its suite is taken to run that too.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use covlens_analysis::select::Declared;
use covlens_model::{ProjectPath, Record, Suite, Test};
use covlens_runner::NewTest;

use crate::impact::runtime_of;

type Sample<'r> = (&'r Test, &'r Suite);

pub struct NearestTests<'r> {
    record: &'r Record,
    /// One for each file of tests in each suite.
    samples: Vec<Sample<'r>>,
    /// Each search goes through all samples, and a file may have many new tests.
    found: Mutex<HashMap<ProjectPath, Option<Sample<'r>>>>,
}

impl<'r> NearestTests<'r> {
    pub fn in_record(record: &'r Record) -> Self {
        let mut tests: Vec<&Test> = record.tests.iter().collect();
        tests.sort_by_key(|test| (&test.home, &test.suite));
        tests.dedup_by_key(|test| (test.home.clone(), test.suite.clone()));
        let samples = tests
            .into_iter()
            .filter_map(|test| Some((test, record.suite(&test.suite)?)));
        let samples = samples.collect();
        Self {
            record,
            samples,
            found: Mutex::default(),
        }
    }

    /// The id that it will have, and the name of its suite.
    pub fn name(&self, root: &Path, new: &Declared) -> (String, String) {
        let unknown_suite = Suite {
            name: new.language.to_owned(),
            ..Suite::default()
        };
        let (neighbour, suite) = self.of(new).unzip();
        let suite = suite.unwrap_or(&unknown_suite);
        let test = NewTest {
            root,
            suite,
            path: &new.path,
            titles: &new.titles,
            neighbour,
        };
        (
            covlens_runner::new_test_id(new.language, &test),
            suite.name.clone(),
        )
    }

    pub fn of(&self, new: &Declared) -> Option<Sample<'r>> {
        let mut found = self.found.lock().expect("no panic under this lock");
        *found
            .entry(new.path.clone())
            .or_insert_with(|| self.search(new))
    }

    fn search(&self, new: &Declared) -> Option<Sample<'r>> {
        let is_below = |dir: &ProjectPath| Path::new(new.path.as_str()).starts_with(dir.as_str());
        let nearness = |home: &ProjectPath| {
            let names = home.as_str().split('/').zip(new.path.as_str().split('/'));
            names.take_while(|(a, b)| a == b).count()
        };
        let candidates = self.samples.iter().copied().filter(|(test, suite)| {
            runtime_of(self.record, test) == new.language
                && (suite.dir.as_ref().is_none_or(is_below)
                    || test.home.as_ref() == Some(&new.path))
        });
        candidates.max_by_key(|(test, _)| {
            let home = test.home.as_ref();
            home.map(|home| (nearness(home), home.folder() == new.path.folder()))
        })
    }
}
