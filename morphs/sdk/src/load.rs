//! Fills a registry from manifests: first what each feature defines, then what it refers to, so the
//! order of packages and features does not matter.

use std::borrow::Cow;

use glob::{MatchOptions, Pattern};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use crate::manifest::{FeatureManifest, Implementation, Package, PackageManifest};
use crate::{ABI_VERSION, Export, ManifestError, Operation, Problem, Registry, Source, SourceId};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

impl Registry {
    /// The packages that are embedded in the compiler.
    pub fn built_in() -> Result<Self, ManifestError> {
        let file = |&(path, text): &(&str, &'static str)| Source {
            path: path.to_owned(),
            text: Cow::Borrowed(text),
        };
        Self::load(&BUILT_IN.iter().map(file).collect::<Vec<_>>())
    }

    /// Loads every `*/morph.toml` among the files of a folder of packages.
    pub fn load(files: &[Source]) -> Result<Self, ManifestError> {
        let mut packages = Vec::new();
        for file in matching(files, &Pattern::new("*/morph.toml").expect("a valid glob")) {
            packages.push((file.path.as_str(), parse::<PackageManifest>(file)?));
        }

        let mut loader = Loader { files, registry: Self::default(), owners: IndexMap::new() };
        let mut features = Vec::new();
        for (path, manifest) in &packages {
            let owner = Owner { package: &manifest.package, manifest: path };
            let exists = |name: &str| packages.iter().any(|(_, other)| other.package.name == name);
            let included = loader.admit(owner, manifest, exists);
            for file in included.map_err(|problem| problem.in_manifest(path))? {
                features.push((Owner { manifest: &file.path, ..owner }, parse(file)?));
            }
        }
        for (owner, feature) in &features {
            loader
                .define(*owner, feature)
                .map_err(|problem| problem.in_manifest(owner.manifest))?;
        }
        for (owner, feature) in &features {
            loader.bind(*owner, feature).map_err(|problem| problem.in_manifest(owner.manifest))?;
        }

        let mut registry = loader.registry;
        registry.missing.retain(|name| !registry.globals.contains_key(name));
        registry.missing.retain(|name| !registry.modules.contains_key(name));
        Ok(registry)
    }
}

#[derive(Clone, Copy)]
struct Owner<'a> {
    package: &'a Package,
    manifest: &'a str,
}

const SOURCE: &str = "source";
const SYMBOL: &str = "runtime symbol";

struct Loader<'a> {
    files: &'a [Source],
    registry: Registry,
    /// Keyed by the kind of thing, and its name.
    owners: IndexMap<(&'static str, String), Owner<'a>>,
}

impl<'a> Loader<'a> {
    /// Checks a package's header, and gives the manifests of its features.
    fn admit(
        &mut self,
        owner: Owner<'a>,
        manifest: &PackageManifest,
        package_exists: impl Fn(&str) -> bool,
    ) -> Result<Vec<&'a Source>, Problem> {
        let Package { name, abi, dependencies } = &manifest.package;
        if *abi != ABI_VERSION {
            return Err(Problem::OtherAbi(*abi));
        }
        if let Some(absent) = dependencies.iter().find(|name| !package_exists(name)) {
            return Err(Problem::UnknownDependency(absent.clone()));
        }
        self.claim(owner, "package", name)?;
        self.expand(owner, &manifest.include.features)
    }

    fn define(&mut self, owner: Owner<'a>, manifest: &FeatureManifest) -> Result<(), Problem> {
        self.claim(owner, "feature", &format!("{}/{}", owner.package.name, manifest.feature.name))?;
        for source in self.expand(owner, &manifest.feature.sources)? {
            self.claim(owner, SOURCE, &source.path)?;
            self.registry.sources.push(source.clone());
        }
        for (name, signature) in manifest.runtime.family.values().flatten() {
            self.claim(owner, SYMBOL, name)?;
            self.registry.symbols.insert(name.clone(), signature.to_symbol(name));
        }
        self.registry.missing.extend(manifest.missing.names.iter().cloned());
        Ok(())
    }

    fn bind(&mut self, owner: Owner<'a>, manifest: &FeatureManifest) -> Result<(), Problem> {
        for (name, reference) in &manifest.globals {
            self.claim(owner, "global", name)?;
            let export = self.export(owner, reference)?;
            self.registry.globals.insert(name.clone(), export);
        }
        for (specifier, file) in &manifest.modules {
            self.claim(owner, "module", specifier)?;
            let source = self.source(owner, file)?;
            self.registry.modules.insert(specifier.clone(), source);
        }
        for (name, implementation) in &manifest.operation {
            self.claim(owner, "operation", name)?;
            let operation = match implementation {
                Implementation::Value(reference) => {
                    Operation::Value(self.export(owner, reference)?)
                }
                Implementation::Routine(symbol) => {
                    self.check_access(owner, SYMBOL, symbol)?;
                    let found = self.registry.find_symbol(symbol);
                    Operation::Routine(
                        found.ok_or_else(|| Problem::UnknownRoutine(symbol.clone()))?,
                    )
                }
            };
            self.registry.operations.insert(name.clone(), operation);
        }
        Ok(())
    }

    fn export(&self, user: Owner<'a>, reference: &str) -> Result<Export, Problem> {
        let (file, members) = reference
            .split_once('#')
            .filter(|(_, members)| !members.split('.').any(str::is_empty))
            .ok_or_else(|| Problem::MalformedExport(reference.to_owned()))?;
        let path = members.split('.').map(str::to_owned).collect();
        Ok(Export { source: self.source(user, file)?, path })
    }

    fn source(&self, user: Owner<'a>, file: &str) -> Result<SourceId, Problem> {
        let file = beside(user.manifest, file);
        self.check_access(user, SOURCE, &file)?;
        let index = self.registry.sources.iter().position(|source| source.path == file);
        Ok(SourceId(index.ok_or(Problem::UnknownSource(file))? as u32))
    }

    fn claim(&mut self, owner: Owner<'a>, kind: &'static str, name: &str) -> Result<(), Problem> {
        match self.owners.insert((kind, name.to_owned()), owner) {
            None => Ok(()),
            Some(first) => Err(Problem::TwoOwners {
                kind,
                name: name.to_owned(),
                first_owner: first.manifest.to_owned(),
            }),
        }
    }

    fn check_access(&self, user: Owner<'a>, kind: &'static str, name: &str) -> Result<(), Problem> {
        let Some(owner) = self.owners.get(&(kind, name.to_owned())) else {
            return Ok(());
        };
        let needed = &owner.package.name;
        if *needed == user.package.name || user.package.dependencies.contains(needed) {
            return Ok(());
        }
        Err(Problem::UndeclaredDependency(needed.clone()))
    }

    /// The files that a manifest's globs match, each once.
    fn expand(&self, owner: Owner<'a>, globs: &[String]) -> Result<Vec<&'a Source>, Problem> {
        let mut found = IndexMap::new();
        for glob in globs {
            let pattern = Pattern::new(&beside(&Pattern::escape(owner.manifest), glob))
                .map_err(|error| Problem::Malformed(format!("`{glob}`: {error}")))?;
            let files = matching(self.files, &pattern);
            if files.is_empty() {
                return Err(Problem::NothingMatches(glob.clone()));
            }
            found.extend(files.into_iter().map(|file| (&file.path, file)));
        }
        Ok(found.into_values().collect())
    }
}

fn matching<'a>(files: &'a [Source], pattern: &Pattern) -> Vec<&'a Source> {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    files.iter().filter(|file| pattern.matches_with(&file.path, options)).collect()
}

fn parse<T: DeserializeOwned>(file: &Source) -> Result<T, ManifestError> {
    toml::from_str(&file.text)
        .map_err(|error| Problem::Malformed(error.to_string()).in_manifest(&file.path))
}

/// Resolves a path against the folder of a manifest.
fn beside(manifest: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = manifest.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
