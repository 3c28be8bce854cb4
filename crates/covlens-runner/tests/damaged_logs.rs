//! What a process has left behind may be cut short or overwritten. It never gives hits out of range.

use std::fs;
use std::path::Path;

use covlens_fuzz::try_damaged;
use covlens_runner::{Mirror, ProbedFile, trace_log};

const LOG: &str = "\
covlens\t1\tpython\nsession\nload\ta.py\ta.code\t4\nrealm\nload\ta.py\ta.code\t4\t20\nrealm-end
test\tt\t5\tan\\tid\nhome\tt\t/a.py\nenter\tt\nhits\tt u\t8 11\ncounts\t8:3\nread\tt\t/b
result\tt\tfailed\t12\twhy\nframe\tt\t/a.py\t3\nunobserved\ta.py\t1\twhy\nworker\nsession-end\t
";
const HITS: [u8; 24] = [
    0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0,
];

fn files(language: &str) -> [ProbedFile; 1] {
    [ProbedFile {
        path: "a.py".to_owned().try_into().unwrap(),
        language: language.to_owned(),
        slots: 0..4,
        size: 0,
        checksum: 0,
        code: "a.code".to_owned(),
    }]
}

fn is_whole(folder: &Path, files: &[ProbedFile]) -> bool {
    let mirror = Mirror {
        folder,
        root: folder,
        cache_folder: folder,
        run_folder: folder,
        files,
        live: None,
    };
    let observed = mirror.gather().unwrap();
    let of_groups = observed.groups.iter().flat_map(|it| &it.hits);
    let of_tests = observed.tests.iter().flat_map(|it| &it.hits);
    assert!(
        of_groups
            .chain(of_tests)
            .chain(observed.counts.keys().copied())
            .all(|it| it < 4)
    );
    assert!(
        observed
            .tests
            .iter()
            .all(|it| (it.group as usize) < observed.groups.len())
    );
    observed.gaps.is_empty()
}

#[test]
fn a_damaged_log_and_its_shared_memory() {
    let folder = tempfile::tempdir().unwrap();
    let is_whole_with = |log: &[u8], hits: &[u8]| {
        fs::write(folder.path().join("1.log"), log).unwrap();
        fs::write(folder.path().join("1.hits"), hits).unwrap();
        is_whole(folder.path(), &files("python"))
    };
    try_damaged(LOG.as_bytes(), 3000, |log| is_whole_with(log, &HITS));
    try_damaged(&HITS, 1000, |hits| is_whole_with(LOG.as_bytes(), hits));
}

#[test]
fn a_damaged_trace_log() {
    let files = files("actionscript");
    let mark = format!("__covlens__ {} run", trace_log::name_of_mirror(&files));
    let passed = "x007000610073007300650064";
    let sound = format!(
        "{mark} 0 hold ;\nother output\n{mark} 1 begin x0061 ;\n{mark} 2 hits 0,3 ;\n{mark} 3 end {passed} 5 x ;\n"
    );
    try_damaged(sound.as_bytes(), 2000, |log| {
        let folder = tempfile::tempdir().unwrap();
        trace_log::split(log, &files, folder.path()).is_ok() && is_whole(folder.path(), &files)
    });
}

#[test]
fn a_trace_log_with_each_line_twice_is_whole() {
    let files = files("actionscript");
    let mark = format!("__covlens__ {} run", trace_log::name_of_mirror(&files));
    let log = format!("{mark} 0 hold ;\n").repeat(2) + &format!("{mark} 1 hits 0 ;\n").repeat(2);
    let folder = tempfile::tempdir().unwrap();
    trace_log::split(log.as_bytes(), &files, folder.path()).unwrap();
    assert!(is_whole(folder.path(), &files));
}
