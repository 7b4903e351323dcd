//! Lowers the program's own instructions for a reader: one call for each operation that would take
//! more, constants under their names, and one line for setting up classes.

use morph_nir::facts::{Name, Resolution, SiteId};
use morph_nir::{Access, Constant, GlobalId, Op as Nir};
use morph_ssa::{BlockId, ValueId};
use rustc_hash::FxHashMap;

use super::arithmetic::routine_of;
use super::function::FunctionLowering;
use super::outline::has_branches;
use super::representation::Operand;
use super::signature::Input;
use crate::Inst;

fn snake_case(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars().take_while(char::is_ascii_alphanumeric) {
        text.extend((letter.is_ascii_uppercase() && !text.is_empty()).then_some('_'));
        text.push(letter.to_ascii_lowercase());
    }
    text
}

impl FunctionLowering<'_, '_> {
    /// The parameter that holds an argument, if the signature keeps it although it is constant.
    pub fn constant_argument(&self, value: ValueId) -> Option<Operand> {
        let (source, ty) = (&self.instance.body[value], self.instance.type_of(value));
        let kept = match source.inst {
            Nir::Argument(position) => self.inputs.get(&Input::Argument(position)),
            Nir::Narrow { .. } => self.values.get(&source.operands[0]),
            _ => None,
        };
        kept.copied().filter(|kept| kept.ty == ty && self.facts.is_constant(ty))
    }

    /// Whether reading the method can neither fail nor give another function later.
    fn is_fixed_method(&self, read: ValueId) -> bool {
        let (facts, operands) = (self.facts, &self.instance.body[read].operands);
        let receiver = self.instance.type_of(operands[0]);
        let Some(Constant::Key(key)) = facts.only_primitive(self.instance.type_of(operands[1]))
        else {
            return false;
        };
        let is_fixed = |site: SiteId| match facts.resolve(self.program, site, key) {
            Resolution::Inherited(holder) => {
                facts.sites[site].keeps_fields()
                    && facts.is_constant(facts.content(self.program, holder, Name::Key(key)))
            }
            _ => false,
        };
        facts.keep_sites(receiver, |site| !is_fixed(site)).is_never()
    }

    pub fn find_deferred_methods(&mut self, blocks: &[BlockId]) {
        let (instance, body) = (self.instance, &self.instance.body);
        let mut uses: FxHashMap<ValueId, u32> = FxHashMap::default();
        blocks
            .iter()
            .flat_map(|&block| body.uses_in(block))
            .for_each(|used| *uses.entry(used).or_default() += 1);
        for call in instance.reached().filter(|&call| matches!(body[call].inst, Nir::Call { .. })) {
            let read = body[call].operands[0];
            if body[read].inst == Nir::Get(Access::Ordinary)
                && uses[&read] == 1
                && self.is_fixed_method(read)
            {
                self.deferred.insert(read);
            }
        }
    }

    /// Whether the instruction only fills in a static function or prototype, with constants.
    fn is_definition(&self, value: ValueId) -> bool {
        let source = &self.instance.body[value];
        let is_constant = |value: &ValueId| self.facts.is_constant(self.instance.type_of(*value));
        let is_unnamed = |value: &ValueId| is_constant(value) && !self.values.contains_key(value);
        let is_of_kind = match &source.inst {
            Nir::NewObject(object) => object.once,
            Nir::Constant(constant) => {
                source.name.is_none() || !matches!(constant, Constant::Number(_))
            }
            other => matches!(other, Nir::Define { .. }),
        };
        is_of_kind && is_constant(&value) && source.operands.iter().all(is_unnamed)
    }

    /// Lowers the definitions that the instructions start with, as one call, and gives the rest.
    pub fn lower_definitions<'v>(&mut self, values: &'v [ValueId]) -> &'v [ValueId] {
        let body = &self.instance.body;
        let starts = |&first: &ValueId| matches!(&body[first].inst, Nir::NewObject(it) if it.once && !it.fields.is_empty());
        if !self.is_legible || !values.first().is_some_and(starts) {
            return values;
        }
        // The last instruction of a block may have a handler of its own.
        let count = values[..values.len() - 1]
            .iter()
            .take_while(|&&value| self.is_definition(value))
            .count();
        if count > 0 {
            let mark = self.mark();
            for &value in &values[..count] {
                self.current = Some(value);
                self.lower_value(value);
            }
            let extract = self.extract(mark, &[], None);
            self.call_extract(mark, "define_classes", extract, None);
        }
        &values[count..]
    }

    fn name_of_operation(&self, value: ValueId) -> String {
        let source = &self.instance.body[value];
        let key = source.operands.get(1).map(|&key| self.instance.type_of(key));
        let property = match key.and_then(|key| self.facts.only_primitive(key)) {
            Some(Constant::Key(key)) => Some(self.unit.key_text(key)),
            _ => None,
        };
        match (&source.inst, property) {
            (Nir::Get(_), Some(name)) => format!("get_{name}"),
            (Nir::Get(_), None) => "at".into(),
            (Nir::Set(_) | Nir::Define { .. }, Some(name)) => format!("set_{name}"),
            (Nir::Set(_) | Nir::Define { .. }, None) => "set_at".into(),
            (Nir::Call { callee_text, .. } | Nir::Construct { callee_text, .. }, _) => {
                let callee = self.unit.key_text(*callee_text);
                format!("call_{}", callee.rsplit('.').next().unwrap_or_default())
            }
            (Nir::NewObject(object), _) if object.once => {
                format!("define_{}", source.name.as_deref().unwrap_or("prototype"))
            }
            (Nir::Binary(op), _) => routine_of(*op).into(),
            (Nir::Unary(op), _) => snake_case(&format!("{op:?}")),
            (Nir::Test(test), _) => snake_case(&format!("{test:?}")),
            (other, _) => snake_case(&format!("{other:?}")),
        }
    }

    /// A number that the source names, although the facts say what it is.
    fn named_number(&mut self, value: ValueId) -> Option<Operand> {
        let (source, ty) = (&self.instance.body[value], self.instance.type_of(value));
        let Some(Constant::Number(number)) = self.facts.only_primitive(ty) else { return None };
        let name = match source.inst {
            Nir::LoadGlobal(global) => self.program.globals[global].name.as_str().into(),
            _ => source.name.clone().filter(|_| matches!(source.inst, Nir::Constant(_)))?,
        };
        let constant = self.constant_of(ty)?;
        self.build.body[constant.id].name = Some(name.clone());
        let constants = &mut self.unit.module.description.constants;
        if number.is_finite() && !constants.contains(&(name.clone(), number)) {
            constants.push((name, number));
        }
        Some(constant)
    }

    /// Makes the constant operands ahead of the operation, so that they show as arguments. The
    /// name of a property shows in the function's name instead.
    fn make_constant_operands(&mut self, value: ValueId) -> Vec<ValueId> {
        let source = &self.instance.body[value];
        let has_key = matches!(source.inst, Nir::Get(_) | Nir::Set(_) | Nir::Define { .. });
        let mut made = Vec::new();
        for (position, &operand) in source.operands.iter().enumerate() {
            let is_argument = match self.facts.only_primitive(self.instance.type_of(operand)) {
                Some(Constant::Key(_)) => !(has_key && position == 1),
                Some(constant) => matches!(constant, Constant::Number(_) | Constant::Bool(_)),
                None => false,
            };
            if is_argument && !self.values.contains_key(&operand) {
                let constant = self.value(operand);
                self.values.insert(operand, constant);
                made.push(operand);
            }
        }
        made
    }

    /// Whether the variable has one value, and every load of it is replaced by that.
    fn is_only_a_constant(&self, global: GlobalId) -> bool {
        let facts = self.facts;
        let loaded = self.unit.loaded_globals.get_or_init(|| {
            let loads = facts.instances.iter().flat_map(|(_, instance)| {
                instance.body.values.iter().filter_map(move |(value, source)| match source.inst {
                    Nir::LoadGlobal(global) => Some((global, instance.type_of(value))),
                    _ => None,
                })
            });
            let open = loads.filter(|&(_, ty)| !ty.is_never() && !facts.is_constant(ty));
            open.map(|(global, _)| global).collect()
        });
        facts.is_constant(facts.cell(facts.globals[&global])) && !loaded.contains(&global)
    }

    pub fn lower_legibly(&mut self, value: ValueId) -> Option<Operand> {
        let source = &self.instance.body[value];
        if let Some(number) = self.named_number(value) {
            return Some(number);
        }
        match source.inst {
            Nir::StoreGlobal(global) if self.is_only_a_constant(global) => return None,
            _ if self.deferred.contains(&value) => return None,
            _ => {}
        }
        let constants = self.make_constant_operands(value);
        let operands: Vec<Operand> = source
            .operands
            .iter()
            .filter_map(|operand| self.values.get(operand).copied())
            .collect();
        let mark = self.mark();
        // The parts of a string outlive the operation that lists them.
        let is_fused = self.fused.contains(&value);
        if let Some(&read) = source.operands.first().filter(|read| self.deferred.contains(read)) {
            self.current = Some(read);
            let method = self.lower_value(read);
            self.values.extend(method.map(|method| (read, method)));
            self.current = Some(value);
        }
        let mut result = self.lower_value(value);
        for operand in constants {
            self.values.remove(&operand);
        }
        let is_bulky = match &source.inst {
            Nir::NewObject(object) => object.once && !object.fields.is_empty(),
            other => matches!(other, Nir::NewArray),
        };
        if is_fused || (self.build.block == mark.block && !is_bulky) {
            return result;
        }
        let made = result.as_mut().filter(|result| result.id.index() >= mark.value);
        let extract = self.extract(mark, &operands, made.as_ref().map(|made| made.id));
        if is_bulky || has_branches(&extract.body) {
            let inst = made.as_ref().map(|made| {
                let inst = self.build.body[made.id].inst;
                Inst { class: self.unit.class_in(made.ty, inst.ty), ..inst }
            });
            let call = self.call_extract(mark, &self.name_of_operation(value), extract, inst);
            made.into_iter().for_each(|made| made.id = call);
        }
        result
    }
}
