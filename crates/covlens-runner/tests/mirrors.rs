//! A mirror's plain copy keeps the project's links, and nothing is written through them.
#![cfg(unix)]

use std::fs;

use covlens_runner::{Mirror, ProbedFile};
use covlens_system::symlink;

#[test]
fn a_linked_source_and_a_linked_folder_of_settings_stay_as_they_are() {
    let top = tempfile::tempdir().unwrap();
    let [root, mirror, cache] = ["root", "mirror", "cache"].map(|it| top.path().join(it));
    for folder in [&root.join(".cargo"), &mirror, &cache] {
        fs::create_dir_all(folder).unwrap();
    }
    let originals = ["a.js", ".cargo/config.toml", ".cargo/audit.toml"];
    for name in originals {
        fs::write(root.join(name), "").unwrap();
    }
    for name in ["a.js", ".cargo"] {
        symlink(root.join(name), mirror.join(name)).unwrap();
    }
    fs::write(cache.join("code"), "COVLENS_CONNECTION").unwrap();
    let file = |path: &str, language: &str, slots| ProbedFile {
        path: path.to_owned().try_into().unwrap(),
        language: language.to_owned(),
        slots,
        size: 0,
        checksum: 0,
        code: "code".to_owned(),
    };
    let copy = Mirror {
        folder: &mirror,
        root: &root,
        cache_folder: &cache,
        run_folder: &cache,
        files: &[file("a.js", "javascript", 0..1), file("a.rs", "rust", 1..1)],
        live: None,
    };
    copy.instrument().unwrap();
    let are_empty_in = |folder: &std::path::Path| {
        originals.map(|it| fs::read(folder.join(it)).unwrap().is_empty())
    };
    assert_eq!(are_empty_in(&root), [true, true, true]);
    assert_eq!(are_empty_in(&mirror), [false, false, true]);
}
