//! The entry function: every module's own code in order, their namespace objects, then the jobs.

use std::rc::Rc;

use morph_abi::{Anchor, attribute};
use morph_nir::{Constant, Definition, GlobalId, Op, Program};
use morph_ssa::{BlockId, FileId, ValueId};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::objects::{Name, PendingObject};
use crate::bindings::MODULE_SCOPE;
use crate::diagnostic::Diagnostic;
use crate::modules::{Graph, Linker, Module, Resolution};
use crate::packages::Packages;

/// Lowers the program's own code, and sets its entry.
pub fn modules<'a>(
    program: &mut Program,
    packages: &mut Packages<'a>,
    graph: &Graph<'a>,
) -> Vec<Diagnostic> {
    let Some(main) = graph.entry.map(|file| graph.module(file)) else { return Vec::new() };
    let mut lowerer = Lowerer::new(program, packages, graph, main.clone());
    let entry = lowerer.synthetic("main");
    let entry = lowerer.program.functions.alloc(entry);
    lowerer.program.entry = entry;
    lowerer.outermost(entry, |this| {
        this.frame.is_once = true;
        if main.bindings.has_top_level_await && !graph.is_deferred(&main) {
            let promise = this.operation("async_start", &[]);
            this.run_async(promise, |this| {
                this.evaluate_modules();
                this.complete(None);
            });
        } else {
            this.evaluate_modules();
        }
        this.operation(if main.is_es_module() { "run_jobs" } else { "run_jobs_after_script" }, &[]);
        this.complete(None);
    });
    lowerer.diagnostics
}

/// A place in the entry function that is filled in later.
#[derive(Clone, Copy)]
struct Gap {
    open: BlockId,
    next: BlockId,
}

impl<'a> Lowerer<'a, '_> {
    fn leave_gap(&mut self) -> Gap {
        let gap = Gap { open: self.frame.builder.pause(), next: self.new_block() };
        self.enter(gap.next);
        gap
    }

    pub(super) fn evaluate_modules(&mut self) {
        // A cycle can call a module's functions, and use its namespace, before the module has run.
        let mut gaps: FxHashMap<FileId, Gap> = FxHashMap::default();
        let (graph, parts) = (self.graph, self.leave_gap());
        let mut start = self.leave_gap();
        for module in &graph.modules {
            self.module = module.clone();
            if graph.is_deferred(module) {
                self.define_deferred();
            } else if !self.has_run() {
                self.check_links();
                self.enter_scope(MODULE_SCOPE);
            }
            if module.is_exposed_early {
                gaps.insert(module.file, self.leave_gap());
            }
        }
        for module in &graph.modules {
            self.module = module.clone();
            if graph.is_deferred(module) {
                if graph.is_started_by_entry(module) {
                    self.start_deferred(module);
                }
                continue;
            }
            self.module_statements();
            if !module.is_exposed_early {
                gaps.insert(module.file, self.leave_gap());
            }
        }

        // Only now is it known which namespaces are needed, and making one can ask for another.
        let (main, end) = (self.module.clone(), self.frame.builder.pause());
        let mut index = 0;
        while let Some((module, global)) = self.namespaces.get(index).cloned() {
            if module.is_built_in() {
                let open = self.new_block();
                self.enter(start.open);
                gaps.insert(module.file, self.leave_gap());
                self.jump(open);
                start.open = open;
            }
            if let Some(gap) = gaps.remove(&module.file) {
                self.module = module;
                self.enter(gap.open);
                let object = self.make_namespace(false);
                self.emit(Op::StoreGlobal(global), &[object]);
                self.jump(gap.next);
            }
            index += 1;
        }
        for gap in gaps.into_values().chain([start]) {
            self.enter(gap.open);
            self.jump(gap.next);
        }
        self.enter(parts.open);
        self.make_parts();
        self.jump(parts.next);
        self.module = main;
        self.enter(end);
    }

    pub(super) fn namespace_object(&mut self, module: Rc<Module<'a>>) -> ValueId {
        let global = self.namespace_global(module);
        self.emit(Op::LoadGlobal(global), &[])
    }

    pub(super) fn namespace_global(&mut self, module: Rc<Module<'a>>) -> GlobalId {
        let known = self.namespaces.iter().find(|(other, _)| other.file == module.file);
        known.map(|&(_, global)| global).or(self.earlier_namespace(&module)).unwrap_or_else(|| {
            // A cycle can look at a CommonJS module's namespace before there is one.
            let initial = (!module.is_es_module()).then_some(Constant::Undefined);
            let global = self.new_global("namespace", initial);
            self.namespaces.push((module, global));
            global
        })
    }

    /// The current module's namespace. An export that may yet change is an accessor.
    pub(super) fn make_namespace(&mut self, is_marked: bool) -> ValueId {
        let module = self.module.clone();
        let mut pending = PendingObject::new(self.constant(Constant::Null));
        let mut names = self.export_names(&module);
        names.extend(self.default_members(&module));
        if is_marked {
            names.insert("__esModule");
        }
        for name in names {
            if is_marked && name == "__esModule" {
                let (name, yes) = (Name::Known(self.key(name)), self.boolean(true));
                self.add_property(&mut pending, name, Definition::Data, yes, attribute::ENUMERABLE);
                continue;
            }
            let Some(export) = self.resolve_export(&module, name) else { continue };
            let (Resolution::Binding(owner, _)
            | Resolution::Namespace(owner)
            | Resolution::Property(owner, _)) = &export
            else {
                continue;
            };
            let is_mutable =
                matches!(export, Resolution::Binding(_, it) if owner.bindings[it].is_mutable);
            let (definition, value) =
                if is_mutable || module.is_exposed_early || owner.is_exposed_early {
                    let declaration = self.synthetic(name);
                    let getter = self.nested(declaration, false, |this| {
                        let value = this.read_export(export);
                        this.complete(Some(value));
                    });
                    (Definition::Getter, self.instantiate(getter))
                } else {
                    (Definition::Data, self.read_export(export))
                };
            let name = Name::Known(self.key(name));
            self.add_property(&mut pending, name, definition, value, attribute::ENUMERABLE);
        }
        if let Constant::Key(tag) = self.program.anchor(Anchor::ToStringTagSymbol) {
            let value = self.string("Module");
            self.add_property(&mut pending, Name::Known(tag), Definition::Data, value, 0);
        }
        let namespace = self.create(&mut pending);
        self.operation("namespace_finish", &[namespace]);
        namespace
    }

    fn read_export(&mut self, export: Resolution<'a>) -> ValueId {
        match export {
            Resolution::Binding(module, binding) => self.load(&module, binding, true),
            other => {
                let place = self.linked_place(other);
                self.read_place(place)
            }
        }
    }
}
