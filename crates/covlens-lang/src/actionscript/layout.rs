//! Where Flex, AIR and Royale projects keep what is not their own source.

use std::path::Path;

use covlens_model::ProjectPath;

const BUILD_FOLDERS: [&str; 4] = ["bin-debug", "bin-release", "js-debug", "js-release"];
const TEST_ENDINGS: [&str; 4] = ["Test", "Tests", "TestCase", "TestSuite"];

pub fn is_built(folder: &Path) -> bool {
    BUILD_FOLDERS.iter().any(|name| folder.ends_with(name))
}

pub fn is_test_class(path: &ProjectPath) -> bool {
    let class = path.file_name().split('.').next().unwrap_or_default();
    // Those names are of code that asks whether two shapes touch.
    !class.ends_with("HitTest") && TEST_ENDINGS.iter().any(|it| class.ends_with(it))
}

/// A project may have a `Covlens.as` that does nothing, so that its tests build without a mirror.
pub fn is_for_testing(path: &ProjectPath) -> bool {
    let mut folders = path.folder().split('/');
    is_test_class(path)
        || path.file_name() == "Covlens.as"
        || folders.any(|it| matches!(it, "test" | "tests" | "flexUnitTests"))
}
