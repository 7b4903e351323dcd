//! Reading strings, and joining them with one call for a whole template or chain of `+`.

use std::mem::{offset_of, size_of};

use morph_abi::{StringCell, string_flag};
use morph_nir::facts::{self, Kinds, Number};
use morph_nir::{BinaryOp as Js, Op as Nir, UnaryOp as JsUnary};
use morph_ssa::{BlockId, ValueId};
use rustc_hash::FxHashMap;

use super::Area;
use super::function::FunctionLowering;
use super::representation::{Join, Operand, Rep};
use crate::build::IMMEDIATE;
use crate::{BinaryOp, Comparison, Conversion, Counting, Place, Stored, Symbol, Type};

/// Whether converting it to a string runs no code and cannot fail.
fn is_spellable(ty: facts::Type) -> bool {
    !ty.may_be_object() && !ty.may_be_symbol() && !ty.may_be(Kinds::NATIVE)
}

impl FunctionLowering<'_, '_> {
    pub fn string_length(&mut self, string: ValueId) -> ValueId {
        let place =
            Place::at(Stored::I32, offset_of!(StringCell, length), self.unit.region(Area::Strings));
        let length = self.build.load(place, &[string], Type::I32);
        self.build.convert(Conversion::ZeroExtend, length, Type::I64)
    }

    fn has_flag(&mut self, string: ValueId, flag: u32) -> ValueId {
        let word = self.header_word(string);
        let masked = self.build.binary_with(BinaryOp::And, word, flag.into());
        self.build.compare_with(Comparison::NotEqual, masked, 0)
    }

    pub fn code_unit(&mut self, string: Operand, index: Operand) -> Operand {
        let (string, index) = (self.boxed(string), self.convert(index, Rep::Int));
        let (rope, flat, is_rope) = (
            self.build.cold_block(),
            self.build.new_block(),
            self.has_flag(string, string_flag::ROPE),
        );
        self.build.branch(is_rope, rope, flat);
        self.build.block = rope;
        self.routine("string_flatten", &[string]);
        self.build.jump(flat, &[]);
        self.build.block = flat;

        let region = self.unit.region(Area::Strings);
        let units = self.build.load(
            Place::at(Stored::Pointer, offset_of!(StringCell, units), region),
            &[string],
            Type::Pointer,
        );
        let unit_range = Number::integers(0.0, f64::from(u16::MAX));
        let load = |this: &mut Self, stored| {
            let unit = this.build.load(Place::element(stored, region), &[units, index], Type::I32);
            let unit = this.build.convert(Conversion::ZeroExtend, unit, Type::I64);
            this.integer_result(unit, unit_range)
        };
        let (join, is_wide) =
            (self.join(facts::Type::number(unit_range)), self.has_flag(string, string_flag::WIDE));
        self.arrive_if(is_wide, &join, |this| load(this, Stored::U16));
        let narrow = load(self, Stored::U8);
        self.arrive(&join, narrow);
        self.finish(join)
    }

    /// Arrives with `string[index]`, for an index in bounds.
    pub fn character(&mut self, string: Operand, index: ValueId, join: &Join) {
        let unit = self.code_unit(string, self.integer_result(index, Number::UINT32));
        self.unit_string(unit, join);
    }

    fn unit_table(&mut self) -> ValueId {
        let table = self
            .build
            .address(Symbol::Data(self.unit.module.support.unit_strings, 0), Type::Pointer);
        self.build.reinterpret(table, Type::I64)
    }

    /// How far a word lies into the table of one-unit strings, and whether it is one of them.
    pub fn unit_offset(&mut self, word: ValueId) -> (ValueId, ValueId) {
        let (address, table) = (self.build.reinterpret(word, Type::I64), self.unit_table());
        let offset = self.build.binary(BinaryOp::Subtract, address, table);
        (
            offset,
            self.build.compare_with(
                Comparison::UnsignedLess,
                offset,
                256 * size_of::<StringCell>() as u64,
            ),
        )
    }

    /// Arrives with the string of one code unit.
    pub fn unit_string(&mut self, unit: Operand, join: &Join) {
        let (wide, is_narrow) =
            (self.build.cold_block(), self.build.compare_with(Comparison::Less, unit.id, 256));
        self.build.require(is_narrow, wide);
        let table = self.unit_table();
        let offset = self.build.binary_with(
            BinaryOp::ExactMultiply,
            unit.id,
            size_of::<StringCell>() as u64,
        );
        let address = self.build.binary(BinaryOp::Add, table, offset);
        let id = self.build.reinterpret(address, IMMEDIATE);
        self.arrive(
            join,
            Operand { id, rep: Rep::Value(Counting::Never), ty: facts::Type::STRING },
        );
        self.build.block = wide;
        let made = self.generic("string_from_unit", &[unit], facts::Type::STRING);
        self.arrive(join, made);
    }

    pub fn stringify(&mut self, value: Operand) -> Operand {
        match value.rep {
            _ if value.ty.is_string() => value,
            Rep::Int | Rep::Float => {
                self.generic("number_to_string", &[value], facts::Type::STRING)
            }
            _ => self.generic("to_string", &[value], facts::Type::STRING),
        }
    }

    /// Whether the instruction only spells out its operands, end to end.
    pub fn is_concatenation(&self, value: ValueId) -> bool {
        let types = || {
            self.instance.body[value].operands.iter().map(|&operand| self.instance.type_of(operand))
        };
        match self.instance.body[value].inst {
            Nir::Concat => true,
            Nir::Unary(JsUnary::ToString) => self.fused.contains(&value),
            Nir::Binary(Js::Add) => {
                types().all(is_spellable) && types().any(facts::Type::is_string)
            }
            _ => false,
        }
    }

    /// Finds the strings that are made only to be joined again, once and in no deeper loop.
    pub fn find_fused_strings(&mut self, blocks: &[BlockId]) {
        let instance = self.instance;
        let body = &instance.body;
        let mut use_counts: FxHashMap<ValueId, u32> = FxHashMap::default();
        for used in blocks.iter().flat_map(|&block| body.uses_in(block)) {
            *use_counts.entry(used).or_default() += 1;
        }
        let homes = body.defining_blocks(blocks);
        for value in instance.reached() {
            if !matches!(body[value].inst, Nir::Concat | Nir::Binary(Js::Add))
                || !self.is_concatenation(value)
            {
                continue;
            }
            for &part in body[value].operands.iter().filter(|part| use_counts[part] == 1) {
                let fuses = match body[part].inst {
                    Nir::Unary(JsUnary::ToString) => {
                        is_spellable(instance.type_of(body[part].operands[0]))
                    }
                    _ => {
                        self.is_concatenation(part)
                            && (body[part].name.is_none()
                                || homes[part.index()] == homes[value.index()])
                    }
                };
                self.fused.extend(fuses.then_some(part));
            }
        }
    }

    pub fn concatenate(&mut self, value: ValueId) -> Option<Operand> {
        let instance = self.instance;
        let mut parts = Vec::new();
        for operand in &instance.body[value].operands {
            match self.parts.remove(operand) {
                Some(inner) => parts.extend(inner),
                None if self.facts.only_primitive(instance.type_of(*operand))
                    == Some(morph_nir::Constant::Key(self.facts.names.empty)) => {}
                None => parts.push(self.value(*operand)),
            }
        }
        if self.fused.contains(&value) {
            self.parts.insert(value, parts);
            return None;
        }
        Some(match parts[..] {
            [only] => self.stringify(only),
            [_, _] => self.generic("string_concat", &parts, facts::Type::STRING),
            _ => {
                let arguments = [self.build.i32(parts.len() as i32), self.pack(&parts)];
                let joined = self.routine("string_concat_all", &arguments);
                self.received(joined, facts::Type::STRING)
            }
        })
    }
}
