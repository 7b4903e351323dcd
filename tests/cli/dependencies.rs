//! Code under `node_modules` that meets something that Morph lacks.

use std::fs;

use crate::Project;

#[test]
fn what_is_missing_throws_only_when_it_is_used() {
    let project = Project::new();
    fs::create_dir_all(project.path("node_modules/probing")).unwrap();
    project.write("node_modules/probing/index.js", include_str!("dependency/index.js"));
    project.write("main.mjs", include_str!("dependency/main.mjs"));

    let warnings = project.morph("check main.mjs", 0).stderr;
    assert!(warnings.contains("index.js:2:") && !warnings.contains("index.js:1:"), "{warnings}");
    let printed = project.morph("run main.mjs", 1);
    assert_eq!(printed.stdout, "absent and caught\n`node:vm`\n`URLPattern`\n");
    assert!(printed.stderr.contains("`require.extensions` is not available"));
}
