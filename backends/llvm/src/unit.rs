//! The LLVM module: its types, its declarations and its static data.

use std::fmt::Display;

use inkwell::AddressSpace;
use inkwell::GlobalVisibility;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::{self, Linkage};
use inkwell::targets::TargetMachine;
use inkwell::types::{BasicType, BasicTypeEnum, FunctionType, PointerType};
use inkwell::values::{BasicValueEnum, FunctionValue, GlobalValue, PointerValue};
use morph_mir::{Data, DataId, DataItem, Extern, FunctionId, Module, Symbol, Type};

use crate::error::{Error, Result};
use crate::memory::AliasTags;
use crate::{Effort, Format, attributes};

const LONGEST_NAME: usize = 60;
const DATA_ALIGNMENT: u32 = 8;

pub struct Unit<'a> {
    pub context: &'a Context,
    pub llvm: module::Module<'a>,
    pub mir: &'a Module,
    pub format: Format,
    /// The next three are indexed by MIR's ids.
    pub functions: Vec<FunctionValue<'a>>,
    pub externs: Vec<FunctionValue<'a>>,
    data: Vec<GlobalValue<'a>>,
    pub alias_tags: AliasTags<'a>,
}

/// A name that is unique by its id, and whose dot keeps it apart from every C symbol.
pub fn unique_name(id: impl Display, source_name: &str) -> String {
    let tame = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    format!("{id}.{}", source_name.chars().take(LONGEST_NAME).map(tame).collect::<String>())
}

impl<'a> Unit<'a> {
    /// Everything but the bodies of the functions.
    pub fn declare(
        context: &'a Context,
        machine: &TargetMachine,
        mir: &'a Module,
        effort: Effort,
        format: Format,
    ) -> Result<Self> {
        let llvm = context.create_module("program");
        llvm.set_triple(&machine.get_triple());
        llvm.set_data_layout(&machine.get_target_data().get_data_layout());
        let mut unit = Self {
            context,
            llvm,
            mir,
            format,
            functions: Vec::new(),
            externs: Vec::new(),
            data: Vec::new(),
            alias_tags: AliasTags::new(context, mir),
        };
        for (_, routine) in mir.externs.iter() {
            unit.externs.push(unit.declare_extern(routine)?);
        }
        for (id, _) in mir.functions.iter() {
            unit.functions.push(unit.declare_function(id, effort)?);
        }
        for (id, data) in mir.data.iter() {
            unit.data.push(unit.declare_data(id, data));
        }
        for ((_, data), global) in mir.data.iter().zip(&unit.data) {
            if let Some(items) = &data.items {
                let items: Vec<_> = items.iter().map(|item| unit.item_value(item)).collect();
                global.set_initializer(&context.const_struct(&items, true));
            }
        }
        Ok(unit)
    }

    pub fn pointer_type(&self) -> PointerType<'a> {
        self.context.ptr_type(AddressSpace::default())
    }

    pub fn value_type(&self, ty: Type) -> Result<BasicTypeEnum<'a>> {
        Ok(match ty {
            Type::Void => return Err(Error::new("a value is void")),
            Type::Bool => self.context.bool_type().into(),
            Type::I32 => self.context.i32_type().into(),
            Type::I64 | Type::Value(_) => self.context.i64_type().into(),
            Type::F64 => self.context.f64_type().into(),
            Type::Pointer => self.pointer_type().into(),
        })
    }

    pub fn function_type(&self, parameters: &[Type], returns: Type) -> Result<FunctionType<'a>> {
        let parameters = parameters.iter().map(|&ty| Ok(self.value_type(ty)?.into()));
        let parameters = parameters.collect::<Result<Vec<_>>>()?;
        Ok(match returns {
            Type::Void => self.context.void_type().fn_type(&parameters, false),
            _ => self.value_type(returns)?.fn_type(&parameters, false),
        })
    }

    pub fn address(&self, symbol: Symbol) -> PointerValue<'a> {
        match symbol {
            Symbol::Function(id) => self.functions[id.index()].as_global_value().as_pointer_value(),
            Symbol::Data(id, offset) => {
                let start = self.data[id.index()].as_pointer_value();
                let offset = self.context.i64_type().const_int(offset.into(), false);
                // SAFETY: one integer index is valid for any sized type.
                unsafe { start.const_in_bounds_gep(self.context.i8_type(), &[offset]) }
            }
        }
    }

    /// Declarations of one symbol share one function, so what tells them apart goes on the calls.
    fn declare_extern(&self, routine: &Extern) -> Result<FunctionValue<'a>> {
        let Extern { name, parameters, returns, .. } = routine;
        match self.llvm.get_function(name) {
            Some(declared) => Ok(declared),
            None => self.add_function(name, parameters, *returns, Vec::new()),
        }
    }

    fn declare_function(&self, id: FunctionId, effort: Effort) -> Result<FunctionValue<'a>> {
        let function = &self.mir.functions[id];
        let (name, linkage) = if id == self.mir.main {
            ("main".to_owned(), Linkage::External)
        } else {
            (unique_name(id, &function.name), Linkage::Internal)
        };
        let parameters: Vec<Type> = function.parameter_types().collect();
        let optimized = effort == Effort::Full && !function.cold;
        let attributes = attributes::of_function(self.context, optimized);
        let declared = self.add_function(&name, &parameters, function.returns, attributes)?;
        declared.set_linkage(linkage);
        Ok(declared)
    }

    fn add_function(
        &self,
        name: &str,
        parameters: &[Type],
        returns: Type,
        attributes: Vec<Attribute>,
    ) -> Result<FunctionValue<'a>> {
        let function = self.llvm.add_function(name, self.function_type(parameters, returns)?, None);
        for attribute in attributes.into_iter().chain([attributes::flag(self.context, "nounwind")])
        {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
        for position in attributes::bool_positions(parameters, returns) {
            function.add_attribute(position, attributes::flag(self.context, "zeroext"));
        }
        Ok(function)
    }

    fn declare_data(&self, id: DataId, data: &Data) -> GlobalValue<'a> {
        let Some(items) = &data.items else {
            return self.llvm.get_global(&data.name).unwrap_or_else(|| self.import_data(data));
        };
        let types: Vec<_> = items.iter().map(|item| self.item_type(item)).collect();
        let ty = self.context.struct_type(&types, true);
        let global = self.llvm.add_global(ty, None, &unique_name(id, &data.name));
        global.set_linkage(Linkage::Private);
        global.set_alignment(DATA_ALIGNMENT);
        global.set_constant(!data.writable);
        global
    }

    fn import_data(&self, data: &Data) -> GlobalValue<'a> {
        let global = self.llvm.add_global(self.context.i8_type().array_type(0), None, &data.name);
        // The runtime is linked statically, so its data needs no indirection through the GOT.
        global.set_visibility(GlobalVisibility::Hidden);
        global
    }

    fn item_type(&self, item: &DataItem) -> BasicTypeEnum<'a> {
        match item {
            DataItem::Bytes(bytes) => self.context.i8_type().array_type(bytes.len() as u32).into(),
            DataItem::Zeros(count) => self.context.i8_type().array_type(*count).into(),
            DataItem::Address(_) => self.pointer_type().into(),
        }
    }

    fn item_value(&self, item: &DataItem) -> BasicValueEnum<'a> {
        match item {
            DataItem::Bytes(bytes) => self.context.const_string(bytes, false).into(),
            DataItem::Zeros(_) => self.item_type(item).const_zero(),
            DataItem::Address(symbol) => self.address(*symbol).into(),
        }
    }
}
