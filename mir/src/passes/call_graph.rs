//! Which functions call which, with one extra node that stands for any call through an address.

use crate::{DataItem, FunctionId, Module, Op, Overwrites, Symbol};

pub struct CallGraph {
    /// Indexed by function, then the extra node. One entry for each call.
    callees: Vec<Vec<usize>>,
    pub address_taken: Vec<bool>,
    /// The functions that can run, callees before callers, grouped where they call each other.
    pub components: Vec<Vec<FunctionId>>,
    /// Whether each function may call itself, however indirectly.
    pub recursive: Vec<bool>,
}

impl CallGraph {
    /// `through_addresses` says whether indirect calls count as edges.
    pub fn of(module: &Module, through_addresses: bool) -> Self {
        let indirect = module.functions.len();
        let mut callees = vec![Vec::new(); indirect + 1];
        let mut address_taken = vec![false; indirect];
        for (id, function) in module.functions.iter() {
            for block in function.body.reverse_postorder() {
                for &value in &function.body[block].instructions {
                    match function.body[value].inst.op {
                        Op::Call(callee) => callees[id.index()].push(callee.index()),
                        Op::Address(Symbol::Function(taken)) => address_taken[taken.index()] = true,
                        Op::CallExtern(callee)
                            if module.externs[callee].overwrites != Overwrites::Anything => {}
                        Op::CallExtern(_) | Op::CallIndirect if through_addresses => {
                            callees[id.index()].push(indirect)
                        }
                        _ => {}
                    }
                }
            }
        }
        for item in module.data.iter().filter_map(|(_, data)| data.items.as_ref()).flatten() {
            if let DataItem::Address(Symbol::Function(taken)) = item {
                address_taken[taken.index()] = true;
            }
        }
        callees[indirect] = (0..indirect).filter(|&index| address_taken[index]).collect();
        let mut recursive = vec![false; indirect];
        let mut components = Vec::new();
        for component in morph_ssa::components(&callees, [module.main.index(), indirect]) {
            let members = component.members.into_iter().rev().filter(|&member| member != indirect);
            let members: Vec<FunctionId> = members.map(FunctionId::new).collect();
            members.iter().for_each(|member| recursive[member.index()] = component.is_cycle);
            components.push(members);
        }
        Self { callees, address_taken, components, recursive }
    }

    pub fn callees(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> + '_ {
        let direct =
            self.callees[function.index()].iter().filter(|&&callee| callee < self.recursive.len());
        direct.map(|&callee| FunctionId::new(callee))
    }

    pub fn functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> + '_ {
        self.components.iter().flatten().copied()
    }
}
