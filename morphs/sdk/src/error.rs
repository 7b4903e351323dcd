//! What can be wrong with a set of packages.

use std::fmt::{self, Display, Formatter};

use crate::ABI_VERSION;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ManifestError {
    /// From the folder of packages.
    pub manifest: String,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Not TOML, or not the keys and words of a manifest.
    Malformed(String),
    OtherAbi(u32),
    UnknownDependency(String),
    /// It names something of a package that its own package does not depend on.
    UndeclaredDependency(String),
    TwoOwners {
        kind: &'static str,
        name: String,
        first_owner: String,
    },
    NothingMatches(String),
    MalformedExport(String),
    UnknownSource(String),
    UnknownRoutine(String),
}

impl Problem {
    pub(crate) fn in_manifest(self, manifest: &str) -> ManifestError {
        ManifestError { manifest: manifest.to_owned(), problem: self }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(reason) => write!(out, "{}", reason.trim_end()),
            Self::OtherAbi(abi) => {
                write!(out, "it is written for ABI {abi}, and this Morph has ABI {ABI_VERSION}")
            }
            Self::UnknownDependency(name) => write!(out, "there is no package `{name}`"),
            Self::UndeclaredDependency(name) => {
                write!(out, "it uses the package `{name}`; add that to `dependencies`")
            }
            Self::TwoOwners { kind, name, first_owner } => {
                write!(out, "the {kind} `{name}` already belongs to {first_owner}")
            }
            Self::NothingMatches(pattern) => write!(out, "no file matches `{pattern}`"),
            Self::MalformedExport(text) => {
                write!(out, "`{text}` should have the form `file.ts#Export.member`")
            }
            Self::UnknownSource(path) => write!(out, "`{path}` is in no feature's `sources`"),
            Self::UnknownRoutine(name) => write!(out, "no runtime family declares `{name}`"),
        }
    }
}

impl Display for ManifestError {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.manifest, self.problem)
    }
}

impl std::error::Error for ManifestError {}
