//! Chooses the tests of one program, and runs each under watch.

use std::collections::hash_map::DefaultHasher;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::Instant;
use std::{env, fs, process};

use covlens_runtime::log::{nanoseconds, Log};
use standard::{filter_tests, test_main, TestDesc, TestDescAndFn, TestFn, TestOpts};

use crate::label::Label;
use crate::orders::{self, Order};
use crate::outcomes::{self, Failure};
use crate::reads;
use crate::turns::Turns;

pub struct Session {
    pub log: &'static Log,
    pub label: Label,
    turns: Turns,
    order: Option<Order>,
}

pub fn escaped(text: &str) -> String {
    let text = text.replace('\\', "\\\\");
    text.replace('\t', "\\t").replace('\n', "\\n")
}

pub fn escaped_path(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

pub fn folder_of(log: &Log) -> &Path {
    Path::new(OsStr::from_bytes(log.folder()))
}

impl Session {
    pub fn start(log: &'static Log) -> &'static Self {
        let label = Label::read();
        let mut lines = String::from("worker\n");
        for input in &label.inputs {
            lines += &format!("read\t\t{}\n", escaped_path(input));
        }
        log.write(lines.as_bytes());
        Box::leak(Box::new(Self {
            log,
            label,
            turns: Turns::new(log),
            order: Order::read(log),
        }))
    }

    pub fn id(&self, test: &TestDesc) -> String {
        format!("{}::{}", self.label.name, test.name)
    }

    pub fn run(&'static self, arguments: &[String], options: &TestOpts, all: &[&TestDescAndFn]) {
        let tests = || {
            self.wanted(all)
                .into_iter()
                .map(|it| self.watched(it))
                .collect()
        };
        if options.list {
            return test_main(arguments, tests(), None);
        }
        let chosen = filter_tests(options, tests());
        if self.order.is_none() && self.log.has_setting("switched") {
            return orders::offer_program(self.log, chosen.iter().map(|it| self.id(&it.desc)));
        }
        for test in chosen.iter().filter(|it| it.desc.ignore) {
            let context = self.begin(&test.desc);
            (self.log).write(format!("result\t{context}\tskipped\t0\t\n").as_bytes());
        }
        let tests = tests();
        outcomes::watch_panics();
        reads::watch(self.log);
        test_main(arguments, tests, None);
    }

    /// In the order in which they should run.
    fn wanted<'t>(&self, all: &[&'t TestDescAndFn]) -> Vec<&'t TestDescAndFn> {
        let mut tests = all.to_vec();
        if let Some(order) = &self.order {
            tests.retain(|it| order.position(&self.id(&it.desc)).is_some());
            tests.sort_by_key(|it| order.position(&self.id(&it.desc)));
        }
        if self.log.has_setting("selective") {
            // Without the list, all tests run.
            let list = fs::read_to_string(folder_of(self.log).join("skip")).unwrap_or_default();
            let unwanted: HashSet<&str> = list
                .lines()
                .filter_map(|it| it.strip_prefix("test\t"))
                .collect();
            tests.retain(|it| !unwanted.contains(&*escaped(&self.id(&it.desc))));
        }
        if env::var_os("COVLENS_SKIP_NESTED_AND_FUZZING").is_some_and(|it| it == "1") {
            let is_tagged = |name: &str| name.contains("nested_run") || name.contains("fuzz_run");
            tests.retain(|it| !is_tagged(it.desc.name.as_slice()));
        }
        tests
    }

    fn watched(&'static self, test: &TestDescAndFn) -> TestDescAndFn {
        let description = test.desc.clone();
        let testfn = match test.testfn {
            TestFn::StaticTestFn(body) => {
                TestFn::DynTestFn(Box::new(move || self.run_one(&description, body)))
            }
            TestFn::StaticBenchFn(body) => TestFn::StaticBenchFn(body),
            _ => unreachable!("the compiler makes only static tests"),
        };
        let desc = test.desc.clone();
        TestDescAndFn { desc, testfn }
    }

    /// Returns the test's context. nextest's attempts at one test all have the same.
    fn begin(&self, test: &TestDesc) -> String {
        let (id, time) = (self.id(test), nanoseconds());
        let mut hasher = DefaultHasher::new();
        match env::var("NEXTEST_RUN_ID") {
            Ok(run) => (run, &id).hash(&mut hasher),
            Err(_) => (process::id(), time, &id).hash(&mut hasher),
        }
        let context = format!("rust-{:x}", hasher.finish());
        let home = escaped_path(&self.label.base.join(test.source_file));
        let id = escaped(&id);
        (self.log)
            .write(format!("test\t{context}\t{time}\t{id}\nhome\t{context}\t{home}\n").as_bytes());
        context
    }

    fn run_one(&self, test: &TestDesc, body: fn() -> Result<(), String>) -> Result<(), String> {
        let context = self.turns.take(|| self.begin(test));
        let limits = self
            .order
            .as_ref()
            .map(|it| it.set_limits(self.log, self.id(test)));
        let start = Instant::now();
        let ending = panic::catch_unwind(AssertUnwindSafe(body));
        let micros = start.elapsed().as_micros();
        drop(limits);

        let failure = Failure::of(test, &ending);
        self.report(&context, micros, failure.as_ref());
        if let Some(order) = self.order.as_ref().filter(|_| failure.is_some()) {
            order.heed_failure();
        }
        self.turns.give_back(&context);
        ending.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    fn report(&self, context: &str, micros: u128, failure: Option<&Failure>) {
        let is_retry = env::var("NEXTEST_ATTEMPT").is_ok_and(|it| it != "1");
        let (outcome, message) = match failure {
            Some(failure) => ("failed", escaped(&failure.message)),
            None if is_retry => ("flaky", String::new()),
            None => ("passed", String::new()),
        };
        let mut lines = format!("result\t{context}\t{outcome}\t{micros}\t{message}\n");
        if let Some((file, line)) = failure.and_then(|it| it.place.as_ref()) {
            let path = escaped_path(&self.label.base.join(file));
            lines += &format!("frame\t{context}\t{path}\t{line}\n");
        }
        self.log.write(lines.as_bytes());
    }
}
