//! The README's example gives what the README shows.

use std::fs;

use crate::support::{Project, repository};

#[test]
fn the_readme_shows_what_the_example_prints() {
    let project = Project::with(&[]);
    let example = repository().join("examples/cart");
    project
        .plain(&format!("cp -R '{}/.' .", example.display()))
        .exits(0);
    project.covlens("run").exits(0);
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    assert!(readme.contains(&project.covlens("report").exits(0).stdout));
    assert_eq!(
        project.tests_at("cart/pricing.py:13"),
        ["test_takes_off_a_coupon"]
    );
}
