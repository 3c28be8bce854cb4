//! Sets up Perl in a workflow. The runner's image has Perl itself.

use super::detect;
use crate::workflow::{Checkout, Step};

const CPANM: &str = "cpanm --sudo --notest --quiet";

pub fn steps(checkout: &Checkout) -> Vec<Step> {
    let tree = &checkout.tree;
    let mut steps = Vec::new();
    for folder in detect::distributions(tree).into_keys() {
        let path = tree.root.join(folder);
        let has = |name: &str| path.join(name).is_file();
        let mut commands = Vec::new();
        if ["cpanfile", "Makefile.PL", "Build.PL"].into_iter().any(has) {
            commands.push(format!("{CPANM} --installdeps ."));
        } else if has("dist.ini") {
            commands.push(format!("{CPANM} Dist::Zilla"));
            commands.push(format!("dzil authordeps --missing | xargs -r {CPANM}"));
            commands.push(format!("dzil listdeps --missing | xargs -r {CPANM}"));
        } else {
            continue;
        }
        if detect::needs_build(tree, folder) || !path.join("lib").is_dir() {
            let script = ["Build.PL", "Makefile.PL"].into_iter().find(|it| has(it));
            commands.extend(script.map(|it| format!("perl {it}")));
        }
        steps.push(Step::Run {
            name: "Install the Perl dependencies",
            folder: checkout.name_of(&path),
            commands,
        });
    }
    if !steps.is_empty() {
        let installing = Step::Run {
            name: "Install cpanm",
            folder: ".".to_owned(),
            commands: vec![
                "sudo apt-get update".to_owned(),
                "sudo apt-get install --yes cpanminus".to_owned(),
            ],
        };
        steps.insert(0, installing);
    }
    steps
}
