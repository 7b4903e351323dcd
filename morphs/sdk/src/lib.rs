//! Package manifests, and the registry through which everything with a name reaches the compiler.

mod registry;

pub use registry::{
    Effects, Export, Operation, Parameter, Registry, Returns, RuntimeSymbol, Source, SourceId,
    SymbolId,
};
