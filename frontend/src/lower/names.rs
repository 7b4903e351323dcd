//! What a name refers to: a variable, an import, or something that a package supplies.

use std::rc::Rc;

use morph_nir::{Constant, GlobalId, Op};
use morph_ssa::ValueId;
use oxc_ast::ast::{Expression, IdentifierReference, StaticMemberExpression};
use oxc_span::GetSpan;

use super::Lowerer;
use super::deferred::Part;
use crate::bindings::{BindingId, Kind, Storage};
use crate::constants;
use crate::diagnostic::{Diagnostic, Problem, Unsupported};
use crate::modules::{GLOBAL_OBJECT_NAMES, Linker, Module};
use crate::packages::Value;

/// How many `.name` steps are followed at compile time. It keeps a long chain linear to lower.
const MAX_PATH: u32 = 6;
pub const COMMONJS_NAMES: [&str; 5] = ["require", "module", "exports", "__dirname", "__filename"];

pub enum Place<'a> {
    Binding {
        module: Rc<Module<'a>>,
        binding: BindingId,
        is_checked: bool,
    },
    /// A property of the enum or namespace that the binding holds.
    Member {
        container: BindingId,
        name: &'a str,
    },
    Namespace(Rc<Module<'a>>),
    /// A property of a module's default export.
    Property(Rc<Module<'a>>, &'a str),
    Constant(Constant),
    /// A package's `let`, or a variable that CommonJS provides.
    Global(GlobalId),
    /// A function of `morph:intrinsics`.
    Intrinsic(&'a str),
    /// A function of `morph:runtime`.
    Routine(&'a str),
    /// A name that a REPL's input does not declare, and that another may.
    Shared(&'a str),
    Undeclared(&'a str),
    /// An import that no package supplies.
    Missing(Diagnostic),
    Refused(Diagnostic),
}

impl<'a> Lowerer<'a, '_> {
    /// Emits and reports nothing.
    pub(super) fn place(&mut self, identifier: &'a IdentifierReference<'a>) -> Place<'a> {
        let name = identifier.name.as_str();
        let module = self.module.clone();
        let Some(reference) = module.bindings.reference(identifier) else {
            return self.global_place(name);
        };
        let binding = reference.binding;
        if reference.is_member {
            return Place::Member { container: binding, name };
        }
        if let Some(&import) = module.interface.imports.get(&binding) {
            return self.import_place(binding, import);
        }
        if module.is_built_in() && module.bindings[binding].storage == Storage::Global {
            return self.package_place(&module, binding);
        }
        Place::Binding { module, binding, is_checked: reference.is_checked }
    }

    fn global_place(&mut self, name: &'a str) -> Place<'a> {
        if let Some(constant) = constants::global(name) {
            return Place::Constant(constant);
        }
        if !self.module.is_es_module() && COMMONJS_NAMES.contains(&name) {
            return Place::Global(self.part_global(&self.module.clone(), Part::Variable(name)));
        }
        let is_refused =
            COMMONJS_NAMES.contains(&name) || self.packages.registry.missing.contains(name);
        if let Some(place) = self.shared_place(name, is_refused) {
            return place;
        }
        if self.is_replaced(name) {
            return Place::Undeclared(name);
        }
        match self.evaluator().global(name) {
            Some(value) => value.map_or_else(Place::Refused, Place::Constant),
            None if self.graph.implicit_globals.contains(name) => Place::Undeclared(name),
            None => {
                self.evaluator().inherited(name).map_or(Place::Undeclared(name), Place::Constant)
            }
        }
    }

    pub(super) fn package_place(&mut self, module: &Rc<Module<'a>>, id: BindingId) -> Place<'a> {
        match self.evaluator().binding(module, id) {
            Ok(Value::Constant(constant)) => Place::Constant(constant),
            Ok(Value::Variable(global)) => Place::Global(global),
            Ok(Value::Intrinsic(name)) => Place::Intrinsic(name),
            Ok(Value::Routine(name)) => Place::Routine(name),
            Err(fault) => Place::Refused(fault),
        }
    }

    /// The place of a name, of an export read from a namespace import, or of an enum's constant.
    pub(super) fn static_place(&mut self, expression: &'a Expression<'a>) -> Option<Place<'a>> {
        self.path_place(expression, MAX_PATH)
    }

    fn path_place(&mut self, expression: &'a Expression<'a>, steps: u32) -> Option<Place<'a>> {
        let member = match expression.get_inner_expression() {
            Expression::Identifier(identifier) if self.is_in_with(identifier) => return None,
            Expression::Identifier(identifier) => return Some(self.place(identifier)),
            Expression::StaticMemberExpression(member) => member,
            _ => return None,
        };
        let name = member.property.name.as_str();
        match self.path_place(&member.object, steps.checked_sub(1)?)? {
            Place::Namespace(module) if module.is_es_module() => {
                self.resolve_export(&module, name).map(|found| self.linked_place(found))
            }
            Place::Binding { module, binding, .. } => {
                module.bindings.enum_constants.get(&(binding, name)).copied().map(Place::Constant)
            }
            _ => None,
        }
    }

    pub(super) fn read_place(&mut self, place: Place<'a>) -> ValueId {
        match place {
            Place::Binding { module, binding, is_checked } => {
                let value = self.load(&module, binding, is_checked);
                match module.bindings.aliases.get(&binding).filter(|alias| alias.is_read_back) {
                    Some(&alias) => self.through_alias("argument_get", alias, value),
                    None => value,
                }
            }
            Place::Member { container, name } => {
                let container = self.read(container);
                self.get(container, name)
            }
            Place::Namespace(module) => self.namespace_object(module),
            Place::Property(module, name) => self.exported_property(&module, name),
            Place::Missing(diagnostic) => self.block_here(diagnostic),
            Place::Constant(constant) => self.constant(constant),
            Place::Global(global) => self.emit(Op::LoadGlobal(global), &[]),
            Place::Intrinsic(name) | Place::Routine(name) => {
                self.refuse(Problem::Package(format!("`{name}` can only be called")))
            }
            Place::Shared(name) => self.read_variable(name, false),
            Place::Undeclared(name) => self.undeclared(name),
            Place::Refused(diagnostic) => self.report(diagnostic),
        }
    }

    pub(super) fn write_name(&mut self, identifier: &'a IdentifierReference<'a>, value: ValueId) {
        let name = identifier.name.as_str();
        let reference = self.module.bindings.reference(identifier);
        if reference.is_some_and(|it| self.module.bindings[it.binding].kind == Kind::Import) {
            self.throw_type_error("Assignment to constant variable.");
            return;
        }
        match self.place(identifier) {
            Place::Binding { binding, is_checked, .. } => {
                self.assign(binding, is_checked, value);
                if let Some(&alias) = self.module.bindings.aliases.get(&binding) {
                    self.through_alias("argument_set", alias, value);
                }
            }
            Place::Member { container, name } => {
                let (container, key) = (self.read(container), self.string(name));
                self.set(container, key, value);
            }
            Place::Shared(name) => self.write_variable(name, value),
            Place::Global(global) => _ = self.emit(Op::StoreGlobal(global), &[value]),
            Place::Undeclared(name) if self.may_be_global(name) => {
                if !self.is_sloppy() {
                    self.implicit_global("global_get", name);
                }
                self.set_global(name, value);
            }
            Place::Constant(_) if constants::global(name).is_some() && self.is_sloppy() => {}
            Place::Constant(_) if constants::global(name).is_some() => {
                let object = "of object '#<Object>'";
                self.throw_type_error(&format!(
                    "Cannot assign to read only property '{name}' {object}"
                ));
            }

            place => _ = self.read_place(place),
        }
    }

    /// Whether the program assigns to a package's global, which it then reads from the global object.
    fn is_replaced(&self, name: &str) -> bool {
        self.graph.assigned_globals.contains(name)
            && self.packages.registry.globals.contains_key(name)
    }

    /// Whether the program may create a global of this name, which no package supplies.
    pub(super) fn may_be_global(&self, name: &str) -> bool {
        let is_taken =
            COMMONJS_NAMES.contains(&name) || self.packages.registry.missing.contains(name);
        self.graph.implicit_globals.contains(name)
            || self.is_replaced(name)
            || self.graph.uses_global_object && !is_taken
    }

    fn undeclared(&mut self, name: &str) -> ValueId {
        if self.module.is_built_in() {
            return self.refuse(Problem::Package(format!("`{name}` is not declared")));
        }
        if self.may_be_global(name) {
            return self.implicit_global("global_get", name);
        }
        let is_commonjs = COMMONJS_NAMES.contains(&name);
        // Code that asks `typeof module` is ready to run as an ES module too.
        let is_probed = COMMONJS_NAMES.iter().any(|it| self.module.bindings.probed.contains(it));
        if is_commonjs && !is_probed && !self.module.origin.is_dependency() {
            return self.unsupported(Unsupported::CommonJs, self.span);
        }
        if !is_commonjs && self.packages.registry.missing.contains(name) {
            let problem = Problem::MissingApi(name.to_owned());
            return self.block_here(problem.at(self.module.file, self.span));
        }
        self.throw_error("throw_reference_error", &format!("{name} is not defined"))
    }

    /// The dotted path of a member, if it starts at a name that the program does not declare.
    fn global_path(&self, member: &StaticMemberExpression, steps: u32) -> Option<String> {
        let object = match member.object.get_inner_expression() {
            Expression::Identifier(name) if self.module.bindings.reference(name).is_none() => {
                name.name.to_string()
            }
            Expression::Identifier(name) => self.imported_path(name)?,
            Expression::ImportMeta(_) => "import.meta".to_owned(),
            Expression::StaticMemberExpression(inner) => {
                self.global_path(inner, steps.checked_sub(1)?)?
            }
            _ => return None,
        };
        if GLOBAL_OBJECT_NAMES.contains(&object.as_str()) {
            return Some(member.property.name.to_string());
        }
        Some(format!("{object}.{}", member.property.name))
    }

    /// Why a dependency cannot have the global or the import that the expression names.
    pub(super) fn missing_in_dependency(&mut self, name: &'a Expression<'a>) -> Option<Diagnostic> {
        match self.static_place(name).filter(|_| self.module.origin.is_dependency())? {
            Place::Missing(diagnostic) => Some(diagnostic),
            Place::Undeclared(global) if self.packages.registry.missing.contains(global) => {
                Some(Problem::MissingApi(global.to_owned()).at(self.module.file, name.span()))
            }
            _ => None,
        }
    }

    pub(super) fn is_missing_member(&self, expression: &Expression) -> bool {
        let Expression::StaticMemberExpression(member) = expression else { return false };
        let path = self.global_path(member, MAX_PATH);
        path.is_some_and(|path| self.packages.registry.is_missing(&path))
    }

    pub(super) fn refuse_if_missing(&mut self, member: &StaticMemberExpression) {
        if let Some(path) = self.global_path(member, MAX_PATH)
            && self.packages.registry.is_missing(&path)
        {
            self.block_here(Problem::MissingApi(path).at(self.module.file, member.span));
        }
    }
}
