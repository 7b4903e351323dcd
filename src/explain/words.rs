//! Facts in the programmer's words.

use morph_abi::Kind;
use morph_mir::{Span, ValueId};
use morph_nir::facts::{Instance, InstanceId, Kinds, SiteId, Type};
use morph_nir::{Facts, FunctionFlags, Key, KeyId, Op, Program, Usages, find_usages};

const MAX_LISTED: usize = 3;

pub struct Words<'a> {
    pub program: &'a Program,
    pub facts: &'a Facts,
    pub usages: Usages,
}

impl<'a> Words<'a> {
    pub fn new(program: &'a Program, facts: &'a Facts) -> Self {
        Self { program, facts, usages: find_usages(facts) }
    }

    fn is_own(&self, instance: &Instance) -> bool {
        let function = &self.program.functions[instance.function];
        !function.flags.contains(FunctionFlags::BUILT_IN)
            && !self.program.files[function.span.file].path.contains("node_modules")
    }

    /// The instances of the functions that the user wrote.
    pub fn own_instances(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        self.facts.instances.iter().filter(|(_, instance)| self.is_own(instance))
    }

    /// A position in an instance, or else that of the user's call that led there.
    pub fn own_position(&self, mut id: InstanceId, mut span: Span) -> Span {
        while let (false, Some(parent)) =
            (self.is_own(&self.facts.instances[id]), self.facts.instances[id].parent)
        {
            let caller = &self.facts.instances[parent];
            let calls = caller
                .calls
                .iter()
                .filter(|(_, targets)| targets.direct.iter().any(|&(_, callee)| callee == id));
            span = calls.map(|(&call, _)| call).min().map_or(span, |call| caller.body[call].span);
            id = parent;
        }
        span
    }

    pub fn site_position(&self, site: SiteId) -> Option<Span> {
        let (instance, value) = self.facts.sites[site].origin?;
        Some(self.own_position(instance, self.facts.instances[instance].body[value].span))
    }

    /// "line 12", with the file if that is not the one being discussed.
    pub fn line(&self, span: Span, here: Span) -> String {
        let position = crate::Position::of(&self.program.files[span.file], span.start);
        if span.file == here.file {
            format!("line {}", position.line)
        } else {
            format!("{}:{}", position.path, position.line)
        }
    }

    pub fn key(&self, key: KeyId) -> String {
        match &self.program.keys[key] {
            Key::String(units) => String::from_utf16_lossy(units).escape_debug().to_string(),
            symbol => symbol.to_string(),
        }
    }

    /// What a site makes, without an article.
    pub fn kind_of(&self, id: SiteId) -> String {
        let site = &self.facts.sites[id];
        let class = site.origin.filter(|&(instance, value)| {
            self.facts.instances[instance].body[value].inst == Op::BindThis
        });
        let class = class.and_then(|(instance, _)| {
            let instance = &self.facts.instances[instance];
            let (&(_, target), _) = instance.allocations.iter().find(|&(_, &made)| made == id)?;
            self.facts.sites[target?].function
        });
        match (site.kind, class) {
            (_, Some(class)) => self.key(self.program.functions[class].name),
            (Kind::Function, _) => "function".into(),
            (Kind::Array, _) => "array".into(),
            (Kind::TypedArray, _) => "typed array".into(),
            (Kind::Record, _) => "shared variable".into(),
            _ => "object".into(),
        }
    }

    pub fn type_of(&self, ty: Type) -> String {
        if ty.may_be(Kinds::DYNAMIC) {
            return "unknown".into();
        }
        let (number, mut parts) = (ty.number, Vec::new());
        parts.extend(ty.may_be_number().then(|| match number.constant() {
            Some(constant) => constant.to_string(),
            None if number.is_integer_within(i32::MIN.into(), u32::MAX.into()) => {
                format!("integer within {}..{}", number.low, number.high)
            }
            None if number.is_safe_integer() => "integer".into(),
            None => "number".into(),
        }));
        let mut kinds: Vec<String> =
            self.facts.sites_of(ty).map(|site| self.kind_of(site)).collect();
        kinds.sort();
        kinds.dedup();
        if kinds.len() > MAX_LISTED {
            kinds = vec![format!("{} kinds of object", kinds.len())];
        }
        parts.extend(kinds);
        let primitives = [
            (ty.may_be_string(), "string"),
            (ty.may_be_symbol(), "symbol"),
            (ty.may_be(Kinds::BOOLEAN), "boolean"),
            (ty.may_be(Kinds::BIGINT), "bigint"),
            (ty.may_be(Kinds::NULL), "null"),
            (ty.may_be(Kinds::UNDEFINED), "undefined"),
        ];
        parts.extend(
            primitives
                .into_iter()
                .filter(|(is_possible, _)| *is_possible)
                .map(|(_, name)| name.to_owned()),
        );
        parts.join(" | ")
    }

    /// What an instruction does with a value that it is given.
    pub fn action(&self, instance: &Instance, user: ValueId) -> String {
        match &instance.body[user].inst {
            Op::Call { callee_text, .. } | Op::Construct { callee_text, .. } => {
                format!("passed to `{}`", self.key(*callee_text))
            }
            Op::NewObject(object) if object.function.is_some() => "captured by the closure".into(),
            Op::NewCell | Op::StoreCell => "stored in a variable that closures share".into(),
            Op::StoreGlobal(global) => {
                format!("stored in `{}`", self.program.globals[*global].name)
            }
            Op::SetCapture(_) => "kept across the `await` or `yield`".into(),
            Op::Throw => "thrown".into(),
            Op::NewArray | Op::Append => "stored in an array".into(),
            _ => "stored in an object".into(),
        }
    }
}
