//! Made-up runs of testers, and their reports.

use serde_json::{Value, json};

use super::server::guid;

const SYSTEMS: [&str; 4] = ["linux", "freebsd", "darwin", "MSWin32"];
const PERLS: [&str; 6] = ["5.8.9", "5.10.1", "5.16.3", "5.26.3", "5.36.0", "5.40.1"];
const LOCALES: [&str; 5] = ["C", "en_US.UTF-8", "de_DE.UTF-8", "en_GB", "fr_FR.UTF-8"];
/// In Perl's order.
const MONEY_VERSIONS: [&str; 4] = ["0.10", "0.9", "1.02", "2.0"];

#[derive(Clone)]
pub struct Run {
    pub grade: &'static str,
    pub osname: &'static str,
    pub perl: &'static str,
    pub locale: &'static str,
    /// The version of Acme::Money, a prerequisite.
    pub money: &'static str,
    pub tester: usize,
}

impl Run {
    pub fn graded(grade: &'static str) -> Self {
        Self {
            grade,
            osname: "linux",
            perl: "5.36.0",
            locale: "C",
            money: "1.02",
            tester: 0,
        }
    }

    pub fn row(&self, version: &str, index: usize) -> Value {
        let (day, minute) = (1 + index / 60 % 28, index % 60);
        json!({
            "guid": guid(index),
            "date": format!("2026-02-{day:02}T12:{minute:02}:00Z"),
            "grade": self.grade,
            "reporter": format!("<tester{}@example.org>", self.tester),
            "dist": "Acme-Cart",
            "version": version,
            "platform": format!("x86_64-{}", self.osname),
            "perl": self.perl,
            "osname": self.osname,
            "osvers": "6.1",
        })
    }

    pub fn report(&self, version: &str) -> Value {
        let output = match self.grade {
            "pass" => "Result: PASS\n",
            _ => "#   Failed test 'total'\nt/total.t (Wstat: 256 Tests: 2 Failed: 1)\n",
        };
        let money =
            json!({ "phase": "requires", "name": "Acme::Money", "need": "0", "have": self.money });
        json!({
            "reporter": { "email": format!("tester{}@example.org", self.tester) },
            "environment": {
                "language": { "name": "Perl 5", "version": self.perl, "archname": "x86_64" },
                "system": { "osname": self.osname, "variables": { "LANG": self.locale } },
                "toolchain": { "ExtUtils::MakeMaker": "7.70" },
            },
            "distribution": { "name": "Acme-Cart", "version": version, "prerequisites": [money] },
            "result": { "grade": self.grade, "output": { "test": output } },
        })
    }
}

/// Each system with each Perl five times, with locales and prerequisites that follow neither.
pub fn failing_where(mut fails: impl FnMut(&Run) -> bool) -> Vec<Run> {
    let mut random = fastrand::Rng::with_seed(1);
    let runs = (0..120).map(|index| {
        let run = Run {
            grade: "pass",
            osname: SYSTEMS[index % SYSTEMS.len()],
            perl: PERLS[index / SYSTEMS.len() % PERLS.len()],
            locale: random.choice(LOCALES).unwrap(),
            money: random.choice(MONEY_VERSIONS).unwrap(),
            tester: random.usize(..9),
        };
        let grade = if fails(&run) { "fail" } else { "pass" };
        Run { grade, ..run }
    });
    runs.collect()
}

pub fn too_old(run: &Run) -> bool {
    matches!(run.perl, "5.8.9" | "5.10.1")
}
