//! Analysis of one piece of a program that is still growing.
//!
//! A piece is a closed world but for what it shares with the others: module variables, exceptions
//! and the packages' objects. Those are `Dynamic` or opaque from the start, so whatever another piece
//! can reach is exposed, and no later piece can make a fact untrue.

use morph_abi::{Anchor, Kind, attribute};
use morph_sdk::Registry;

use super::{Analysis, Options, Scope};
use crate::facts::{CellId, Facts, InstanceId, Kinds, SiteFlags, SiteId, Type};
use crate::{BodySource, Cloning, Constant, FunctionId, Program, StaticId, StaticMember};

/// What a piece is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    /// The program's present entry.
    Entry,
    /// A package's function, for any caller.
    Function(StaticId),
}

#[derive(Clone, Copy)]
pub struct Opening<'a> {
    pub root: Root,
    /// Whether an earlier piece has laid out the object.
    pub is_loaded: &'a dyn Fn(StaticId) -> bool,
}

pub fn analyze_piece(
    program: &mut Program,
    source: &mut dyn BodySource,
    registry: &Registry,
    opening: Opening,
) -> Result<Facts, String> {
    let options = Options { infer: true, clones_small_functions: false };
    super::analyze_world(program, source, registry, options, Scope::Everywhere, Some(opening))
}

impl Analysis<'_> {
    pub(super) fn start_piece(&mut self, root: Root) {
        self.facts.is_open = true;
        self.facts.reads_computed_names = true;
        self.share(self.thrown);
        let Root::Function(function) = root else { return self.start_program() };
        let site = self.shared_site(function);
        self.call_from_anywhere(site);
        self.facts.entry = self.facts.sites[site].shared_instance.unwrap_or_default();
    }

    /// Lets other pieces read and write the cell.
    pub(super) fn share(&mut self, cell: CellId) {
        self.expose_cell(cell);
        self.write(cell, Type::ANY);
    }

    /// A function is `Dynamic`, so that it is compiled once, as a piece of its own.
    pub(super) fn shared_object(&mut self, id: StaticId) -> Type {
        let site = self.shared_site(id);
        let is_called = self.program.statics[id].function.is_some()
            && self.program.anchor(Anchor::FunctionPrototype) != Constant::Static(id);
        if is_called { Type::of(Kinds::DYNAMIC) } else { self.facts.site_type(site) }
    }

    /// An object that is not loaded yet comes with all that it holds, for this piece to lay out.
    fn shared_site(&mut self, id: StaticId) -> SiteId {
        if let Some(&site) = self.facts.statics.get(&id) {
            return site;
        }
        let function = self.program.statics[id].function;
        let kind = if function.is_some() { Kind::Function } else { Kind::Object };
        let flags = SiteFlags::STATIC | SiteFlags::FOREIGN | SiteFlags::EXPOSED | SiteFlags::OPAQUE;
        let site = self.new_site(kind, flags);
        self.facts.statics.insert(id, site);
        self.facts.sites[site].declaration = Some(id);
        self.facts.sites[site].function = function;
        if self.opening.is_some_and(|opening| (opening.is_loaded)(id)) {
            self.give_prototype(site, Type::of(Kinds::DYNAMIC));
            return site;
        }
        let declared = self.program.statics[id].clone();
        let prototype = declared.prototype.map(|prototype| self.shared_site(prototype));
        let prototype = prototype.map_or(Type::of(Kinds::NULL), |it| self.facts.site_type(it));
        self.give_prototype(site, prototype);
        for (key, member) in declared.members {
            let (held, attributes) = match member {
                StaticMember::Data { value: Constant::Static(object), attributes } => {
                    ([Some(object), None], attributes)
                }
                StaticMember::Data { attributes, .. } => ([None, None], attributes),
                StaticMember::Accessor { getter, setter, attributes } => {
                    ([getter, setter], attributes | attribute::ACCESSOR)
                }
            };
            self.facts.sites[site].born.insert(key, attributes);
            for object in held.into_iter().flatten() {
                self.shared_site(object);
            }
        }
        site
    }

    /// The arguments of a function's numeric instance, if it is to have one.
    pub(super) fn numeric_arguments(&self, function: FunctionId) -> Option<Vec<Type>> {
        let declared = &self.program.functions[function];
        let Cloning::ForNumbers(positions) = declared.cloning else { return None };
        let is_number = |position: u32| positions.checked_shr(position).unwrap_or(0) & 1 == 1;
        let type_at = |position| if is_number(position) { Type::NUMBER } else { Type::ANY };
        Some((0..declared.arity).map(type_at).collect())
    }

    /// The site's numeric instance, if it has one and these arguments would pass its guard.
    pub(super) fn numeric_target(&self, site: SiteId, listed: &[Type]) -> Option<InstanceId> {
        let instance = *self.facts.numeric_instances.get(&site)?;
        let wanted = self.numeric_arguments(self.facts.instances[instance].function)?;
        let fits = |(wanted, given): (&Type, &Type)| {
            *wanted != Type::NUMBER || given.is_number_or(Kinds::empty())
        };
        let is_identified = self.facts.sites[site].is(SiteFlags::STATIC);
        (is_identified && wanted.len() == listed.len() && wanted.iter().zip(listed).all(fits))
            .then_some(instance)
    }
}
