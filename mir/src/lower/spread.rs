//! `{ ...source, more }`: a copy field by field for each shape of source that the facts know.

use morph_nir::Spread;
use morph_nir::facts::{self, SiteId};
use morph_ssa::{BlockId, ValueId};

use super::dispatch::{Part, Plan};
use super::function::FunctionLowering;
use super::layout::Member;
use super::representation::{Join, Operand};

/// The sites of the sources still to be told apart, and the site that they give.
type Outcome<'a> = (&'a [SiteId], SiteId);

/// Sources of one shape with the same outcomes are copied by the same code.
struct Case<'a> {
    site: SiteId,
    word: u32,
    outcomes: Vec<Outcome<'a>>,
}

impl PartialEq for Case<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.word == other.word && self.outcomes == other.outcomes
    }
}

struct Copying<'a> {
    spread: &'a Spread,
    prototype: Operand,
    leading: Vec<(Member, Operand)>,
    sources: &'a [Operand],
    join: Join,
    /// Where the runtime does the copying.
    irregular: BlockId,
}

impl FunctionLowering<'_, '_> {
    fn copy_fields(&mut self, copying: &Copying, from: &[SiteId], to: SiteId) {
        let mut contents = copying.leading.clone();
        for (&site, source) in from.iter().zip(copying.sources) {
            for key in self.facts.sites[site].spread_keys(self.program) {
                let member = Member::Property(key);
                if let Some(access) = self.slot_of(site, member) {
                    contents.push((
                        member,
                        self.load_slot(source.id, access, self.unit.layouts.content((to, member))),
                    ));
                }
            }
        }
        contents.retain(
            |(member, _)| !matches!(*member, Member::Property(key) if copying.spread.replaces(key)),
        );
        let object = self.allocate(to, Some(copying.prototype), &contents);
        self.arrive(&copying.join, object);
    }

    /// Tells apart the shapes of the first source that is not yet `known`.
    fn copy_by_shape(&mut self, copying: &Copying, known: &[SiteId], outcomes: &[Outcome]) {
        let Some(&source) = copying.sources.get(known.len()) else {
            return self.copy_fields(copying, known, outcomes[0].1);
        };
        let dispatch = self.dispatch(source, |this, part| {
            let Part::Site(site) = part else { return None };
            let outcomes: Vec<Outcome> = outcomes
                .iter()
                .filter(|(sites, _)| sites[0] == site)
                .map(|&(sites, to)| (&sites[1..], to))
                .collect();
            (!outcomes.is_empty()).then(|| Plan {
                action: Case { site, word: this.unit.header_word(site), outcomes },
                guarded: false,
            })
        });
        for (case, block) in dispatch.cases {
            self.build.block = block;
            self.copy_by_shape(copying, &[known, &[case.site]].concat(), &case.outcomes);
        }
        self.build.block = dispatch.fallback;
        self.build.jump(copying.irregular, &[]);
    }

    pub fn spread(
        &mut self,
        value: ValueId,
        spread: &Spread,
        operands: &[Operand],
        ty: facts::Type,
    ) -> Operand {
        let (leading, sources) = operands[1..].split_at(spread.leading.len());
        let leading = spread
            .leading
            .iter()
            .map(|&key| Member::Property(key))
            .zip(leading.iter().copied())
            .collect();
        let copying = Copying {
            spread,
            prototype: operands[0],
            leading,
            sources,
            join: self.join(ty),
            irregular: self.build.new_block(),
        };
        let outcomes: Vec<Outcome> =
            self.instance.copies[&value].iter().map(|(sites, to)| (&sites[..], *to)).collect();
        self.copy_by_shape(&copying, &[], &outcomes);
        if let Some(&site) = self.instance.allocations.get(&(value, None)) {
            self.build.block = copying.irregular;
            let object = self.allocate(site, Some(copying.prototype), &copying.leading);
            for &source in sources {
                self.overwriting_routine("copy_properties", &[object, source]);
            }
            self.arrive(&copying.join, object);
        }
        self.finish(copying.join)
    }
}
