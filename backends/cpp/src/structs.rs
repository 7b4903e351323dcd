//! The definitions of structs.

use morph_mir::{Form, LayoutId};

use crate::file::Piece;
use crate::function;
use crate::text::Writer;
use crate::types::Ty;
use crate::unit::{Entity, Scope, Unit};

pub fn definition(unit: &Unit, id: LayoutId) -> Piece {
    let (layout, members, entity) = (unit.layout(id), &unit.members[&id], Entity::Layout(id));
    let scope = Scope::new(unit, unit.space(entity), None);
    let mut out = Writer::new(unit.indent);
    out.open(&format!("struct {} {{", unit.name(entity)));
    if let Form::Record { word } = layout.form {
        out.line(&format!("morph::Shape<{word:#x}> header{{}};"));
    }
    for (field, name) in layout.fields.iter().zip(&members.fields) {
        let ty = Ty::of_slot(field.stored, field.class);
        // With this, an initialiser may leave the field out and cause no warning.
        let zero = if ty.is_owned() { "{}" } else { ty.zero() };
        out.line(&format!("{} {name}{zero};", scope.spell(ty)));
    }
    if !members.functions.is_empty() {
        out.line("");
    }
    for &function in &members.functions {
        out.line(&function::prototype(&scope, function));
    }
    out.close("};");
    Piece { text: out.finish(), needs: scope.needs.take() }
}
