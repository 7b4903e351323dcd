//! Package manifests, and the registry through which everything with a name reaches the compiler.

mod coverage;
mod declarations;
mod error;
mod load;
mod manifest;
mod registry;

pub use coverage::coverage_page;
pub use declarations::runtime_declarations;
pub use error::{ManifestError, Problem};
pub use manifest::ABI_VERSION;
pub use registry::{
    Effects, Export, Operation, Parameter, Registry, Returns, RuntimeSymbol, Source, SourceId,
    SymbolId,
};
