//! The names that a file gives to object types. Readable output borrows them for its structs.

use morph_nir::RecordName;
use oxc_ast::ast::{Declaration, Program, Statement, TSSignature, TSType};

fn record(name: &str, members: &[TSSignature]) -> RecordName {
    let key = |member: &TSSignature| match member {
        TSSignature::TSPropertySignature(it) => Some((it.key.static_name()?.into(), it.optional)),
        TSSignature::TSMethodSignature(it) => Some((it.key.static_name()?.into(), it.optional)),
        _ => None,
    };
    RecordName { name: name.to_owned(), keys: members.iter().filter_map(key).collect() }
}

fn add_type(name: &str, ty: &TSType, found: &mut Vec<RecordName>) {
    match ty {
        TSType::TSTypeLiteral(literal) => found.push(record(name, &literal.members)),
        TSType::TSUnionType(union) => union.types.iter().for_each(|ty| add_type(name, ty, found)),
        _ => {}
    }
}

/// A top-level declaration, whether or not it is exported.
pub fn declaration_in<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        other => other.as_declaration(),
    }
}

pub fn add_record_names(syntax: &Program, found: &mut Vec<RecordName>) {
    for declaration in syntax.body.iter().filter_map(declaration_in) {
        match declaration {
            Declaration::TSInterfaceDeclaration(it) => {
                found.push(record(&it.id.name, &it.body.body))
            }
            Declaration::TSTypeAliasDeclaration(it) => {
                add_type(&it.id.name, &it.type_annotation, found)
            }
            _ => {}
        }
    }
}
