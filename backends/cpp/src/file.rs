//! Puts a file together: the program's own part, and then the built-ins that were specialised for it.
//! Nothing is declared ahead unless something before its definition names it.

use std::collections::{BTreeMap, BTreeSet};

use morph_mir::{DataId, FunctionId, LayoutId};

use crate::text::Writer;
use crate::unit::{Entity, Needs, Scope, Space, Unit};
use crate::{Source, data, function, structs};

const BUILT_INS: &str = "// The rest is not from the program: it is the built-ins, specialised for the types that reach\n\
                         // them, and the tables that describe the program to the runtime.\n\n";

pub struct Piece {
    pub text: String,
    pub needs: Needs,
}

fn in_namespace(space: Space, parts: &[String]) -> String {
    let parts: Vec<&str> =
        parts.iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
    let name = space.name();
    match parts[..] {
        [] => String::new(),
        [only] if !only.contains("\n\n") => format!("namespace {name} {{\n{only}}}\n\n"),
        _ => format!("namespace {name} {{\n\n{}\n}}  // namespace {name}\n\n", parts.join("\n")),
    }
}

struct File<'a> {
    unit: &'a Unit<'a>,
    /// The definition of everything that is used.
    pieces: BTreeMap<Entity, Piece>,
    declared: BTreeSet<Entity>,
    defined: BTreeSet<Entity>,
}

impl File<'_> {
    /// Writes an entity, and all that it names.
    fn write_from(&mut self, root: Entity) {
        let mut pending = vec![root];
        while let Some(entity) = pending.pop() {
            if self.pieces.contains_key(&entity) {
                continue;
            }
            let piece = match entity {
                Entity::Layout(id) => {
                    pending.extend(
                        self.unit.members[&id].functions.iter().copied().map(Entity::Function),
                    );
                    structs::definition(self.unit, id)
                }
                Entity::Function(id) => function::definition(self.unit, id),
                Entity::Data(id) => data::definition(self.unit, id),
                Entity::Constant(index) => {
                    Piece { text: data::constant(self.unit, index), needs: Needs::default() }
                }
            };
            pending.extend(&piece.needs.named);
            self.pieces.insert(entity, piece);
        }
    }

    fn used<T: Copy>(&self, space: Space, all: &[T], entity: fn(T) -> Entity) -> Vec<Entity> {
        let all = all.iter().copied().map(entity);
        all.filter(|entity| self.pieces.contains_key(entity) && self.unit.space(*entity) == space)
            .collect()
    }

    fn needs_of<'e>(&self, entities: impl IntoIterator<Item = &'e Entity>) -> Needs {
        let mut needs = Needs::default();
        entities.into_iter().for_each(|entity| needs.add(&self.pieces[entity].needs));
        needs
    }

    /// Declares those of the entities that lie in this namespace and are not declared yet.
    fn declare(&mut self, space: Space, entities: impl IntoIterator<Item = Entity>) -> String {
        let unit = self.unit;
        let (scope, mut out) = (Scope::new(unit, space, None), Writer::new(unit.indent));
        let mut tables: Vec<DataId> = Vec::new();
        for entity in entities.into_iter().filter(|&entity| unit.space(entity) == space) {
            match entity {
                Entity::Function(id) if unit.owner(id).is_some() => {}
                Entity::Data(_) | Entity::Constant(_) if space != Space::Data => {}
                _ if !self.declared.insert(entity) => {}
                Entity::Layout(_) => out.line(&format!("struct {};", unit.name(entity))),
                Entity::Function(id) => out.line(&function::prototype(&scope, id)),
                Entity::Data(id) => tables.push(id),
                Entity::Constant(_) => {}
            }
        }
        out.finish() + &data::declarations(unit, &tables)
    }

    /// Defines entities in order, after declaring those that an earlier one names.
    fn define(&mut self, space: Space, entities: &[Entity], separator: &str) -> [String; 2] {
        let entities: Vec<Entity> =
            entities.iter().copied().filter(|&entity| self.defined.insert(entity)).collect();
        let mut later: BTreeSet<Entity> = entities.iter().copied().collect();
        let mut early: BTreeSet<Entity> = BTreeSet::new();
        for entity in &entities {
            later.remove(entity);
            early.extend(
                self.pieces[entity].needs.named.iter().filter(|named| later.contains(named)),
            );
        }
        let declarations =
            self.declare(space, entities.iter().copied().filter(|entity| early.contains(entity)));
        self.declared.extend(&entities);
        let texts: Vec<&str> =
            entities.iter().map(|entity| self.pieces[entity].text.as_str()).collect();
        [declarations, texts.join(separator)]
    }

    fn layouts(&self) -> Vec<LayoutId> {
        let layout =
            |entity: &Entity| if let Entity::Layout(id) = *entity { Some(id) } else { None };
        let mut layouts: Vec<LayoutId> = self.pieces.keys().filter_map(layout).collect();
        layouts
            .sort_by_key(|&id| (self.unit.layout(id).span.file, self.unit.layout(id).span.start));
        layouts
    }

    fn own_part(&mut self) -> String {
        let unit = self.unit;
        let constants: Vec<usize> = (0..unit.module.description.constants.len()).collect();
        let constants = self.used(Space::App, &constants, Entity::Constant);
        let structs = self.used(Space::App, &self.layouts(), Entity::Layout);
        let variables = self.used(Space::App, &unit.data, Entity::Data);
        let functions = self.used(Space::App, &unit.functions, Entity::Function);

        let mut needs = self.needs_of(structs.iter().chain(&variables).chain(&functions));
        let opened: Vec<LayoutId> = needs.opened.iter().copied().collect();
        let opened = self.used(Space::BuiltIn, &opened, Entity::Layout);
        // A prototype names the same structs as the heading of its definition.
        let scope = Scope::new(unit, Space::BuiltIn, None);
        for entity in &needs.named {
            if let Entity::Function(id) = *entity {
                function::prototype(&scope, id);
            }
        }
        needs.add(&scope.needs.take());
        let more = self.needs_of(&opened).named;
        let is_layout = |entity: &Entity| matches!(entity, Entity::Layout(_));
        let named_structs = needs.named.iter().chain(&more).copied().filter(is_layout);

        let mut text = in_namespace(Space::BuiltIn, &[self.declare(Space::BuiltIn, named_structs)]);
        let types =
            [self.define(Space::App, &constants, ""), self.define(Space::App, &structs, "\n")];
        let state = self.define(Space::App, &variables, "");
        let opened = self.define(Space::BuiltIn, &opened, "\n");
        let mut called: Vec<Entity> = needs.named.iter().copied().collect();
        called.sort_by_key(|&entity| unit.name(entity));
        let called = self.declare(Space::BuiltIn, called);
        let tables = self.declare(Space::Data, needs.named.iter().copied());
        text += &in_namespace(Space::App, &[types.concat(), state.into()].concat());
        text += &in_namespace(Space::BuiltIn, &[&opened[..], &[called]].concat());
        text += &in_namespace(Space::Data, &[tables]);
        text + &in_namespace(Space::App, &self.define(Space::App, &functions, "\n"))
    }

    fn built_in_part(&mut self) -> String {
        let unit = self.unit;
        let structs = self.used(Space::BuiltIn, &self.layouts(), Entity::Layout);
        let variables = self.used(Space::BuiltIn, &unit.data, Entity::Data);
        let functions = self.used(Space::BuiltIn, &unit.functions, Entity::Function);
        let tables = self.used(Space::Data, &unit.data, Entity::Data);
        let named = self.needs_of(&functions).named;
        let mut text = in_namespace(Space::Data, &[self.declare(Space::Data, named)]);
        let parts = [(structs, "\n"), (variables, ""), (functions, "\n")];
        let parts =
            parts.map(|(entities, separator)| self.define(Space::BuiltIn, &entities, separator));
        text += &in_namespace(Space::BuiltIn, &parts.concat());
        text + &in_namespace(Space::Data, &self.define(Space::Data, &tables, ""))
    }
}

pub fn assemble(unit: &Unit) -> Source {
    let main: FunctionId = unit.module.main;
    let mut file =
        File { unit, pieces: BTreeMap::new(), declared: BTreeSet::new(), defined: BTreeSet::new() };
    file.write_from(Entity::Function(main));
    let needs = file.needs_of(file.pieces.keys());
    let mut code = String::new();
    if !needs.silenced.is_empty() {
        code += "// The program itself gives cause for these warnings.\n";
        for warning in &needs.silenced {
            code += &format!("#pragma GCC diagnostic ignored \"-W{warning}\"\n");
        }
        code += "\n";
    }
    code += "namespace {\n\nnamespace rt = morph::rt;\nusing namespace morph::literals;\n";
    if !needs.imports.is_empty() {
        let imports: Vec<String> =
            needs.imports.iter().map(|name| format!("morph::{name}")).collect();
        code += &format!("using {};\n", imports.join(", "));
    }
    code += "\n";
    code += &file.own_part();
    code += BUILT_INS;
    code += &file.built_in_part();
    code += "}  // namespace\n";
    let main = file.pieces[&Entity::Function(main)].text.clone();
    Source { includes: needs.includes.into_iter().collect(), code, main }
}
