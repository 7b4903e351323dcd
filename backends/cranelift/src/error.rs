//! The one error of this backend.

use std::fmt::{self, Display, Formatter};

use cranelift_codegen::CodegenError;
use cranelift_codegen::settings::SetError;
use cranelift_module::ModuleError;

/// The module broke MIR's rules, or Cranelift failed. Neither is the fault of the program's author.
#[derive(Clone, Debug)]
pub struct Error(String);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }

    pub(crate) fn within(self, place: impl Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<CodegenError> for Error {
    fn from(error: CodegenError) -> Self {
        match error {
            CodegenError::Verifier(problems) => Self::new(problems),
            other => Self::new(other),
        }
    }
}

impl From<ModuleError> for Error {
    fn from(error: ModuleError) -> Self {
        Self::new(error)
    }
}

impl From<SetError> for Error {
    fn from(error: SetError) -> Self {
        Self::new(error)
    }
}
