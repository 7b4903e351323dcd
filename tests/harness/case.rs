//! Finds the cases, and reads their headers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone)]
pub struct Case {
    pub name: String,
    /// `NAME.ts` or `NAME/main.ts`.
    pub entry: PathBuf,
    /// The folder that holds `NAME`, where it runs.
    folder: PathBuf,
    stdin: PathBuf,
    pub expected: PathBuf,
    arguments: Vec<String>,
    pub exit: i32,
    pub max_rss_mb: Option<u64>,
    pub tolerance: Option<f64>,
    pub needs_tsx: bool,
    /// Whether much is compiled with it, as Node's modules are.
    pub is_large: bool,
    /// The argument that makes a benchmark small enough for a test.
    small: Option<String>,
}

impl Case {
    /// Every case under `folder`, with `prefix` before its name.
    pub fn find(folder: &Path, prefix: &str) -> Vec<Self> {
        let entries = fs::read_dir(folder).unwrap();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let mut cases = Vec::new();
        for path in paths {
            let file_name = path.file_name().unwrap().to_str().unwrap();
            if path.join("main.ts").is_file() {
                cases.push(Self::read(folder, prefix, file_name, &path.join("main.ts")));
            } else if path.is_dir() && file_name != "node_modules" {
                cases.extend(Self::find(&path, &format!("{prefix}{file_name}/")));
            } else if let Some(stem) = file_name.strip_suffix(".ts") {
                cases.push(Self::read(folder, prefix, stem, &path));
            }
        }
        cases
    }

    fn read(folder: &Path, prefix: &str, stem: &str, entry: &Path) -> Self {
        let bytes = fs::read(entry).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let header = |key: &str| {
            let mut comments = text.lines().map_while(|line| line.strip_prefix("//"));
            comments.find_map(|line| Some(line.trim().strip_prefix(key)?.trim().to_owned()))
        };
        let arguments = header("args:").unwrap_or_default();
        Self {
            name: format!("{prefix}{stem}"),
            entry: entry.to_owned(),
            folder: folder.to_owned(),
            stdin: folder.join(format!("{stem}.stdin")),
            expected: folder.join(format!("{stem}.out")),
            arguments: arguments.split_whitespace().map(str::to_owned).collect(),
            exit: header("exit:").map_or(0, |status| status.parse().expect(stem)),
            max_rss_mb: header("max-rss-mb:").map(|bound| bound.parse().expect(stem)),
            tolerance: header("tolerance:").map(|tolerance| tolerance.parse().expect(stem)),
            needs_tsx: header("oracle:").as_deref() == Some("tsx"),
            is_large: text.contains("node:") || bytes.len() > 8000,
            small: header("small:"),
        }
    }

    /// A benchmark at its size for tests.
    pub fn shrunk(&self) -> Self {
        let size = self.small.clone();
        Self {
            expected: self.expected.with_extension("small.out"),
            arguments: vec![size.unwrap_or_else(|| panic!("{} has no `// small:`", self.name))],
            ..self.clone()
        }
    }

    /// Adds the case's arguments and surroundings to a command, and opens its input.
    pub fn prepare(&self, command: &mut Command) -> Stdio {
        command.args(&self.arguments).current_dir(&self.folder);
        command.envs([("TZ", "UTC"), ("LANG", "C.UTF-8"), ("NO_COLOR", "1")]);
        if self.stdin.exists() { File::open(&self.stdin).unwrap().into() } else { Stdio::null() }
    }
}
