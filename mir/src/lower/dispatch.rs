//! Tells apart the things that a value may be, with the cheapest tests that suffice.

use std::mem::offset_of;

use indexmap::IndexMap;
use morph_abi::{Header, Kind};
use morph_nir::Test;
use morph_nir::facts::{self, Kinds, SiteFlags, SiteId};
use morph_ssa::{BlockId, Edge, Terminator, ValueId};
use rustc_hash::FxBuildHasher;

use super::Area;
use super::function::FunctionLowering;
use super::representation::{Operand, Rep, SMALL_CONSTANTS};
use crate::{BinaryOp, Comparison, Place, Stored, Type};

#[derive(Clone, Copy)]
pub enum Part {
    Number,
    String,
    Site(SiteId),
}

/// What to do for one part of a type.
pub struct Plan<P> {
    pub action: P,
    /// Whether it only holds while the object has the shape that it was born with.
    pub guarded: bool,
}

pub struct Dispatch<P> {
    pub cases: Vec<(P, BlockId)>,
    /// For whatever has no plan.
    pub fallback: BlockId,
    /// What may get there.
    pub rest: facts::Type,
}

/// One kind of cell, with the case that each of its sites takes.
type Group = Vec<(Option<SiteId>, Option<(usize, bool)>)>;

fn common_case(parts: &Group) -> Option<usize> {
    let (case, _) = parts.first()?.1?;
    parts.iter().all(|(_, plan)| *plan == Some((case, false))).then_some(case)
}

impl FunctionLowering<'_, '_> {
    pub fn header_word(&mut self, cell: ValueId) -> ValueId {
        let place =
            Place::at(Stored::I32, offset_of!(Header, word), self.unit.region(Area::HeaderWords));
        self.build.load(place, &[cell], Type::I32)
    }

    pub fn kind_of(&mut self, cell: ValueId) -> ValueId {
        let word = self.header_word(cell);
        self.build.binary_with(BinaryOp::And, word, 0xFF)
    }

    fn switch(&mut self, selector: ValueId, cases: &[(u32, BlockId)], default: BlockId) {
        let cases =
            cases.iter().map(|&(value, block)| (i64::from(value), Edge::to(block))).collect();
        self.build.terminate(Terminator::Switch { selector, cases, default: Edge::to(default) });
    }

    /// Sends a cell to its case, and gives the sites that may reach the fallback instead.
    fn dispatch_cell(
        &mut self,
        cell: Operand,
        groups: &IndexMap<Kind, Group>,
        blocks: &[BlockId],
        fallback: BlockId,
    ) -> Vec<SiteId> {
        let is_dynamic = cell.ty.may_be(Kinds::DYNAMIC);
        let mut exhaustive = !is_dynamic
            && !cell.ty.may_be_symbol()
            && !cell.ty.may_be(Kinds::BIGINT | Kinds::NATIVE);
        let mut by_kind = Vec::new();
        let mut by_word: IndexMap<u32, (Option<usize>, Vec<SiteId>), FxBuildHasher> =
            IndexMap::default();
        let mut left_over = Vec::new();
        for (&kind, parts) in groups {
            if let Some(case) = common_case(parts).filter(|_| kind == Kind::String || !is_dynamic) {
                by_kind.push((kind as u32, blocks[case]));
                continue;
            }
            for &(site, plan) in parts {
                exhaustive &= site.is_some();
                let Some(site) = site else { continue };
                let (case, facts) = (plan.map(|(case, _)| case), &self.facts.sites[site]);
                left_over.extend((!facts.has_fixed_shape()).then_some(site));
                if !facts.is(SiteFlags::FOREIGN) {
                    let (shared, sites) =
                        by_word.entry(self.unit.header_word(site)).or_insert((case, Vec::new()));
                    // Sites of one shape that disagree cannot be told apart.
                    *shared = shared.filter(|_| *shared == case);
                    sites.push(site);
                }
            }
        }
        left_over.extend(
            by_word.values().filter(|(case, _)| case.is_none()).flat_map(|(_, sites)| sites),
        );
        let mut by_word: Vec<(u32, BlockId)> = by_word
            .iter()
            .filter_map(|(&word, (case, _))| Some((word, blocks[(*case)?])))
            .collect();
        let last = if exhaustive && left_over.is_empty() {
            by_kind.last().or(by_word.last()).map(|&(_, block)| block)
        } else {
            None
        };
        let default = last.unwrap_or(fallback);
        by_kind.retain(|&(_, block)| block != default);
        if by_kind.is_empty() {
            by_word.retain(|&(_, block)| block != default);
        }
        if !by_word.is_empty() {
            let (word, next) = (self.header_word(cell.id), self.build.new_block());
            self.switch(word, &by_word, next);
            self.build.block = next;
        }
        if by_kind.is_empty() {
            self.build.jump(default, &[]);
        } else {
            let kind = self.kind_of(cell.id);
            self.switch(kind, &by_kind, default);
        }
        left_over
    }

    /// Ends the current block with the tests that send each part of `value` to a block for its plan.
    pub fn dispatch<P: PartialEq>(
        &mut self,
        value: Operand,
        mut plan: impl FnMut(&mut Self, Part) -> Option<Plan<P>>,
    ) -> Dispatch<P> {
        let ty = value.ty;
        let mut actions: Vec<P> = Vec::new();
        let mut case_for = |this: &mut Self, part| {
            let Plan { action, guarded } = plan(this, part)?;
            let case = actions.iter().position(|known| *known == action).unwrap_or(actions.len());
            actions.extend((case == actions.len()).then_some(action));
            Some((case, guarded))
        };
        let mut rest = ty;
        let number_case = if ty.may_be_number() { case_for(self, Part::Number) } else { None };
        let mut groups: IndexMap<Kind, Group> = IndexMap::new();
        if ty.may_be_string() {
            let case = case_for(self, Part::String).filter(|(_, guarded)| !guarded);
            rest = if case.is_some() { rest.without_strings() } else { rest };
            groups.entry(Kind::String).or_default().push((None, case));
        }
        for site in self.facts.sites_of(ty) {
            let case = case_for(self, Part::Site(site));
            groups.entry(self.facts.sites[site].kind).or_default().push((Some(site), case));
        }

        let blocks: Vec<BlockId> = actions.iter().map(|_| self.build.new_block()).collect();
        let fallback = self.build.new_block();
        if let Some((case, false)) = number_case {
            let is_number = self.test(value, Test::IsNumber);
            self.build.leave_if(is_number, blocks[case]);
            rest = rest.without_numbers();
        }
        let has_cell_case = groups.values().flatten().any(|(_, case)| case.is_some());
        if has_cell_case && matches!(value.rep, Rep::Value(_)) {
            if rest.may_be_number() || rest.may_be(SMALL_CONSTANTS) {
                let is_cell = self.build.is_cell(value.id, rest.may_be_number());
                self.build.require(is_cell, fallback);
            }
            let left_over = self.dispatch_cell(value, &groups, &blocks, fallback);
            rest = self.facts.keep_sites(rest, |site| left_over.contains(&site));
        } else {
            self.build.jump(fallback, &[]);
        }
        self.build.body[fallback].cold |= !actions.is_empty() && !rest.may_be_object();
        Dispatch { cases: actions.into_iter().zip(blocks).collect(), fallback, rest }
    }

    /// Gives a block for each of the functions' sites, and carries on where the value is none of them.
    pub fn identify(&mut self, value: Operand, sites: &[SiteId]) -> (Vec<BlockId>, Operand) {
        let blocks: Vec<BlockId> = sites.iter().map(|_| self.build.new_block()).collect();
        let mut rest = value;
        for (&site, &block) in sites.iter().zip(&blocks) {
            if let Some(object) = self.constant_of(self.facts.site_type(site)) {
                rest.ty = self.facts.keep_sites(rest.ty, |other| other != site);
                let is_it = if rest.ty.is_never() {
                    self.build.bool(true)
                } else {
                    self.build.compare(Comparison::Equal, value.id, object.id)
                };
                self.build.leave_if(is_it, block);
            }
        }
        let dispatch = self.dispatch(rest, |_, part| match part {
            Part::Site(site) => Some(Plan {
                action: sites.iter().position(|&listed| listed == site)?,
                guarded: false,
            }),
            Part::Number | Part::String => None,
        });
        for (index, block) in dispatch.cases {
            self.in_block(block, |this| this.build.jump(blocks[index], &[]));
        }
        self.build.block = dispatch.fallback;
        (blocks, Operand { ty: dispatch.rest, ..value })
    }
}
