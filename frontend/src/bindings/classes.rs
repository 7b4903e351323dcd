//! Walks a class: its heritage, its keys, its functions, and then its static initialisers.

use oxc_ast::ast::{Class, ClassElement, MethodDefinitionKind, PrivateIdentifier, PropertyKey};
use oxc_ast_visit::VisitJs;
use rustc_hash::FxHashMap;

use super::collect::Collector;
use super::functions::Receiver;
use super::{BindingId, Kind, PrivateName, Role};
use crate::function_syntax::FunctionSyntax;
use crate::members::{as_field, fields, is_decorated, methods};

impl<'a> Collector<'a, '_> {
    /// `guard` is the binding that alone receives the class, if there is one.
    pub fn class(&mut self, class: &'a Class<'a>, guard: Option<BindingId>) {
        self.visit_decorators(&class.decorators);
        let is_decorated = is_decorated(class);
        self.in_scope(class.body.span, |this| {
            this.make_module_level();
            let name = class.name().map_or("class", |name| name.as_str());
            let itself = this.declare_hidden(class.span, Role::Class, name, Kind::Const);
            let home = this.declare_hidden(class.span, Role::Home, "home", Kind::Hidden);
            let symbol = class.id.as_ref().map(BindingId::of);
            this.class_names.extend(symbol.map(|symbol| (symbol, itself)));

            if let Some(heritage) = class.heritage_expression() {
                this.visit_expression(heritage);
                if heritage.get_identifier_reference().is_some()
                    && let Some(parent) = this.survey.uses.last_mut()
                {
                    parent.heir = Some(itself);
                }
            }
            let private_methods = this.declare_private_names(class);
            let first = this.survey.uses.len();
            this.class_keys(class);
            // A computed key is evaluated before any private method exists.
            for &binding in &private_methods {
                if this.survey.uses[first..].iter().any(|it| it.binding == Some(binding)) {
                    this.allow_early_use(binding);
                }
            }
            if is_decorated {
                this.declare_hidden(class.span, Role::Decoration, "decoration", Kind::Hidden);
                let original =
                    this.declare_hidden(class.span, Role::Undecorated, name, Kind::Hidden);
                // A decorator can call a method before any of these exists.
                for &binding in private_methods.iter().chain(&[home, itself, original]) {
                    this.allow_early_use(binding);
                }
            }
            this.class_functions(class, itself, home);
            for binding in private_methods.into_iter().chain([home, itself]) {
                this.mark_ready(binding);
            }
            match guard.filter(|_| !is_decorated) {
                Some(guard) => this.survey.declarations[guard.0].leads_to.push(itself),
                None => this.survey.declarations[itself.0].escapes = true,
            }
            this.static_initializers(class, itself);

            this.private_scopes.pop();
            this.class_names.retain(|_, inner| *inner != itself);
        });
    }

    fn allow_early_use(&mut self, binding: BindingId) {
        self.survey.bindings.all[binding.0].kind = Kind::Const;
        self.survey.declarations[binding.0].is_unordered = true;
    }

    /// Gives the bindings of the private methods and accessors.
    fn declare_private_names(&mut self, class: &'a Class<'a>) -> Vec<BindingId> {
        let unbound = |key| PrivateName { key, method: None, getter: None, setter: None };
        let mut names = FxHashMap::default();
        let mut bindings = Vec::new();
        for name in fields(class).filter_map(|field| field.key.private_name()) {
            names.insert(name.as_str(), unbound(self.keys.symbol(&format!("#{name}"), true)));
        }
        for method in methods(class) {
            let Some(name) = method.key.private_name().map(|name| name.as_str()) else { continue };
            let brand = self.survey.bindings.brands.entry((class.span, method.r#static));
            let brand = *brand.or_insert_with(|| self.keys.symbol(&format!("#{name}"), true));
            let binding = self.declare_hidden(method.span, Role::PrivateMethod, name, Kind::Hidden);
            let private = names.entry(name).or_insert(unbound(brand));
            match method.kind {
                MethodDefinitionKind::Get => private.getter = Some(binding),
                MethodDefinitionKind::Set => private.setter = Some(binding),
                _ => private.method = Some(binding),
            }
            bindings.push(binding);
        }
        self.private_scopes.push(names);
        bindings
    }

    pub fn use_private_name(&mut self, identifier: &PrivateIdentifier<'a>) {
        let mut scopes = self.private_scopes.iter().rev();
        let Some(&name) = scopes.find_map(|names| names.get(identifier.name.as_str())) else {
            return;
        };
        self.survey.bindings.private_names.insert(identifier.span, name);
        for binding in [name.method, name.getter, name.setter].into_iter().flatten() {
            self.add_use(Some(binding));
        }
    }

    fn class_keys(&mut self, class: &'a Class<'a>) {
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                    self.visit_decorators(&method.decorators);
                    if !matches!(method.key, PropertyKey::PrivateIdentifier(_)) {
                        self.visit_property_key(&method.key);
                    }
                }
                _ => {
                    let Some(field) = as_field(element) else { continue };
                    field.decorators.iter().for_each(|it| self.visit_decorator(it));
                    self.visit_property_key(field.key);
                    if field.is_accessor && !field.key.is_private_identifier() {
                        let name = field.key.static_name().unwrap_or_default();
                        let key = self.keys.symbol(&format!("#{name}"), true);
                        self.survey.bindings.storage_keys.insert(field.span, key);
                    }
                    if field.computed {
                        self.declare_hidden(field.span, Role::FieldKey, "key", Kind::Hidden);
                    }
                }
            }
        }
    }

    fn class_functions(&mut self, class: &'a Class<'a>, itself: BindingId, home: BindingId) {
        let static_home = self.survey.bindings.hidden(class.span, Role::Undecorated);
        // Decorators get hold of methods without naming the class.
        let guard = Some(itself).filter(|_| static_home.is_none());
        for method in methods(class) {
            let home = if method.r#static { static_home.unwrap_or(itself) } else { home };
            self.function(FunctionSyntax::method(class, method), guard, Some(home));
        }
        self.function(FunctionSyntax::constructor(class, false), Some(itself), Some(home));
        self.in_unit(Some(itself), |this| {
            // Nothing in this scope needs making on entry, so lowering never enters it.
            this.in_scope(oxc_span::Span::empty(class.span.start), |this| {
                let instance =
                    this.declare_hidden(class.span, Role::Instance, "this", Kind::Hidden);
                this.context.receiver =
                    Receiver { this: Some(instance), home: Some(home), ..Receiver::default() };
                this.add_use(this.survey.bindings.hidden(class.span, Role::Decoration));
                for field in fields(class).filter(|field| !field.r#static) {
                    this.add_use(this.survey.bindings.hidden(field.span, Role::FieldKey));
                    field.value.iter().for_each(|value| this.visit_expression(value));
                }
            });
        });
    }

    /// They run as part of the code around the class, with the class as `this`.
    fn static_initializers(&mut self, class: &'a Class<'a>, itself: BindingId) {
        let original = self.survey.bindings.hidden(class.span, Role::Undecorated);
        self.context.receiver =
            Receiver { this: Some(itself), home: original.or(Some(itself)), ..Receiver::default() };
        for element in &class.body.body {
            if let ClassElement::StaticBlock(block) = element {
                self.in_var_scope(block.span, |this| this.statement_list(&block.body));
            } else if let Some(field) = as_field(element).filter(|field| field.r#static) {
                let first = self.survey.uses.len();
                field.value.iter().for_each(|value| self.visit_expression(value));
                let mut uses = self.survey.uses[first..].iter();
                if original.is_none() && uses.all(|it| it.binding != Some(itself)) {
                    self.survey.bindings.independent_fields.insert(field.span);
                }
            }
        }
    }
}
