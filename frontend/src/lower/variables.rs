//! Bindings in their three kinds of storage: SSA values, cells and globals.

use std::rc::Rc;

use morph_nir::{Constant, Global, GlobalId, Op};
use morph_ssa::ValueId;
use oxc_span::Span;

use super::Lowerer;
use super::deferred::Part;
use super::frame::{BindingKey, Captured, Slot};
use super::objects::Name;
use crate::bindings::{BindingId, Kind, Role, Storage};
use crate::function_syntax::{FunctionKind, FunctionSyntax};
use crate::modules::Module;

impl<'a> Lowerer<'a, '_> {
    /// What the frame holds for a binding. One that it does not declare becomes a capture.
    pub(super) fn slot_value(&mut self, binding: BindingKey) -> ValueId {
        match self.frame.slots.get(&binding) {
            Some(&Slot::Fixed(value)) => value,
            Some(&Slot::Variable(variable)) => self.frame.builder.read(variable),
            None => {
                let value = self.frame.capture(Captured::Binding(binding));
                if binding.0 == self.module.file {
                    self.name_value(value, binding.1);
                }
                self.frame.slots.insert(binding, Slot::Fixed(value));
                value
            }
        }
    }

    fn name_value(&mut self, value: ValueId, binding: BindingId) {
        let body = &mut self.frame.builder.body;
        // Variables share a constant, unless it has just been made for one that cannot change.
        let is_own =
            !self.module.bindings[binding].is_mutable && value.index() + 1 == body.values.len();
        let value = &mut body[value];
        if value.name.is_none() && (is_own || !matches!(value.inst, Op::Constant(_))) {
            value.name = Some(self.module.bindings[binding].name.into());
        }
    }

    pub(super) fn fill_slot(&mut self, id: BindingId, value: ValueId) {
        self.name_value(value, id);
        let key = (self.module.file, id);
        let binding = &self.module.bindings[id];
        if !binding.is_mutable && binding.start.is_none() {
            self.frame.slots.insert(key, Slot::Fixed(value));
            return;
        }
        let variable = match self.frame.slots.get(&key) {
            Some(&Slot::Variable(variable)) => variable,
            _ => self.frame.builder.variable(Some(binding.name.into())),
        };
        self.frame.slots.insert(key, Slot::Variable(variable));
        self.frame.builder.write(variable, value);
    }

    fn global(&mut self, module: &Module, id: BindingId) -> GlobalId {
        let binding = &module.bindings[id];
        *self.globals.entry((module.file, id)).or_insert_with(|| {
            let global = Global { name: binding.name.to_owned(), initial: binding.start };
            self.program.globals.alloc(global)
        })
    }

    pub(super) fn enter_scope(&mut self, span: Span) {
        self.allocate_scope(span);
        self.hoist(span, 0);
    }

    /// Makes the storage that must exist before the scope's declarations run.
    pub(super) fn allocate_scope(&mut self, span: Span) {
        let module = self.module.clone();
        let Some(scope) = module.bindings.scopes.get(&span) else { return };
        for &id in &scope.bindings {
            let binding = &module.bindings[id];
            if !binding.is_preallocated || binding.storage == Storage::Global {
                continue;
            }
            let mut start = binding.start.map(|start| self.constant(start));
            if binding.storage == Storage::Cell {
                start = Some(self.emit(Op::NewCell, start.as_slice()));
            }
            if let Some(start) = start {
                self.fill_slot(id, start);
            }
        }
    }

    /// Makes the closures of the function declarations that are due before a statement.
    pub(super) fn hoist(&mut self, span: Span, statement: usize) {
        self.hoist_where(span, statement, |_| true);
    }

    pub(super) fn hoist_where(
        &mut self,
        span: Span,
        statement: usize,
        is_wanted: impl Fn(Storage) -> bool,
    ) {
        let module = self.module.clone();
        let Some(scope) = module.bindings.scopes.get(&span) else { return };
        let first = scope.hoisted.partition_point(|hoisted| hoisted.before < statement);
        for hoisted in scope.hoisted[first..].iter().take_while(|it| it.before == statement) {
            if !is_wanted(module.bindings[hoisted.binding].storage) {
                continue;
            }
            let syntax = FunctionSyntax::function(hoisted.function, FunctionKind::Ordinary);
            let name = self.key(module.bindings[hoisted.binding].name);
            let closure = self.closure(syntax, Name::Known(name));
            self.initialize(hoisted.binding, closure);
        }
    }

    /// Gives the next iteration of a `for` its own copies of the variables that closures share.
    pub(super) fn renew_cells(&mut self, span: Span) {
        let module = self.module.clone();
        for &id in module.bindings.scopes.get(&span).iter().flat_map(|scope| &scope.bindings) {
            if module.bindings[id].storage == Storage::Cell && module.bindings[id].is_mutable {
                let value = self.load(&module, id, false);
                let cell = self.emit(Op::NewCell, &[value]);
                self.fill_slot(id, cell);
            }
        }
    }

    /// Runs the binding's declaration.
    pub(super) fn initialize(&mut self, id: BindingId, value: ValueId) {
        self.name_value(value, id);
        self.note_class(id, value);
        let binding = &self.module.bindings[id];
        if binding.storage == Storage::Cell && !binding.is_preallocated {
            let cell = self.emit(Op::NewCell, &[value]);
            self.fill_slot(id, cell);
        } else {
            self.store(id, value);
        }
    }

    pub(super) fn store(&mut self, id: BindingId, value: ValueId) {
        let module = self.module.clone();
        if let Some(name) = self.shared_name(&module, id) {
            return self.initialize_variable(name, module.bindings[id].kind, value);
        }
        if module.interface.global_properties.contains(&id) {
            return self.set_global(module.bindings[id].name, value);
        }
        match module.bindings[id].storage {
            Storage::Local => self.fill_slot(id, value),
            Storage::Cell => {
                let cell = self.slot_value((module.file, id));
                self.emit(Op::StoreCell, &[cell, value]);
            }
            Storage::Global => {
                let global = self.global(&module, id);
                self.emit(Op::StoreGlobal(global), &[value]);
            }
        }
    }

    /// `is_checked` says that the read may happen in the dead zone, if the binding has one.
    pub(super) fn load(
        &mut self,
        module: &Rc<Module<'a>>,
        id: BindingId,
        is_checked: bool,
    ) -> ValueId {
        if let Some(name) = self.shared_name(module, id) {
            return if is_checked {
                self.read_variable(name, true)
            } else {
                self.peek_variable(name)
            };
        }
        let binding = &module.bindings[id];
        if module.interface.global_properties.contains(&id) {
            return self.implicit_global("global_get", binding.name);
        }
        let value = match binding.storage {
            Storage::Local => self.slot_value((module.file, id)),
            Storage::Cell => {
                let cell = self.slot_value((module.file, id));
                self.emit(Op::LoadCell, &[cell])
            }
            Storage::Global if module.is_built_in() => {
                let place = self.package_place(module, id);
                return self.read_place(place);
            }
            Storage::Global => {
                let global = self.global(module, id);
                self.emit(Op::LoadGlobal(global), &[])
            }
        };
        if binding.storage != Storage::Local {
            self.frame.builder.body[value].name = Some(binding.name.into());
        }
        if !is_checked || binding.start != Some(Constant::Hole) {
            return value;
        }
        let name = self.key(binding.name);
        self.emit(Op::CheckInitialized(name), &[value])
    }

    /// Reads a binding of the current module, with a check if any use needs one.
    pub(super) fn read(&mut self, id: BindingId) -> ValueId {
        self.load(&self.module.clone(), id, true)
    }

    pub(super) fn assign(&mut self, id: BindingId, is_checked: bool, value: ValueId) {
        if is_checked {
            self.read(id);
        }
        if self.module.bindings[id].is_own_name && self.is_sloppy() {
            return;
        }
        let value = self.conform(value, self.demand_of(id));
        if self.module.bindings[id].kind == Kind::Const {
            self.throw_type_error("Assignment to constant variable.");
        } else if let Some(name) = self.shared_name(&self.module, id) {
            self.store_variable(name, value);
        } else {
            self.store(id, value);
        }
    }

    /// `undefined` where the syntax has no such binding, as for `this` in an ES module's own code.
    pub(super) fn read_hidden(&mut self, span: Span, role: Role) -> ValueId {
        match self.module.bindings.hidden(span, role) {
            Some(binding) => self.read(binding),
            None if role == Role::This && self.module.is_script() => self.global_object(),
            None if role == Role::This && !self.module.is_es_module() => {
                self.part(&self.module.clone(), Part::FirstExports)
            }
            None => self.undefined(),
        }
    }

    /// Gives a nameless binding its value, if anything reads it.
    pub(super) fn provide(
        &mut self,
        span: Span,
        role: Role,
        make: impl FnOnce(&mut Self) -> ValueId,
    ) {
        if let Some(binding) = self.module.bindings.used(span, role) {
            let value = make(self);
            self.initialize(binding, value);
        }
    }
}
