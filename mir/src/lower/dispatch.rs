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

/// The tests that tell cells apart, in the order in which they run, each with its case.
#[derive(Default)]
struct Sorting {
    by_word: Vec<(u32, usize)>,
    by_kind: Vec<(u32, usize)>,
    /// For objects that have gained properties, and so another header word.
    by_birth_word: Vec<(u32, usize)>,
    /// The sites whose objects may pass every test.
    left_over: Vec<SiteId>,
    /// Whether cells of no site may too.
    has_strangers: bool,
}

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

    /// Zero for a cell that is no object.
    fn birth_word(&mut self, cell: ValueId) -> ValueId {
        let word = self.header_word(cell);
        self.routine("birth_word", &[word])
    }

    fn sort_cells(&mut self, ty: facts::Type, groups: &IndexMap<Kind, Group>) -> Sorting {
        let is_dynamic = ty.may_be(Kinds::DYNAMIC);
        let has_strangers =
            is_dynamic || ty.may_be_symbol() || ty.may_be(Kinds::BIGINT | Kinds::NATIVE);
        let mut sorting = Sorting { has_strangers, ..Sorting::default() };
        let mut shapes: IndexMap<u32, Group, FxBuildHasher> = IndexMap::default();
        for (&kind, parts) in groups {
            if let Some(case) = common_case(parts).filter(|_| kind == Kind::String || !is_dynamic) {
                sorting.by_kind.push((kind as u32, case));
                continue;
            }
            for &(site, plan) in parts {
                match site {
                    None => sorting.has_strangers = true,
                    Some(site) if self.facts.sites[site].is(SiteFlags::FOREIGN) => {
                        sorting.left_over.push(site)
                    }
                    Some(known) => {
                        shapes.entry(self.unit.header_word(known)).or_default().push((site, plan))
                    }
                }
            }
        }
        for (word, parts) in shapes {
            let sites = parts.iter().filter_map(|(site, _)| *site);
            // Sites of one shape that disagree cannot be told apart.
            let case = parts[0].1.map(|(case, _)| case).filter(|&case| {
                parts.iter().all(|(_, plan)| plan.is_some_and(|(other, _)| other == case))
            });
            sorting.by_word.extend(case.map(|case| (word, case)));
            if case.is_none() || !sites.clone().all(|site| self.facts.sites[site].has_fixed_shape())
            {
                match common_case(&parts) {
                    Some(case) => sorting.by_birth_word.push((word, case)),
                    None => sorting.left_over.extend(sites),
                }
            }
        }
        sorting
    }

    /// Sends a cell to its case, and gives the sites that may reach the fallback instead.
    fn dispatch_cell(
        &mut self,
        cell: Operand,
        groups: &IndexMap<Kind, Group>,
        blocks: &[BlockId],
        fallback: BlockId,
    ) -> Vec<SiteId> {
        let Sorting { by_word, by_kind, by_birth_word, left_over, has_strangers } =
            self.sort_cells(cell.ty, groups);
        let mut tests = [by_word, by_kind, by_birth_word];
        let is_exhaustive = !has_strangers && left_over.is_empty();
        let last_case =
            tests.iter().flatten().last().map(|&(_, case)| case).filter(|_| is_exhaustive);
        // What is left needs no test, unless a later test would claim it.
        for cases in tests.iter_mut().rev() {
            cases.retain(|&(_, case)| Some(case) != last_case);
            if !cases.is_empty() {
                break;
            }
        }
        let selectors: [fn(&mut Self, ValueId) -> ValueId; 3] =
            [Self::header_word, Self::kind_of, Self::birth_word];
        for (cases, selector) in
            tests.into_iter().zip(selectors).filter(|(cases, _)| !cases.is_empty())
        {
            let (selector, next) = (selector(self, cell.id), self.build.new_block());
            let cases = cases
                .into_iter()
                .map(|(value, case)| (i64::from(value), Edge::to(blocks[case])))
                .collect();
            self.build.terminate(Terminator::Switch { selector, cases, default: Edge::to(next) });
            self.build.block = next;
        }
        self.build.jump(last_case.map_or(fallback, |case| blocks[case]), &[]);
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
