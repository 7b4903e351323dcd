//! The one error of this backend.

use std::fmt::{self, Display, Formatter};

use inkwell::builder::BuilderError;
use inkwell::support::LLVMString;
use inkwell::values::InstructionValueError;

/// The module broke MIR's rules, or LLVM failed. Neither is the fault of the program's author.
#[derive(Clone, Debug)]
pub struct Error(String);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<BuilderError> for Error {
    fn from(error: BuilderError) -> Self {
        Self::new(error)
    }
}

impl From<InstructionValueError> for Error {
    fn from(error: InstructionValueError) -> Self {
        Self::new(error)
    }
}

impl From<LLVMString> for Error {
    fn from(message: LLVMString) -> Self {
        Self::new(message.to_string_lossy())
    }
}
