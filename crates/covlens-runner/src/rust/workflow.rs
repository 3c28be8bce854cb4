//! Sets up Rust in a workflow. GitHub's machines have rustup, and Cargo fetches the dependencies.

use super::detect;
use crate::workflow::{Checkout, Step};

pub fn steps(checkout: &Checkout) -> Vec<Step> {
    let root = checkout.tree.root;
    let suites = detect::suites(&checkout.tree).into_iter();
    let folders = suites.map(|it| it.dir.map_or(root.to_owned(), |dir| dir.under(root)));
    let mut steps = Vec::new();
    for folder in folders {
        let pin = checkout.nearest_file(&folder, &["rust-toolchain.toml", "rust-toolchain"]);
        let (folder, command) = match pin.as_ref().and_then(|it| it.parent()) {
            Some(pinned) => (pinned, "rustup toolchain install"),
            None => (
                checkout.repository,
                "rustup toolchain install stable --profile minimal",
            ),
        };
        let step = Step::Run {
            name: "Install Rust",
            folder: checkout.name_of(folder),
            commands: vec![command.to_owned()],
        };
        if !steps.contains(&step) {
            steps.push(step);
        }
    }
    steps
}
