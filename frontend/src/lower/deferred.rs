//! Modules that run when asked to. Each becomes closures that the entry function makes as it starts.
//! A module's code still runs at most once, so it keeps its globals and its static objects.

use std::rc::Rc;

use morph_abi::Anchor;
use morph_nir::{Constant, Global, GlobalId, Op};
use morph_ssa::{Terminator, ValueId};
use rustc_hash::FxHashSet;

use super::Lowerer;
use super::objects::PendingObject;
use crate::bindings::{MODULE_SCOPE, Storage};
use crate::modules::{Linker, Module};

/// A value that belongs to a module, and that lives in a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part<'a> {
    /// An ES module's record of evaluation, or the function that runs a CommonJS module.
    Starter,
    /// `import.meta`.
    Meta,
    /// What `require` gives for an ES module.
    Required,
    /// CommonJS's `module`, before any assignment to that name.
    Object,
    /// `module.exports` as it was at first, which is also `this`.
    FirstExports,
    /// One of the variables that CommonJS provides.
    Variable(&'a str),
    /// What a declaration imports from a CommonJS module: its value as the module finished.
    Export(&'a str),
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn new_global(&mut self, name: &str, initial: Option<Constant>) -> GlobalId {
        self.program.globals.alloc(Global { name: name.to_owned(), initial })
    }

    pub(super) fn part_global(&mut self, module: &Rc<Module<'a>>, part: Part<'a>) -> GlobalId {
        if let Some(&global) = self.parts.get(&(module.file, part)) {
            return global;
        }
        let global = match part {
            Part::Starter | Part::Required => self.new_global("module", None),
            Part::Export(name) => self.new_global(name, Some(Constant::Undefined)),
            Part::Meta | Part::Object | Part::FirstExports | Part::Variable(_) => {
                self.unmade_parts.push((module.clone(), part));
                self.new_global("module", None)
            }
        };
        self.parts.insert((module.file, part), global);
        global
    }

    pub(super) fn part(&mut self, module: &Rc<Module<'a>>, part: Part<'a>) -> ValueId {
        let global = self.part_global(module, part);
        self.emit(Op::LoadGlobal(global), &[])
    }

    pub(super) fn store_part(&mut self, part: Part<'a>, value: ValueId) {
        let global = self.part_global(&self.module.clone(), part);
        self.emit(Op::StoreGlobal(global), &[value]);
    }

    /// A closure without parameters. With `is_once`, its code runs at most once.
    pub(super) fn thunk(&mut self, is_once: bool, lower: impl FnOnce(&mut Self)) -> ValueId {
        let declaration = self.synthetic("module");
        let closure = self.nested(declaration, false, |this| {
            this.frame.is_once = is_once;
            lower(this);
            this.complete(None);
        });
        let mut pending = PendingObject::new(self.anchor(Anchor::FunctionPrototype));
        pending.closure = Some(closure);
        pending.is_once = self.frame.is_once;
        self.create(&mut pending)
    }

    /// Makes the current module's starter.
    pub(super) fn define_deferred(&mut self) {
        let module = self.module.clone();
        let starter =
            if module.is_es_module() { self.record_of() } else { self.commonjs_starter() };
        self.store_part(Part::Starter, starter);
    }

    fn record_of(&mut self) -> ValueId {
        let (module, graph) = (self.module.clone(), self.graph);
        if module.is_exposed_early && !self.has_run() {
            // A cycle can call these before the module starts.
            self.hoist_where(MODULE_SCOPE, 0, |storage| storage == Storage::Global);
        }
        let link = self.thunk(true, |this| {
            this.check_links();
            if let Some(earlier) = this.earlier_starter() {
                let record = this.part(&module, Part::Starter);
                this.operation("module_depend", &[record, earlier]);
            }
            for imported in graph.imports(&module) {
                if imported.is_es_module() {
                    let records = [&module, &imported].map(|it| this.part(it, Part::Starter));
                    this.operation("module_depend", &records);
                } else {
                    this.start_commonjs(&imported);
                }
            }
        });
        let has_await = module.bindings.has_top_level_await;
        let run = self.thunk(true, |this| {
            if !has_await {
                return this.deferred_code();
            }
            let promise = this.operation("async_start", &[]);
            this.run_async(promise, |this| {
                this.deferred_code();
                this.complete(None);
            });
            this.terminate(Terminator::Return(Some(promise)));
        });
        let flags = [self.boolean(has_await), self.boolean(module.is_exposed_early)];
        self.operation("module_create", &[link, run, flags[0], flags[1]])
    }

    fn deferred_code(&mut self) {
        let module = self.module.clone();
        if !self.has_run() {
            self.allocate_scope(MODULE_SCOPE);
            let is_left = |storage| storage != Storage::Global || !module.is_exposed_early;
            self.hoist_where(MODULE_SCOPE, 0, is_left);
            self.statements(MODULE_SCOPE, &module.syntax.body);
        }
        let Some(demand) = self.graph.demand(&module) else { return };
        let is_made = module.is_exposed_early || self.earlier_namespace(&module).is_some();
        if !is_made && (demand.needs_namespace || demand.is_required) {
            let namespace = self.make_namespace(false);
            let global = self.namespace_global(module.clone());
            self.emit(Op::StoreGlobal(global), &[namespace]);
        }
        if demand.is_required {
            let required = self.required_value();
            self.store_part(Part::Required, required);
        }
    }

    fn required_value(&mut self) -> ValueId {
        let module = self.module.clone();
        let names = self.export_names(&module);
        if names.contains("module.exports") {
            let place = self.export_place(&module, "module.exports");
            return self.read_place(place);
        }
        // Compiled CommonJS looks for this mark before it trusts `default`.
        if names.contains("default") && !names.contains("__esModule") {
            return self.make_namespace(true);
        }
        self.namespace_object(module)
    }

    /// Starts a deferred module from the entry function.
    pub(super) fn start_deferred(&mut self, module: &Rc<Module<'a>>) {
        if module.is_es_module() {
            let record = self.part(module, Part::Starter);
            self.operation("module_start", &[record]);
        } else {
            self.start_commonjs(module);
        }
    }

    /// Makes the parts that some code uses, each before those that are made from it.
    pub(super) fn make_parts(&mut self) {
        let mut made = FxHashSet::default();
        while let Some((module, part)) = self.unmade_parts.pop() {
            self.make_part(&module, part, &mut made);
        }
    }

    fn make_part(
        &mut self,
        module: &Rc<Module<'a>>,
        part: Part<'a>,
        made: &mut FxHashSet<GlobalId>,
    ) {
        if self.earlier_part(module, part).is_some() || !made.insert(self.part_global(module, part))
        {
            return;
        }
        let main = self.graph.entry.map(|file| self.graph.module(file));
        let source = match part {
            Part::Object | Part::Variable("exports") => Some((module.clone(), Part::FirstExports)),
            Part::Variable("module") => Some((module.clone(), Part::Object)),
            Part::Variable("require") => {
                main.filter(|main| !main.is_es_module()).map(|main| (main, Part::Object))
            }
            _ => None,
        };
        let source = match source {
            Some((owner, source)) => {
                self.make_part(&owner, source, made);
                self.part(&owner, source)
            }
            None => self.undefined(),
        };
        self.module = module.clone();
        let value = match part {
            Part::Meta => self.import_meta(),
            Part::FirstExports => self.record(&[]),
            Part::Object => self.module_object(source),
            Part::Variable("require") => self.operation("require_function", &[source]),
            Part::Variable("__filename") => self.file_name(),
            Part::Variable("__dirname") => self.folder_name(),
            _ => source,
        };
        self.store_part(part, value);
    }
}
