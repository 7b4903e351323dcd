//! What a module exports, as its annotations declare it, for a host that needs signatures.

mod classes;
mod scope;
mod types;

use std::path::Path;
use std::rc::Rc;

use morph_ssa::FileId;
use oxc_allocator::Allocator;
use oxc_ast::ast::Expression;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::diagnostic::{self, Diagnostic, Problem};
use crate::{Files, Refusal};
use scope::{Declared, Item, Scopes};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Void,
    Number,
    Boolean,
    String,
    Array(Box<Shape>),
    /// An index into [`TYPED_ARRAYS`].
    TypedArray(usize),
    /// With whether absence is `null` rather than `undefined`.
    Optional(Box<Shape>, bool),
    Function(Rc<Signature>),
    Promise(Box<Shape>),
    Record(usize),
    Class(usize),
}

/// The name of each typed array, with the C type of its elements.
pub const TYPED_ARRAYS: [(&str, &str); 9] = [
    ("Int8Array", "int8_t"),
    ("Uint8Array", "uint8_t"),
    ("Uint8ClampedArray", "uint8_t"),
    ("Int16Array", "int16_t"),
    ("Uint16Array", "uint16_t"),
    ("Int32Array", "int32_t"),
    ("Uint32Array", "uint32_t"),
    ("Float32Array", "float"),
    ("Float64Array", "double"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub name: String,
    pub shape: Shape,
    /// It may be left out.
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Named>,
    /// The last parameter is an array of all further arguments.
    pub has_rest: bool,
    pub result: Shape,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Named>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Call,
    Construct,
    Read,
    Write,
}

/// Something that a host can do with an export, or with a member of one.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub action: Action,
    pub is_static: bool,
    pub signature: Rc<Signature>,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    /// Whether the module exports it under that name. If not, the host only gets its instances.
    pub is_exported: bool,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default)]
pub struct Exports {
    pub functions: Vec<Member>,
    pub records: Vec<Record>,
    /// The records, each after those that it holds by value.
    pub record_order: Vec<usize>,
    pub classes: Vec<Class>,
}

struct Reader<'a, 's> {
    scopes: Scopes<'a, 's>,
    exports: Exports,
    /// By the position of their declarations.
    known: FxHashMap<(FileId, Span), Shape>,
    /// The named types that are being read, to notice one that holds itself.
    open: Vec<(FileId, Span)>,
    /// The classes whose members have yet to be read.
    pending: Vec<(usize, Declared<'a>)>,
}

type Outcome<T> = Result<T, Diagnostic>;

fn untyped(file: FileId, span: Span, reason: impl Into<String>) -> Diagnostic {
    Problem::UntypedExport(reason.into()).at(file, span)
}

fn reading(name: &str, shape: Shape, is_static: bool) -> Member {
    let signature = Signature { parameters: Vec::new(), has_rest: false, result: shape };
    Member { name: name.into(), action: Action::Read, is_static, signature: signature.into() }
}

impl<'a> Reader<'a, '_> {
    fn export(&mut self, name: &str, declared: Declared<'a>) -> Outcome<()> {
        let file = declared.file;
        let signature = match declared.item {
            Item::Function(function) => self.function(file, name, function)?,
            Item::Variable(variable) => match (&variable.init, &variable.type_annotation) {
                (Some(value), None) if is_function(value) => {
                    self.function_value(file, name, value)?
                }
                (value, annotation) => {
                    let shape = self.declared_or_literal(
                        file,
                        name,
                        annotation.as_deref(),
                        value.as_ref(),
                        variable.span,
                    )?;
                    let Shape::Function(signature) = shape else {
                        self.exports.functions.push(reading(name, shape, true));
                        return Ok(());
                    };
                    signature
                }
            },
            Item::Value(value) if is_function(value) => self.function_value(file, name, value)?,
            Item::Value(value) => {
                return Err(untyped(file, value.span(), "this value has no annotation"));
            }
            Item::Other(span) => {
                return Err(untyped(
                    file,
                    span,
                    "only functions, classes, variables and types can cross",
                ));
            }
            Item::Class(_) => {
                let index = self.class(declared);
                let class = &mut self.exports.classes[index];
                (class.name, class.is_exported) = (name.into(), true);
                return Ok(());
            }
            // A type that no function uses need not be one that C++ has.
            Item::Interface(_) | Item::Alias(_) => {
                let before = (self.exports.clone(), self.known.clone(), self.pending.clone());
                if self.named(declared).is_err() {
                    (self.exports, self.known, self.pending) = before;
                }
                return Ok(());
            }
        };
        self.check_direction(&signature)
            .map_err(|reason| untyped(file, declared.span(), reason))?;
        self.exports.functions.push(Member {
            name: name.into(),
            action: Action::Call,
            is_static: true,
            signature,
        });
        Ok(())
    }
}

fn is_function(value: &Expression) -> bool {
    matches!(value, Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_))
}

/// Reads the exports of `entry`, following its imports of types and its re-exports.
pub fn read_exports(entry: &Path, files: &dyn Files) -> Result<Exports, Refusal> {
    let allocator = Allocator::default();
    let scopes = Scopes::new(&allocator, files);
    let (exports, known) = Default::default();
    let mut reader = Reader { scopes, exports, known, open: Vec::new(), pending: Vec::new() };
    let mut diagnostics = Vec::new();
    for (name, declared) in reader.scopes.exports_of_entry(entry) {
        reader.open.clear();
        diagnostics.extend(reader.export(&name, declared).err());
    }
    while let Some((index, declared)) = reader.pending.pop() {
        diagnostics.extend(reader.members(index, declared));
    }
    diagnostics.append(&mut reader.scopes.diagnostics);
    if diagnostics.is_empty() {
        return Ok(reader.exports);
    }
    let files = reader.scopes.program.files.into_iter().map(|(_, file)| file).collect();
    Err(Refusal { files, diagnostics: diagnostic::in_order(diagnostics) })
}

/// The functions and classes that a text declares at its top level, if it exports nothing.
pub fn unexported_names(text: &str) -> Vec<String> {
    let allocator = Allocator::default();
    let mut program = morph_nir::Program::default();
    let parsed = crate::modules::parse(
        &allocator,
        &mut program,
        String::new(),
        text,
        oxc_span::SourceType::ts(),
    );
    let Ok(parsed) = parsed.map_err(drop).and_then(|parsed| {
        parsed.interface.exported_bindings().next().map_or(Ok(parsed.syntax), |_| Err(()))
    }) else {
        return Vec::new();
    };
    let is_callable = |item: &Item| match item {
        Item::Function(_) | Item::Class(_) => true,
        Item::Variable(variable) => variable.init.as_ref().is_some_and(is_function),
        _ => false,
    };
    let items = parsed
        .body
        .iter()
        .filter_map(|statement| statement.as_declaration())
        .flat_map(scope::items_of);
    items.filter(|(_, item)| is_callable(item)).map(|(name, _)| name.to_owned()).collect()
}
