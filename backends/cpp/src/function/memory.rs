//! Fields, elements and variables at file scope, and the making of cells.

use morph_mir::{Content, Form, LayoutId, Op, Place, Stored, ValueId};

use super::expression::{Code, Level};
use super::prepare::Access;
use super::print::Printer;
use crate::data::variable_type;
use crate::types::Ty;
use crate::unit::Entity;

impl Printer<'_> {
    /// `base->name`, for a base that is a cell of the layout.
    pub fn member(&self, base: ValueId, layout: LayoutId, name: &str) -> String {
        let (unit, code) = (self.scope.unit, self.value(base));
        self.scope.open(layout);
        let is_array =
            code.ty.layout().is_some_and(|it| matches!(unit.layout(it).form, Form::Array { .. }));
        match code.ty {
            Ty::Struct(own) if own == layout => format!("{}.{name}", code.text),
            _ if is_array && layout == unit.module.description.array => {
                format!("{}->{name}", code.within(Level::Atom))
            }
            _ => format!("{}->{name}", self.pointer(code, layout).within(Level::Atom)),
        }
    }

    /// An expression that `*` and `->` take for a cell of the layout.
    pub fn pointer(&self, code: Code, layout: LayoutId) -> Code {
        // A constant converts to any pointer, but is none itself.
        let ty = if code.ty == Ty::Constant { Ty::Borrowed(None) } else { code.ty };
        self.converted(Code { ty, ..code }, Ty::Borrowed(Some(layout)))
    }

    fn field_name(&self, layout: LayoutId, field: usize) -> &str {
        let unit = self.scope.unit;
        unit.members
            .get(&layout)
            .map_or(&unit.layout(layout).fields[field].name, |it| &it.fields[field])
    }

    /// An address or a cell, as an argument of the type `Value`.
    fn base(&self, base: ValueId) -> String {
        let code = self.operand(base, Ty::Borrowed(None));
        match code.ty {
            Ty::Pack(_) => format!("{}.values", code.text),
            _ if code.text == "nullptr" => "morph::undefined".into(),
            _ => code.text,
        }
    }

    fn element(
        &self,
        place: Place,
        operands: &[ValueId],
        array: Option<LayoutId>,
        ty: &str,
    ) -> String {
        let (data, index) = (operands[0], self.value(operands[1]).text);
        match array {
            Some(array) if self.plan.is_folded[data.index()] => {
                let array = self.pointer(self.value(self.plan.body[data].operands[0]), array);
                format!("(*{})[{index}]", array.within(Level::Prefix))
            }
            _ if place.offset == 0 && self.plan.types[data.index()] == Ty::Pointer => {
                format!("morph::elements<{ty}>({})[{index}]", self.value(data).text)
            }
            _ => format!(
                "morph::elements<{ty}>(morph::address_in({}, {}))[{index}]",
                self.base(data),
                place.offset
            ),
        }
    }

    /// The slot that an instruction refers to, and whether it always holds a value.
    fn slot(&self, place: Place, operands: &[ValueId]) -> (Code, bool) {
        let (unit, access) = (self.scope.unit, self.plan.access(place, operands[0]));
        let class = self.plan.class_of(&access);
        let mut ty = Ty::of_slot(place.stored, class);
        let is_whole = matches!(access, Access::Variable(_) | Access::Field(..));
        let text = match access {
            Access::Variable(data) => {
                if let Content::Variable { stored, class } = unit.module.data[data].content {
                    ty = variable_type(stored, class);
                }
                self.scope.name(Entity::Data(data))
            }
            Access::HeaderWord => {
                ty = Ty::Uint32;
                format!("morph::shape_of({})", self.base(operands[0]))
            }
            Access::Field(layout, field) => {
                // Only the runtime's own structs have 32-bit fields, and all are counts.
                ty = if place.stored == Stored::I32 { Ty::Uint32 } else { ty };
                self.member(operands[0], layout, self.field_name(layout, field))
            }
            Access::Element(array) => {
                self.element(place, operands, array, &self.scope.slot_type(place.stored, class))
            }
            Access::Slot(fields) => {
                let name =
                    |&(layout, field): &(LayoutId, usize)| &unit.layout(layout).fields[field].name;
                let offset = match fields.first() {
                    Some(&(layout, field))
                        if fields.iter().all(|other| name(other) == name(&fields[0])) =>
                    {
                        format!(
                            "offsetof({}, {})",
                            self.scope.open(layout),
                            self.field_name(layout, field)
                        )
                    }
                    _ => place.offset.to_string(),
                };
                format!(
                    "morph::field<{}>({}, {offset})",
                    self.scope.slot_type(place.stored, class),
                    self.base(operands[0])
                )
            }
        };
        (Code { is_slot: true, ..Code::atom(text, ty) }, is_whole)
    }

    pub fn memory(&self, value: ValueId) -> Code {
        let (inst, operands) = (self.plan.body[value].inst, &self.plan.body[value].operands[..]);
        if let Op::ElementAddress(stored) = inst.op {
            let index = self.value(operands[1]);
            let bytes = match stored.size() {
                1 => index.text,
                size => format!("{} * int64_t({size})", index.within(Level::Product)),
            };
            return Code::atom(
                format!("morph::address_in({}, {bytes})", self.base(operands[0])),
                Ty::Pointer,
            );
        }
        let Some(place) = inst.op.place() else { return self.arithmetic(value) };
        let (slot, _) = self.slot(place, operands);
        let ty = slot.ty;
        match inst.op {
            Op::Take(_) if inst.is_owned() => Code::call("morph::take", [slot], ty),
            Op::Replace(_) => Code::call(
                "std::exchange",
                [slot, self.consumed(operands[operands.len() - 1], ty)],
                ty,
            ),
            _ if place.stored == Stored::F32 => Code::call("double", [slot], Ty::Double),
            _ => {
                let limits = match place.stored {
                    Stored::I8 => Some((i8::MIN.into(), i8::MAX.into())),
                    Stored::U8 => Some((0, u8::MAX.into())),
                    Stored::I16 => Some((i16::MIN.into(), i16::MAX.into())),
                    Stored::U16 => Some((0, u16::MAX.into())),
                    _ => None,
                };
                Code { limits, ..slot }
            }
        }
    }

    /// An instruction whose result is not used.
    pub fn perform(&self, value: ValueId) -> String {
        let source = &self.plan.body[value];
        let (Op::Store(place) | Op::Replace(place), Some(&stored)) =
            (source.inst.op, source.operands.last())
        else {
            let code = self.compute(value);
            let is_needed = self.plan.footprints[value.index()].has_effect()
                && source.inst.op.gives_ownership();
            return if is_needed || code.ty == Ty::Void {
                code.text
            } else {
                format!("static_cast<void>({})", code.text)
            };
        };
        let (slot, is_whole) = self.slot(place, &source.operands);
        let stored = self.consumed(stored, slot.ty);
        match place.stored {
            Stored::Value if !is_whole && matches!(source.inst.op, Op::Store(_)) => {
                Code::call("morph::initialize", [slot, stored], Ty::Void).text
            }
            Stored::I8 | Stored::U8 | Stored::I16 | Stored::U16 | Stored::F32 => {
                let narrow = self.scope.slot_type(place.stored, Default::default());
                Code::assignment(&slot, Code::call(&narrow, [stored], slot.ty))
            }
            _ => Code::assignment(&slot, stored),
        }
    }

    pub fn make(&self, value: ValueId, id: LayoutId, fields: &[usize]) -> Code {
        let layout = self.scope.unit.layout(id);
        let mut given = Vec::new();
        for (&field, &operand) in fields.iter().zip(&self.plan.body[value].operands) {
            let ty = Ty::of_slot(layout.fields[field].stored, layout.fields[field].class);
            let code = self.consumed(operand, ty);
            // Braces allow no conversion that could lose anything.
            let narrows = ty == Ty::Double && code.integer.is_none();
            let code = if narrows { self.cast(code, ty) } else { code };
            given.push(format!(".{} = {}", self.field_name(id, field), code.text));
        }
        let (name, given) = (self.scope.open(id), given.join(", "));
        match self.plan.types[value.index()] {
            ty @ Ty::Struct(_) => Code::atom(format!("{name}{{{given}}}"), ty),
            ty if layout.is_unique => {
                Code::atom(format!("morph::make_unique<{name}>({{{given}}})"), ty)
            }
            ty => Code::atom(format!("morph::make<{name}>({{{given}}})"), ty),
        }
    }
}
