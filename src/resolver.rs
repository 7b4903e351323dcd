//! Finds the file that a specifier names, as Node does, and as TypeScript's tools allow besides.

use std::path::{self, Path};

use morph_frontend::{Resolved, Style};
use oxc_resolver::{ModuleType, ResolveError, ResolveOptions, TsconfigDiscovery};

const EXTENSIONS: [&str; 9] =
    [".js", ".ts", ".json", ".mjs", ".mts", ".cjs", ".cts", ".jsx", ".tsx"];

/// The sources that the name of a compiled file may stand for. A file of that very name goes first.
const SOURCES: [(&str, &[&str]); 4] = [
    (".js", &[".js", ".ts", ".tsx"]),
    (".jsx", &[".jsx", ".tsx"]),
    (".mjs", &[".mjs", ".mts"]),
    (".cjs", &[".cjs", ".cts"]),
];

#[derive(Debug)]
pub struct Resolver {
    import: oxc_resolver::Resolver,
    require: oxc_resolver::Resolver,
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

fn options(condition: &str) -> ResolveOptions {
    ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: owned(&["node", "module-sync", condition]),
        extensions: owned(&EXTENSIONS),
        extension_alias: SOURCES.map(|(name, sources)| (name.to_owned(), owned(sources))).into(),
        builtin_modules: true,
        module_type: true,
        ..ResolveOptions::default()
    }
}

impl Default for Resolver {
    fn default() -> Self {
        let import = oxc_resolver::Resolver::new(options("import"));
        Self { require: import.clone_with_options(options("require")), import }
    }
}

impl Resolver {
    pub fn resolve(&self, importer: &Path, specifier: &str, style: Style) -> Resolved {
        let resolver = if style == Style::Require { &self.require } else { &self.import };
        // A REPL's input has no path of its own, and lies in the current folder.
        let importer = &path::absolute(importer).unwrap_or_else(|_| importer.to_owned());
        // Node reads no tsconfig.json, so a broken one must not hide what Node would find.
        let found = resolver.resolve(importer.parent().unwrap_or(importer), specifier);
        let found = found.or_else(|error| match error {
            ResolveError::Builtin { .. } => Err(error),
            _ => resolver.resolve_file(importer, specifier),
        });
        match found {
            Ok(found) => Resolved::File(found.into_path_buf()),
            Err(ResolveError::Builtin { resolved, .. }) => Resolved::BuiltIn(resolved),
            Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) => Resolved::Absent,
            Err(error) => Resolved::Failed(error.to_string()),
        }
    }

    pub fn has_legacy_decorators(&self, file: &Path) -> bool {
        let found = self.import.find_tsconfig(file).ok().flatten();
        found.is_some_and(|found| found.compiler_options.experimental_decorators == Some(true))
    }

    pub fn is_declared_module(&self, file: &Path) -> bool {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return false };
        let found = self.import.resolve(folder, &format!("./{}", name.display()));
        found.is_ok_and(|found| found.module_type() == Some(ModuleType::Module))
    }
}
