//! Perl's habits about which files are a project's own code.

use std::path::Path;

use covlens_model::ProjectPath;

/// `inc` holds the modules that a distribution needs to be built.
const SUPPORT_FOLDERS: [&str; 5] = ["t", "xt", "test", "tests", "inc"];

pub fn is_for_testing_or_building(path: &ProjectPath) -> bool {
    // Below `lib`, a folder's name is part of a module's.
    let mut folders = path.folder().split('/').take_while(|name| *name != "lib");
    path.extension() == "t"
        || path.as_str() == "test.pl"
        || folders.any(|name| SUPPORT_FOLDERS.contains(&name))
}

/// What MakeMaker and Module::Build write, and what Carton and local::lib install.
pub fn is_built_or_installed(folder: &Path) -> bool {
    folder.ends_with("blib")
        || (folder.ends_with("_build") && folder.join("build_params").is_file())
        || folder.join("lib/perl5").is_dir()
}
