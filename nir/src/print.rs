//! NIR as text.

use morph_sdk::Registry;
use morph_ssa::{Span, ValueId, comma_separated, write_body};

use crate::facts::{Facts, Instance, Kinds, Name, SiteId, Type};
use crate::{Body, Constant, FunctionId, Op, Program, Usage, find_usages};

fn describe_constant(program: &Program, constant: Constant) -> String {
    match constant {
        Constant::Undefined => "undefined".into(),
        Constant::Null => "null".into(),
        Constant::Hole => "hole".into(),
        Constant::Bool(value) => value.to_string(),
        Constant::Number(value) => value.to_string(),
        Constant::Key(key) => program.keys[key].to_string(),
        Constant::Static(id) => program.statics[id].label.clone(),
    }
}

fn describe_op(program: &Program, registry: Option<&Registry>, op: &Op) -> String {
    let key = |id| &program.keys[id];
    match op {
        Op::Constant(constant) => describe_constant(program, *constant),
        Op::Unary(op) => format!("{op:?}"),
        Op::Binary(op) => format!("{op:?}"),
        Op::Test(test) => format!("{test:?}"),
        Op::LoadGlobal(global) => format!("LoadGlobal({})", program.globals[*global].name),
        Op::StoreGlobal(global) => format!("StoreGlobal({})", program.globals[*global].name),
        Op::CheckInitialized(name) => format!("CheckInitialized({})", key(*name)),
        Op::Keep(name) => format!("Keep({})", key(*name)),
        Op::Kept(name) => format!("Kept({})", key(*name)),
        Op::Narrow { refinement, holds } => {
            format!("Narrow({}{refinement:?})", if *holds { "" } else { "not " })
        }
        Op::NewObject(object) => {
            let fields = comma_separated(object.fields.iter().map(|field| key(field.key)));
            match object.function {
                Some(function) => format!("NewClosure({function}) {{{fields}}}"),
                None => format!("NewObject {{{fields}}}"),
            }
        }
        Op::Spread(spread) => {
            let trailing = comma_separated(spread.trailing.iter().map(|&(_, id)| key(id)));
            format!(
                "Spread {{{} ... {trailing}}}",
                comma_separated(spread.leading.iter().map(|&id| key(id)))
            )
        }
        Op::Call { spread, .. } => format!("Call{}", if *spread { "(spread)" } else { "" }),
        Op::Construct { spread, .. } => {
            format!("Construct{}", if *spread { "(spread)" } else { "" })
        }
        Op::Runtime(symbol) => match registry {
            Some(registry) => format!("Runtime({})", registry.symbol(*symbol).name),
            None => format!("{op:?}"),
        },
        other => format!("{other:?}"),
    }
}

/// `v3 total = Add v1, v2`
fn describe_value(
    program: &Program,
    registry: Option<&Registry>,
    body: &Body,
    id: ValueId,
) -> String {
    let value = &body[id];
    let name = value.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let op = describe_op(program, registry, &value.inst);
    let text = format!("{id}{name} = {op} {}", comma_separated(&value.operands));
    text.trim_end().to_owned()
}

/// One function as the frontend made it, without facts.
pub fn print_function(program: &Program, id: FunctionId) -> String {
    let function = &program.functions[id];
    let mut text = format!("function {id} {}\n", program.keys[function.name]);
    if let Some(body) = &function.body {
        write_body(&mut text, body, body.reverse_postorder(), |value| {
            describe_value(program, None, body, value)
        });
    }
    text
}

fn describe_site(program: &Program, facts: &Facts, id: SiteId) -> String {
    let site = &facts.sites[id];
    match (site.declaration, site.function) {
        (Some(declaration), _) => program.statics[declaration].label.clone(),
        (None, Some(function)) => {
            format!("function {}{id}", program.keys[program.functions[function].name])
        }
        (None, None) => format!("{:?}{id}", site.kind),
    }
}

fn describe_type(program: &Program, facts: &Facts, ty: Type) -> String {
    if ty.is_never() {
        return "never".into();
    }
    let is_any = facts.join(ty, Type::ANY) == ty;
    let kinds = if is_any { ty.kinds & (Kinds::DYNAMIC | Kinds::HOLE) } else { ty.kinds };
    let mut parts: Vec<String> = kinds.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    parts.extend((ty.may_be_number() && !is_any).then(|| ty.number.to_string()));
    let keys = facts.sets.keys(ty.strings).chain(facts.sets.keys(ty.symbols));
    parts.extend(keys.map(|key| program.keys[key].to_string()));
    parts.extend(facts.sites_of(ty).map(|site| describe_site(program, facts, site)));
    parts.join(" | ")
}

fn describe_position(program: &Program, span: Span) -> String {
    let Some(file) = program.files.get(span.file) else { return "an unknown place".into() };
    let before = file.text.get(..span.start as usize).unwrap_or_default();
    format!("{}:{}", file.path, before.matches('\n').count() + 1)
}

fn describe_facts(
    program: &Program,
    facts: &Facts,
    instance: &Instance,
    value: ValueId,
    usage: Usage,
) -> String {
    let mut text = format!(" : {}", describe_type(program, facts, instance.type_of(value)));
    if let Some(targets) = instance.calls.get(&value) {
        let direct = targets.direct.iter().map(|(_, callee)| callee.to_string());
        text += &format!(
            " ; calls {}",
            comma_separated(direct.chain(targets.indirect.then(|| "indirectly".into())))
        );
    }
    if !usage.kinds.is_empty() {
        let kinds = comma_separated(usage.kinds.iter_names().map(|(name, _)| name.to_lowercase()));
        text += &format!(" ; usage {kinds} ; escape {:?}", usage.escape);
    }
    if let Some(&span) = instance.widened_at.get(&value) {
        text += &format!(" ; widened at {}", describe_position(program, span));
    }
    text
}

fn print_site(text: &mut String, program: &Program, facts: &Facts, id: SiteId) {
    let site = &facts.sites[id];
    let flags = site.flags.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase()));
    *text += &format!("site {}{}", describe_site(program, facts, id), flags.collect::<String>());
    *text += &site
        .origin
        .map(|(instance, value)| format!(" from {instance} {value}\n"))
        .unwrap_or("\n".into());
    for (name, property) in &site.properties {
        let name = match name {
            Name::Key(key) | Name::Compartment(key) => program.keys[*key].to_string(),
            other => format!("{other:?}"),
        };
        if !facts.cell(property.value).is_never() {
            *text += &format!(
                "    {name} : {}\n",
                describe_type(program, facts, facts.cell(property.value))
            );
        }
    }
}

/// Every instance that runs, with the facts of each value, and then the program's allocation sites.
pub fn print(program: &Program, facts: &Facts, registry: &Registry) -> String {
    let usages = find_usages(facts);
    let mut text = String::new();
    for (id, instance) in facts.instances.iter() {
        let function = &program.functions[instance.function];
        let result = describe_type(program, facts, facts.cell(instance.result));
        let position = describe_position(program, function.span);
        text += &format!(
            "instance {id} of {} {} at {position} : {result}\n",
            instance.function, program.keys[function.name]
        );
        let body = &*instance.body;
        let blocks = body.reverse_postorder().into_iter().filter(|&block| instance.reaches(block));
        write_body(&mut text, body, blocks, |value| {
            let facts = describe_facts(program, facts, instance, value, usages.of(id, value));
            describe_value(program, Some(registry), body, value) + &facts
        });
        text.push('\n');
    }
    for (id, _) in facts.sites.iter().filter(|(_, site)| site.declaration.is_none()) {
        print_site(&mut text, program, facts, id);
    }
    text
}
