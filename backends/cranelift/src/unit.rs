//! The module's symbols and static data. A symbol is declared when something first refers to it, so
//! what `main` does not reach is never compiled.

use std::fmt::Display;

use cranelift_codegen::ir::{self, AbiParam, Signature, types};
use cranelift_module::{self as output, DataDescription, FuncId, Linkage};
use morph_mir::{DataId, DataItem, ExternId, FunctionId, Module, Symbol, Type};

use crate::error::{Error, Result};

const LONGEST_NAME: usize = 60;
const DATA_ALIGNMENT: u64 = 8;

pub struct Unit<'a> {
    pub mir: &'a Module,
    pub output: &'a mut dyn output::Module,
    /// The next three are indexed by MIR's ids.
    functions: Vec<Option<FuncId>>,
    externs: Vec<Option<FuncId>>,
    data: Vec<Option<output::DataId>>,
    /// The next two are declared, and wait for their definitions.
    undefined_functions: Vec<FunctionId>,
    undefined_data: Vec<(output::DataId, &'a [DataItem])>,
}

/// A name that is unique by its id, and whose dot keeps it apart from every C symbol.
fn unique_name(id: impl Display, source_name: &str) -> String {
    let tame = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    format!("{id}.{}", source_name.chars().take(LONGEST_NAME).map(tame).collect::<String>())
}

impl<'a> Unit<'a> {
    pub fn new(mir: &'a Module, output: &'a mut dyn output::Module) -> Self {
        Self {
            mir,
            output,
            functions: vec![None; mir.functions.len()],
            externs: vec![None; mir.externs.len()],
            data: vec![None; mir.data.len()],
            undefined_functions: Vec::new(),
            undefined_data: Vec::new(),
        }
    }

    pub fn pointer_type(&self) -> ir::Type {
        self.output.isa().pointer_type()
    }

    /// A `Bool` is a byte that holds zero or one.
    pub fn value_type(&self, ty: Type) -> Result<ir::Type> {
        Ok(match ty {
            Type::Void => return Err(Error::new("a value is void")),
            Type::Bool => types::I8,
            Type::I32 => types::I32,
            Type::I64 | Type::Value(_) => types::I64,
            Type::F64 => types::F64,
            Type::Pointer => self.pointer_type(),
        })
    }

    /// Every function has the C calling convention.
    pub fn signature(
        &self,
        parameters: impl IntoIterator<Item = Type>,
        returns: Type,
    ) -> Result<Signature> {
        let passed = |ty: Type| -> Result<AbiParam> {
            let plain = AbiParam::new(self.value_type(ty)?);
            Ok(if ty == Type::Bool { plain.uext() } else { plain })
        };
        let mut signature = self.output.make_signature();
        signature.params = parameters.into_iter().map(passed).collect::<Result<_>>()?;
        if returns != Type::Void {
            signature.returns.push(passed(returns)?);
        }
        Ok(signature)
    }

    pub fn function(&mut self, id: FunctionId) -> Result<FuncId> {
        if let Some(declared) = self.functions[id.index()] {
            return Ok(declared);
        }
        let function = &self.mir.functions[id];
        let (name, linkage) = if id == self.mir.main {
            ("main".to_owned(), Linkage::Export)
        } else {
            (unique_name(id, &function.name), Linkage::Local)
        };
        let signature = self.signature(function.parameter_types(), function.returns)?;
        let declared = self.output.declare_function(&name, linkage, &signature)?;
        self.undefined_functions.push(id);
        Ok(*self.functions[id.index()].insert(declared))
    }

    pub fn routine(&mut self, id: ExternId) -> Result<FuncId> {
        if let Some(declared) = self.externs[id.index()] {
            return Ok(declared);
        }
        let routine = &self.mir.externs[id];
        let signature = self.signature(routine.parameters.iter().copied(), routine.returns)?;
        let declared = self.output.declare_function(&routine.name, Linkage::Import, &signature)?;
        Ok(*self.externs[id.index()].insert(declared))
    }

    pub fn data(&mut self, id: DataId) -> Result<output::DataId> {
        if let Some(declared) = self.data[id.index()] {
            return Ok(declared);
        }
        let data = &self.mir.data[id];
        let (name, linkage) = match data.items {
            Some(_) => (unique_name(id, &data.name), Linkage::Local),
            None => (data.name.clone(), Linkage::Import),
        };
        let declared = self.output.declare_data(&name, linkage, data.writable, false)?;
        self.undefined_data.extend(data.items.as_deref().map(|items| (declared, items)));
        Ok(*self.data[id.index()].insert(declared))
    }

    /// Defines the data declared so far, and gives a function that is declared but has no body yet.
    pub fn next_function(&mut self) -> Result<Option<FunctionId>> {
        while let Some((declared, items)) = self.undefined_data.pop() {
            let description = self.describe(items)?;
            self.output.define_data(declared, &description)?;
        }
        Ok(self.undefined_functions.pop())
    }

    fn describe(&mut self, items: &[DataItem]) -> Result<DataDescription> {
        let mut description = DataDescription::new();
        description.set_align(DATA_ALIGNMENT);
        let mut bytes = Vec::new();
        for item in items {
            match *item {
                DataItem::Bytes(ref given) => bytes.extend(given),
                DataItem::Zeros(count) => bytes.resize(bytes.len() + count as usize, 0),
                DataItem::Address(symbol) => {
                    self.relocate(&mut description, bytes.len() as u32, symbol)?;
                    bytes.resize(bytes.len() + self.pointer_type().bytes() as usize, 0);
                }
            }
        }
        if items.iter().all(|item| matches!(item, DataItem::Zeros(_))) {
            description.define_zeroinit(bytes.len());
        } else {
            description.define(bytes.into());
        }
        Ok(description)
    }

    fn relocate(&mut self, data: &mut DataDescription, at: u32, symbol: Symbol) -> Result<()> {
        match symbol {
            Symbol::Function(id) => {
                let function = data.import_function(self.function(id)?.into());
                data.write_function_addr(at, function);
            }
            Symbol::Data(id, offset) => {
                let start = data.import_global_value(self.data(id)?.into());
                data.write_data_addr(at, start, offset.into());
            }
        }
        Ok(())
    }
}
