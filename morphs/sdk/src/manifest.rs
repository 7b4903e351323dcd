//! `morph.toml` and `feature.toml` as they are written. Paths in them are relative to their folder.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Effects, Parameter, Returns, RuntimeSymbol};

/// The version of the manifests, intrinsics and runtime interface that packages are written against.
pub const ABI_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackageManifest {
    pub package: Package,
    pub include: Include,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Package {
    pub name: String,
    pub abi: u32,
    /// The packages whose sources and routines this one's manifests may name.
    #[serde(default)]
    pub dependencies: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Include {
    /// Globs.
    pub features: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeatureManifest {
    pub feature: Feature,
    /// Each is `file.ts#Export.member`.
    #[serde(default)]
    pub globals: IndexMap<String, String>,
    /// Each is a source whose exports are the module's.
    #[serde(default)]
    pub modules: IndexMap<String, String>,
    #[serde(default)]
    pub operation: IndexMap<String, Implementation>,
    #[serde(default)]
    pub runtime: Runtime,
    #[serde(default)]
    pub missing: Missing,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    pub name: String,
    /// Globs.
    #[serde(default)]
    pub sources: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Implementation {
    Routine(String),
    Value(String),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Runtime {
    /// Families only group the symbols for the reader.
    pub family: IndexMap<String, IndexMap<String, Signature>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Missing {
    pub names: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    parameters: Vec<Parameter>,
    returns: Returns,
    #[serde(default)]
    effects: Vec<Effect>,
    #[serde(default)]
    methods: Vec<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Effect {
    Pure,
    Reads,
    Throws,
    Elements,
    Reenters,
    Coerces,
}

impl Signature {
    pub fn to_symbol(&self, name: &str) -> RuntimeSymbol {
        let has = |effect| self.effects.contains(&effect);
        RuntimeSymbol {
            name: name.to_owned(),
            parameters: self.parameters.clone(),
            returns: self.returns,
            effects: Effects {
                pure: has(Effect::Pure),
                reads: has(Effect::Reads),
                throws: has(Effect::Throws),
                elements: has(Effect::Elements),
                reenters: has(Effect::Reenters),
                coerces: has(Effect::Coerces),
            },
            methods: self.methods.clone(),
        }
    }
}
