//! The C++ that a library's host sees, and its definitions.

use morph_cpp::names::Namer;
use morph_cpp::text::Writer;
use morph_frontend::exports::{Action, Exports, Member, Named, Shape, TYPED_ARRAYS};

use super::operations;

const CODEC: &str = "morph::detail::Codec";

pub struct Bindings<'a> {
    exports: &'a Exports,
    namespace: &'a str,
    indent: &'a str,
    records: Vec<String>,
    classes: Vec<String>,
    /// The names of the types, which nothing else may take.
    types: Namer,
    /// By the number of the operation.
    members: Vec<String>,
}

impl<'a> Bindings<'a> {
    pub fn new(exports: &'a Exports, namespace: &'a str, indent: &'a str) -> Self {
        let mut types = Namer::default();
        types.reserve("detail");
        let classes: Vec<String> =
            exports.classes.iter().map(|class| types.claim_for_type(&class.name)).collect();
        let records =
            exports.records.iter().map(|record| types.claim_for_type(&record.name)).collect();
        let mut namers = vec![types.clone(); classes.len() + 1];
        namers.iter_mut().for_each(|namer| namer.reserve("held_"));
        let mut members = vec![String::new()];
        for (_, class, member) in operations(exports) {
            let namer = &mut namers[class.map_or(0, |class| class + 1)];
            members.push(match (member.action, class) {
                (Action::Construct, Some(class)) => classes[class].clone(),
                (Action::Write, _) => namer.claim(&format!("set_{}", member.name)),
                _ => namer.claim(&member.name),
            });
        }
        Self { exports, namespace, indent, records, classes, types, members }
    }

    /// `scope` goes before the library's own types.
    pub fn spell(&self, shape: &Shape, scope: &str) -> String {
        match shape {
            Shape::Void => "void".into(),
            Shape::Number => "double".into(),
            Shape::Boolean => "bool".into(),
            Shape::String => "std::string".into(),
            Shape::Array(item) => format!("std::vector<{}>", self.spell(item, scope)),
            Shape::TypedArray(kind) => format!("std::vector<{}>", TYPED_ARRAYS[*kind].1),
            Shape::Optional(inner, _) => format!("std::optional<{}>", self.spell(inner, scope)),
            Shape::Promise(inner) => format!("morph::Result<{}>", self.spell(inner, scope)),
            Shape::Record(index) => format!("{scope}{}", self.records[*index]),
            Shape::Class(index) => format!("{scope}{}", self.classes[*index]),
            Shape::Function(signature) => {
                let parameters: Vec<String> =
                    signature.parameters.iter().map(|it| self.passed(&it.shape, scope)).collect();
                format!(
                    "std::function<{}({})>",
                    self.spell(&signature.result, scope),
                    parameters.join(", ")
                )
            }
        }
    }

    pub fn passed(&self, shape: &Shape, scope: &str) -> String {
        match shape {
            Shape::Number | Shape::Boolean => self.spell(shape, scope),
            _ => format!("const {}&", self.spell(shape, scope)),
        }
    }

    /// For an exported function, which may write to a typed array.
    pub fn parameter_type(&self, shape: &Shape, scope: &str) -> String {
        match shape {
            Shape::TypedArray(kind) => format!("std::span<{}>", TYPED_ARRAYS[*kind].1),
            other => self.passed(other, scope),
        }
    }

    fn names(&self, named: &[Named]) -> Vec<String> {
        let mut namer = self.types.clone();
        namer.reserve("held_");
        named.iter().map(|it| namer.claim(&it.name)).collect()
    }

    fn parameters(&self, member: &Member, has_defaults: bool) -> String {
        let all = &member.signature.parameters;
        let mut list = Vec::new();
        for (position, (parameter, name)) in all.iter().zip(self.names(all)).enumerate() {
            let ty = self.parameter_type(&parameter.shape, "");
            let default = if has_defaults && all[position..].iter().all(|it| it.is_optional) {
                " = {}"
            } else {
                ""
            };
            list.push(format!("{ty} {name}{default}"));
        }
        list.join(", ")
    }

    fn prototype(&self, number: usize, is_member: bool, member: &Member) -> String {
        let (name, parameters) = (&self.members[number], self.parameters(member, true));
        let result = self.spell(&member.signature.result, "");
        match member.action {
            Action::Construct if parameters.is_empty() => format!("{name}();"),
            Action::Construct => format!("explicit {name}({parameters});"),
            _ if !is_member => format!("{result} {name}({parameters});"),
            _ if member.is_static => format!("static {result} {name}({parameters});"),
            _ => format!("{result} {name}({parameters}) const;"),
        }
    }

    pub fn declarations(&self) -> String {
        let mut out = Writer::new(self.indent);
        out.line(&format!("namespace {} {{", self.namespace));
        if self.classes.len() + self.records.len() > 1 {
            out.line("");
            self.records.iter().for_each(|name| out.line(&format!("struct {name};")));
            self.classes.iter().for_each(|name| out.line(&format!("class {name};")));
        }
        // A class holds only a handle, so a struct may hold one. Its methods may need the structs whole.
        let members = |out: &mut Writer, of: Option<usize>| {
            for (number, _, member) in operations(self.exports).filter(|&(_, class, _)| class == of)
            {
                out.line(&self.prototype(number, of.is_some(), member));
            }
        };
        let (plain, holding) = self.exports.record_order.split_at(self.first_holding_record());
        plain.iter().for_each(|&index| self.declare_record(&mut out, index));
        for (index, name) in self.classes.iter().enumerate() {
            out.line("");
            out.line("// Its copies refer to one object, as in TypeScript.");
            out.open(&format!("class {name} {{"));
            out.reopen(" public:");
            members(&mut out, Some(index));
            out.line("");
            out.reopen(" private:");
            out.line(&format!("friend struct {CODEC}<{name}>;"));
            out.line(&format!(
                "explicit {name}(morph::detail::Held held) : held_(std::move(held)) {{}}"
            ));
            out.line("morph::detail::Held held_;");
            out.close("};");
        }
        holding.iter().for_each(|&index| self.declare_record(&mut out, index));
        if !self.exports.functions.is_empty() {
            out.line("");
            members(&mut out, None);
        }
        out.line("");
        out.line(&format!("}}  // namespace {}", self.namespace));
        out.finish()
    }

    /// The position of the first struct that holds a class by value.
    fn first_holding_record(&self) -> usize {
        fn holds_class(shape: &Shape) -> bool {
            match shape {
                Shape::Optional(inner, _) => holds_class(inner),
                other => matches!(other, Shape::Class(_)),
            }
        }
        let order = &self.exports.record_order;
        let holds = |&index: &usize| {
            self.exports.records[index].fields.iter().any(|field| holds_class(&field.shape))
        };
        order.iter().position(holds).unwrap_or(order.len())
    }

    fn declare_record(&self, out: &mut Writer, index: usize) {
        let fields = &self.exports.records[index].fields;
        out.line("");
        out.open(&format!("struct {} {{", self.records[index]));
        for (field, name) in fields.iter().zip(self.names(fields)) {
            // With these, an initialiser may leave a field out.
            let zero = match field.shape {
                Shape::Number => " = 0",
                Shape::Boolean => " = false",
                Shape::String | Shape::Optional(..) => "{}",
                _ => "",
            };
            out.line(&format!("{} {name}{zero};", self.spell(&field.shape, "")));
        }
        out.close("};");
    }

    /// Goes beside the function `start`.
    pub fn instance(&self) -> String {
        let mut out = Writer::new(self.indent);
        out.open("[[maybe_unused]] static morph::detail::Library& library() {");
        out.line("static auto* instance = new morph::detail::Library(start);");
        out.line("return *instance;");
        out.close("}");
        out.finish()
    }

    /// A struct's are templates, so that they may name codecs that come later, or that do not exist.
    fn codecs(&self, out: &mut Writer) {
        let scope = format!("::{}::", self.namespace);
        for name in &self.classes {
            out.line("template <>");
            out.open(&format!("struct {CODEC}<{scope}{name}> {{"));
            out.line(&format!(
                "static void put(const {scope}{name}& object) {{ detail::put(object.held_); }}"
            ));
            out.line(&format!(
                "static {scope}{name} get() {{ return {scope}{name}(detail::get<Held>()); }}"
            ));
            out.close("};");
            out.line("");
        }
        for (record, name) in self.exports.records.iter().zip(&self.records) {
            let fields = self.names(&record.fields);
            out.line("template <>");
            out.open(&format!("struct {CODEC}<{scope}{name}> {{"));
            out.open("static void put([[maybe_unused]] const auto& record) {");
            fields.iter().for_each(|field| out.line(&format!("detail::put(record.{field});")));
            out.close("}");
            out.line(&format!("template <class Record = {scope}{name}>"));
            out.open("static Record get() {");
            let gets: Vec<String> = fields
                .iter()
                .map(|field| format!("detail::get<decltype(Record::{field})>()"))
                .collect();
            out.line(&format!("return {{{}}};", gets.join(", ")));
            out.close("}");
            out.close("};");
            out.line("");
        }
    }

    pub fn definitions(&self) -> String {
        let mut out = Writer::new(self.indent);
        self.codecs(&mut out);
        out.line(&format!("namespace {} {{", self.namespace));
        for (number, class, member) in operations(self.exports) {
            let owner = class.map_or(String::new(), |class| format!("{}::", self.classes[class]));
            let heading =
                format!("{owner}{}({})", self.members[number], self.parameters(member, false));
            let mut arguments = vec![number.to_string()];
            arguments.extend((!member.is_static).then(|| "held_".to_owned()));
            arguments.extend(self.names(&member.signature.parameters));
            let call = |result: &str| {
                format!("detail::library().call<{result}>({})", arguments.join(", "))
            };
            let result = self.spell(&member.signature.result, "");
            out.line("");
            if member.action == Action::Construct {
                out.line(&format!("{heading} : held_({}) {{}}", call("morph::detail::Held")));
                continue;
            }
            out.open(&format!(
                "{result} {heading}{} {{",
                if member.is_static { "" } else { " const" }
            ));
            out.line(&format!("return {};", call(&result)));
            out.close("}");
        }
        out.line("");
        out.line(&format!("}}  // namespace {}", self.namespace));
        out.finish()
    }
}
