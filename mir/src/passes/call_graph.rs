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
        let mut graph = Self {
            callees,
            address_taken,
            components: Vec::new(),
            recursive: vec![false; indirect],
        };
        graph.find_components([module.main.index(), indirect]);
        graph
    }

    pub fn callees(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> + '_ {
        let direct =
            self.callees[function.index()].iter().filter(|&&callee| callee < self.recursive.len());
        direct.map(|&callee| FunctionId::new(callee))
    }

    pub fn functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> + '_ {
        self.components.iter().flatten().copied()
    }

    /// Tarjan's algorithm, with its own stack since call chains have no bound.
    fn find_components(&mut self, roots: [usize; 2]) {
        const FINISHED: usize = usize::MAX;
        let mut lowest = vec![0; self.callees.len()];
        let mut open: Vec<usize> = Vec::new();
        for root in roots {
            let mut path = vec![(root, 0, 0)];
            while let Some((node, next, position)) = path.pop() {
                let position = match (next, lowest[node]) {
                    (0, 0) => {
                        open.push(node);
                        lowest[node] = open.len();
                        open.len()
                    }
                    (0, _) => continue,
                    _ => {
                        lowest[node] = lowest[node].min(lowest[self.callees[node][next - 1]]);
                        position
                    }
                };
                if let Some(&callee) = self.callees[node].get(next) {
                    path.extend([(node, next + 1, position), (callee, 0, 0)]);
                } else if lowest[node] == position {
                    let members = open.split_off(position - 1);
                    members.iter().for_each(|&member| lowest[member] = FINISHED);
                    self.add_component(
                        members.len() > 1 || self.callees[node].contains(&node),
                        members,
                    );
                }
            }
        }
    }

    fn add_component(&mut self, is_cycle: bool, mut members: Vec<usize>) {
        members.retain(|&member| member < self.recursive.len());
        members.iter().for_each(|&member| self.recursive[member] = is_cycle);
        self.components.push(members.into_iter().rev().map(FunctionId::new).collect());
    }
}
