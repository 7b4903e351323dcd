//! A checkout's tests, their front matter, and the programs that are made from them.

use std::path::{Path, PathBuf};
use std::{fs, io};

const ABSENT_FEATURES: [&str; 4] = ["Atomics", "Temporal", "cross-realm", "ShadowRealm"];
/// These hooks need another thread, another realm, or a compiler at run time.
const ABSENT_HOOKS: [&str; 3] = ["$262.agent", "$262.createRealm", "$262.evalScript"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Sloppy,
    Strict,
    Module,
}

/// How a program shows that the test has passed.
#[derive(Clone, Debug)]
pub enum Expectation {
    /// It prints this line.
    Line(&'static str),
    /// It is refused, or throws an error of this type before any of it has run.
    EarlyError(String),
    Error(String),
    /// It exits with status zero.
    Success,
}

pub struct Test {
    path: PathBuf,
    text: String,
}

/// A test with its harness, in one mode.
pub struct Program {
    /// The test's own file, beside which lie the modules that it imports.
    pub origin: PathBuf,
    pub text: String,
    pub is_module: bool,
    pub expectation: Expectation,
}

impl Test {
    fn front_matter(&self) -> impl Iterator<Item = &str> {
        let after = self.text.split_once("/*---").map_or("", |(_, after)| after);
        after.split_once("---*/").map_or("", |(matter, _)| matter).split(['\n', '\r'])
    }

    /// What follows a top-level key on its line, then the indented lines below it.
    fn entry(&self, key: &str) -> Vec<&str> {
        let mut lines = self.front_matter();
        let first = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        let below = lines.take_while(|line| line.is_empty() || line.starts_with(' '));
        first.into_iter().chain(below).map(str::trim).collect()
    }

    fn list(&self, key: &str) -> Vec<&str> {
        let items = self.entry(key).into_iter().flat_map(|line| line.split(['[', ',', ']']));
        let items = items.map(|item| item.trim_start_matches(['-', ' ']).trim_end());
        items.filter(|item| !item.is_empty()).collect()
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.list("flags").contains(&flag)
    }

    pub fn is_out_of_scope(&self) -> bool {
        let is_absent = |feature: &&str| ABSENT_FEATURES.iter().any(|it| feature.starts_with(it));
        self.list("features").iter().any(is_absent)
            || ABSENT_HOOKS.iter().any(|hook| self.text.contains(hook))
    }

    pub fn modes(&self) -> Vec<Mode> {
        if self.has_flag("module") {
            vec![Mode::Module]
        } else if self.has_flag("onlyStrict") {
            vec![Mode::Strict]
        } else if self.has_flag("noStrict") || self.has_flag("raw") {
            vec![Mode::Sloppy]
        } else {
            vec![Mode::Sloppy, Mode::Strict]
        }
    }

    fn expectation(&self) -> Expectation {
        let negative = self.entry("negative");
        let field = |name| negative.iter().find_map(|line| Some(line.strip_prefix(name)?.trim()));
        match (field("phase:"), field("type:")) {
            (Some("runtime"), Some(name)) => Expectation::Error(name.to_owned()),
            (_, Some(name)) => Expectation::EarlyError(name.to_owned()),
            _ if self.has_flag("raw") => Expectation::Success,
            _ if self.has_flag("async") => Expectation::Line("Test262:AsyncTestComplete"),
            // A promise that is left rejected does not fail a test, so the status cannot tell.
            _ => Expectation::Line("Test262:ReachedEnd"),
        }
    }
}

pub struct Suite {
    root: PathBuf,
}

impl Suite {
    pub fn open(root: &Path) -> io::Result<Self> {
        Ok(Self { root: root.canonicalize()? })
    }

    /// Sorted paths below `test/`.
    pub fn list(&self) -> io::Result<Vec<String>> {
        let top = self.root.join("test");
        let (mut folders, mut paths) = (vec![top.clone()], Vec::new());
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let path = entry.path();
                if entry.file_type()?.is_dir() {
                    folders.push(path);
                    continue;
                }
                let name = path.strip_prefix(&top).unwrap().to_string_lossy();
                if name.ends_with(".js") && !name.contains("_FIXTURE") {
                    paths.push(name.into_owned());
                }
            }
        }
        paths.sort();
        Ok(paths)
    }

    pub fn load(&self, name: &str) -> io::Result<Test> {
        let path = self.root.join("test").join(name);
        Ok(Test { text: fs::read_to_string(&path)?, path })
    }

    pub fn compose(&self, test: &Test, mode: Mode) -> io::Result<Program> {
        let mut parts = Vec::new();
        if !test.has_flag("raw") {
            let done = test.has_flag("async").then_some("doneprintHandle.js");
            let names = ["assert.js", "sta.js"].into_iter().chain(done);
            for name in names.chain(test.list("includes")) {
                parts.push(fs::read_to_string(self.root.join("harness").join(name))?);
            }
            if done.is_some() && mode == Mode::Module {
                parts.push(include_str!("host/module_done.js").to_owned());
            }
            parts.insert(0, include_str!("host/hooks.js").to_owned());
        }
        if mode == Mode::Strict {
            parts.insert(0, "\"use strict\";".to_owned());
        }
        parts.push(test.text.clone());
        let expectation = test.expectation();
        if matches!(expectation, Expectation::Line(_)) {
            parts.push(include_str!("host/end.js").to_owned());
        }
        let (origin, is_module) = (test.path.clone(), mode == Mode::Module);
        Ok(Program { origin, text: parts.join("\n"), is_module, expectation })
    }
}
