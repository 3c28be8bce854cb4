//! The files that say what is installed, or how tests are built and run.

use covlens_model::ProjectPath;

const NAMES: [&str; 19] = [
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "bun.lock",
    "bun.lockb",
    ".pnp.cjs",
    ".pnpmfile.cjs",
    ".node-version",
    ".tool-versions",
    "node.config.json",
    "mocha.opts",
    "browserslist",
    "lerna.json",
    "nx.json",
    "project.json",
    "turbo.json",
];

/// Names that may go on after a dot, as in `.mocharc.yml` and `tsconfig.test.json`.
const STEMS: [&str; 10] = [
    ".npmrc",
    ".yarnrc",
    ".nvmrc",
    ".env",
    ".babelrc",
    ".babelignore",
    ".swcrc",
    ".mocharc",
    ".browserslistrc",
    ".postcssrc",
];

/// These read a file such as `jest.config.js` or `vitest.workspace.ts`.
const TOOLS: [&str; 6] = ["jest", "vitest", "vite", "babel", "postcss", "svelte"];
const TOOL_INFIXES: [&str; 4] = ["config", "workspace", "projects", "preset"];

pub fn is_setting(path: &ProjectPath) -> bool {
    let name = path.file_name();
    let has_stem = |stem: &&str| {
        let rest = name.strip_prefix(stem);
        rest.is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    let mut parts = name.split(['.', '-']);
    let first = parts.next().unwrap_or_default();
    let is_for_typescript = matches!(first, "tsconfig" | "jsconfig") && name.ends_with(".json");
    let is_for_tool = TOOLS.contains(&first) && parts.any(|it| TOOL_INFIXES.contains(&it));
    let patches_a_package = path.folder().ends_with("patches") && path.extension() == "patch";
    NAMES.contains(&name)
        || STEMS.iter().any(has_stem)
        || is_for_typescript
        || is_for_tool
        || patches_a_package
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_known_by_their_names() {
        let is = |path: &str| is_setting(&path.to_owned().try_into().unwrap());
        for path in [
            "a/package.json",
            ".mocharc.yml",
            "tsconfig.test.json",
            "jest-e2e.config.ts",
        ] {
            assert!(is(path), "{path}");
        }
        for path in [
            "src/app.config.ts",
            "src/jest.js",
            ".environment",
            "src/tsconfig.ts",
        ] {
            assert!(!is(path), "{path}");
        }
    }
}
