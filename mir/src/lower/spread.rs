//! `{ ...source, more }`: a copy field by field for each shape of source that the facts know.

use morph_abi::attribute;
use morph_nir::Spread;
use morph_nir::facts::{self, Name, SiteId};
use morph_ssa::ValueId;

use super::dispatch::{Part, Plan};
use super::function::FunctionLowering;
use super::layout::Member;
use super::representation::Operand;

/// Sources of one shape are copied by the same code.
struct Copy {
    word: u32,
    from: SiteId,
    to: SiteId,
}

impl PartialEq for Copy {
    fn eq(&self, other: &Self) -> bool {
        (self.word, self.to) == (other.word, other.to)
    }
}

impl FunctionLowering<'_, '_> {
    pub fn spread(
        &mut self,
        value: ValueId,
        spread: &Spread,
        operands: &[Operand],
        ty: facts::Type,
    ) -> Operand {
        let (prototype, source) = (operands[0], operands[operands.len() - 1]);
        let leading = spread
            .leading
            .iter()
            .map(|&key| Member::Property(key))
            .zip(operands[1..].iter().copied());
        let (join, allocations) = (self.join(ty), &self.instance.allocations);
        let dispatch = self.dispatch(source, |this, part| {
            let Part::Site(from) = part else { return None };
            let to = *allocations.get(&(value, Some(from)))?;
            Some(Plan {
                action: Copy { word: this.unit.header_word(from), from, to },
                guarded: false,
            })
        });
        for (Copy { from, to, .. }, block) in dispatch.cases {
            self.build.block = block;
            let mut contents: Vec<_> = leading.clone().collect();
            for (&key, attributes) in &self.facts.sites[from].born {
                if attributes & attribute::ENUMERABLE != 0
                    && self.facts.sites[to].born.contains_key(&key)
                    && let Some(access) = self.slot_of(from, Member::Property(key))
                {
                    let content = self.facts.content(self.program, to, Name::Key(key));
                    contents
                        .push((Member::Property(key), self.load_slot(source.id, access, content)));
                }
            }
            contents.retain(
                |(member, _)| !matches!(*member, Member::Property(key) if spread.replaces(key)),
            );
            let object = self.allocate(to, Some(prototype), &contents);
            self.arrive(&join, object);
        }
        if let Some(&site) = allocations.get(&(value, None)) {
            self.build.block = dispatch.fallback;
            let object = self.allocate(site, Some(prototype), &leading.collect::<Vec<_>>());
            self.overwriting_routine("copy_properties", &[object, source]);
            self.arrive(&join, object);
        }
        self.finish(join)
    }
}
