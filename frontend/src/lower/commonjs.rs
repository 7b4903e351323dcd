//! CommonJS and JSON modules: `module`, `exports`, and running each on its first `require`.

use std::rc::Rc;

use morph_nir::{Access, Constant, Op, Test};
use morph_ssa::ValueId;

use super::Lowerer;
use super::deferred::Part;
use super::names::COMMONJS_NAMES;
use crate::bindings::{Kind, MODULE_SCOPE};
use crate::modules::{Format, Module};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn start_commonjs(&mut self, module: &Rc<Module<'a>>) {
        let (starter, this) = (self.part(module, Part::Starter), self.undefined());
        self.call("require", starter, this, &[]);
    }

    pub(super) fn current_exports(&mut self, module: &Rc<Module<'a>>) -> ValueId {
        let object = self.part(module, Part::Object);
        self.get(object, "exports")
    }

    pub(super) fn replace_exports(&mut self, value: ValueId) {
        let (object, key) = (self.part(&self.module.clone(), Part::Object), self.string("exports"));
        self.set(object, key, value);
    }

    pub(super) fn module_object(&mut self, exports: ValueId) -> ValueId {
        let (path, filename) = (self.folder_name(), self.file_name());
        let is_main = self.graph.entry == Some(self.module.file);
        let id = if is_main { self.string(".") } else { filename };
        let loaded = self.boolean(false);
        self.record(&[
            ("id", id),
            ("path", path),
            ("exports", exports),
            ("filename", filename),
            ("loaded", loaded),
        ])
    }

    /// A function that runs the current module, unless that has begun.
    pub(super) fn commonjs_starter(&mut self) -> ValueId {
        let module = self.module.clone();
        if self.graph.demand(&module).is_none() {
            return self.thunk(true, Self::commonjs_code);
        }
        let has_begun = self.new_global("begun", Some(Constant::Bool(false)));
        let has_failed = self.new_global("failed", Some(Constant::Bool(false)));
        let failure = self.new_global("failure", Some(Constant::Undefined));
        let run = move |this: &mut Self| {
            let yes = this.boolean(true);
            this.emit(Op::StoreGlobal(has_begun), &[yes]);
            this.frame.is_once = true;
            let (code, nothing) = (this.thunk(true, Self::commonjs_code), this.undefined());
            this.catching(
                |this| _ = this.call("require", code, nothing, &[]),
                |this, error| {
                    this.emit(Op::StoreGlobal(has_failed), &[yes]);
                    this.emit(Op::StoreGlobal(failure), &[error]);
                    this.throw(error);
                },
            );
            let (object, key) = (this.part(&module, Part::Object), this.string("loaded"));
            this.set(object, key, yes);
            this.publish_exports();
        };
        self.thunk(false, |this| {
            let has_failed = this.emit(Op::LoadGlobal(has_failed), &[]);
            this.when(has_failed, true, |this| {
                let error = this.emit(Op::LoadGlobal(failure), &[]);
                this.throw(error);
            });
            let has_begun = this.emit(Op::LoadGlobal(has_begun), &[]);
            this.when(has_begun, false, run);
        })
    }

    fn commonjs_code(&mut self) {
        let module = self.module.clone();
        if let Some(earlier) = self.earlier_starter() {
            let nothing = self.undefined();
            self.call("require", earlier, nothing, &[]);
            return;
        }
        if module.origin.format == Format::Json {
            let text = self.string(&self.program.files[module.file].text.clone());
            let value = self.operation("json_module", &[text]);
            return self.replace_exports(value);
        }
        for &id in &module.interface.global_properties {
            self.implicit_global("global_declare", module.bindings[id].name);
        }
        self.enter_scope(MODULE_SCOPE);
        // `var exports` names the variable that exists already.
        for &id in module.bindings.scopes.get(&MODULE_SCOPE).iter().flat_map(|it| &it.bindings) {
            let binding = &module.bindings[id];
            if binding.kind == Kind::Var
                && COMMONJS_NAMES.contains(&binding.name)
                && !module.is_script()
            {
                let value = self.part(&module, Part::Variable(binding.name));
                self.store(id, value);
            }
        }
        self.statements(MODULE_SCOPE, &module.syntax.body);
    }

    /// Gives ES modules what they import from the current module.
    fn publish_exports(&mut self) {
        let module = self.module.clone();
        let Some(demand) = self.graph.demand(&module) else { return };
        if demand.names.is_empty() && !demand.needs_namespace {
            return;
        }
        let exports = self.current_exports(&module);
        for &name in &demand.names {
            let value = self.commonjs_export(exports, name);
            self.store_part(Part::Export(name), value);
        }
        if demand.needs_namespace && self.earlier_namespace(&module).is_none() {
            let has_names = self.boolean(module.origin.format == Format::CommonJs);
            let namespace = self.operation("commonjs_namespace", &[exports, has_names]);
            let global = self.namespace_global(module);
            self.emit(Op::StoreGlobal(global), &[namespace]);
        }
    }

    fn commonjs_export(&mut self, exports: ValueId, name: &str) -> ValueId {
        if matches!(name, "default" | "module.exports") {
            return exports;
        }
        let (is_object, key) = (self.test(Test::IsObject, exports), self.string(name));
        let own = |this: &mut Self| this.emit(Op::Get(Access::Own), &[exports, key]);
        self.select(is_object, own, Self::undefined)
    }

    /// Reads what `Resolution::Property` stands for.
    pub(super) fn exported_property(&mut self, module: &Rc<Module<'a>>, name: &'a str) -> ValueId {
        if module.is_built_in() {
            let owner = self.export_place(module, "default");
            let owner = self.read_place(owner);
            return self.get(owner, name);
        }
        if self.graph.demand(module).is_some_and(|demand| demand.names.contains(name)) {
            return self.part(module, Part::Export(name));
        }
        let exports = self.current_exports(module);
        self.commonjs_export(exports, name)
    }
}
