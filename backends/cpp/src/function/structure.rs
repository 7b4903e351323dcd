//! Nests blocks by dominance. A block with one way in goes where that edge is; any other follows the
//! code of its dominator, which jumps to it. Every path still ends in a jump: `jumps` removes them.

use morph_mir::{BlockId, Edge, Flow, Terminator, ValueId};

use super::prepare::Plan;
use super::statement::{Condition, Label, Loop, Source, Stmt};
use super::variables::{VariableId, Variables};

/// Whether a loop's exit is jumped to anyway, whether the loop's own test takes it, and its size.
type ExitRank = (bool, bool, usize);

struct Builder<'p> {
    plan: &'p Plan<'p>,
    variables: &'p mut Variables,
    flow: Flow,
    /// Whether each block is jumped to, rather than written at its edge.
    is_follower: Vec<bool>,
    /// The blocks that follow each block's code, and those that follow the loop that it starts.
    followers: Vec<Vec<BlockId>>,
    exits: Vec<Vec<BlockId>>,
    /// Some loop has several ways in, as where a coroutine resumes, so there are only labels.
    is_flat: bool,
}

struct Loops {
    innermost: Vec<Option<BlockId>>,
    parents: Vec<Option<BlockId>>,
}

impl Loops {
    fn of(flow: &Flow, count: usize) -> Self {
        let mut loops = Self { innermost: vec![None; count], parents: vec![None; count] };
        for &header in flow.order.iter().filter(|&&block| flow.is_loop_header(block)) {
            loops.parents[header.index()] = loops.innermost[header.index()];
            flow.loop_of(header)
                .into_iter()
                .for_each(|block| loops.innermost[block.index()] = Some(header));
        }
        loops
    }

    /// The loops that hold a block, from the inside out.
    fn around(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.innermost[block.index()], |header| self.parents[header.index()])
    }

    /// The loops that hold `from` but not `to`, from the inside out.
    fn left(&self, from: BlockId, to: BlockId) -> Vec<BlockId> {
        self.around(from)
            .take_while(|&header| self.around(to).all(|other| other != header))
            .collect()
    }
}

impl Builder<'_> {
    /// A switch's edges with the cases that take each, and the default last.
    fn cases(&self, cases: &[(i64, Edge)], default: &Edge) -> Vec<(Vec<i64>, Edge)> {
        let mut groups: Vec<(Vec<i64>, Edge)> = Vec::new();
        for (case, edge) in cases.iter().filter(|(_, edge)| !self.plan.are_same(edge, default)) {
            match groups.iter_mut().find(|(_, known)| self.plan.are_same(known, edge)) {
                Some((values, _)) => values.push(*case),
                None => groups.push((vec![*case], edge.clone())),
            }
        }
        groups.push((Vec::new(), default.clone()));
        groups
    }

    fn is_backward(&self, from: BlockId, to: BlockId) -> bool {
        self.flow.position(to) <= self.flow.position(from)
    }

    fn find_followers(&mut self) {
        let (body, order) = (&self.plan.body, self.flow.order.clone());
        let mut entries = vec![0; body.blocks.len()];
        for &block in &order {
            let targets: Vec<BlockId> = match &body[block].terminator {
                Terminator::Switch { cases, default, .. } => {
                    self.cases(cases, default).into_iter().map(|(_, edge)| edge.target).collect()
                }
                other => other.edges().into_iter().map(|edge| edge.target).collect(),
            };
            for target in targets {
                let is_backward = self.is_backward(block, target);
                self.is_flat |= is_backward && !self.flow.dominates(target, block);
                entries[target.index()] += usize::from(!is_backward);
            }
        }
        for &block in &order {
            self.is_follower[block.index()] =
                entries[block.index()] > 1 || (self.is_flat && self.flow.is_loop_header(block));
        }
        if self.is_flat {
            return;
        }
        let loops = Loops::of(&self.flow, body.blocks.len());
        self.choose_exits(&loops);
        for &block in order.iter().filter(|block| self.is_follower[block.index()]) {
            let dominator = self.flow.dominator(block);
            match loops.left(dominator, block).last() {
                Some(header) => self.exits[header.index()].push(block),
                None => self.followers[dominator.index()].push(block),
            }
        }
    }

    /// Lets the rest of the function follow a loop, rather than lie inside it.
    fn choose_exits(&mut self, loops: &Loops) {
        let body = &self.plan.body;
        let mut sizes = vec![0; body.blocks.len()];
        let mut best: Vec<Option<(ExitRank, BlockId)>> = vec![None; body.blocks.len()];
        for &block in self.flow.order[1..].iter().rev() {
            let dominator = self.flow.dominator(block);
            sizes[block.index()] += 1 + body[block].instructions.len();
            sizes[dominator.index()] += sizes[block.index()];
            let is_follower = self.is_follower[block.index()];
            let is_handler = matches!(&body[dominator].terminator, Terminator::Check { error, .. } if error.target == block);
            match loops.left(dominator, block)[..] {
                _ if is_handler || (is_follower && body[block].cold) => {}
                [.., header] if is_follower => {
                    best[header.index()] = Some(((true, true, 0), block))
                }
                [header] => {
                    let rank = (false, dominator == header, sizes[block.index()]);
                    best[header.index()] = best[header.index()].max(Some((rank, block)));
                }
                _ => {}
            }
        }
        best.into_iter().flatten().for_each(|(_, block)| self.is_follower[block.index()] = true);
    }

    /// Assigns an edge's arguments to its target's parameters, as if all at once.
    fn moves(&mut self, edge: &Edge) -> Vec<Stmt> {
        let sources: Vec<Option<VariableId>> =
            edge.arguments.iter().map(|&value| self.variables.of(value)).collect();
        let (mut pending, mut constants) = (Vec::new(), Vec::new());
        for (position, &parameter) in self.plan.body[edge.target].parameters.iter().enumerate() {
            let Some(target) = self.variables.of(parameter) else { continue };
            match sources[position] {
                None => {
                    constants.push(Stmt::Assign(target, Source::Computed(edge.arguments[position])))
                }
                Some(source) if source == target => {}
                Some(source) => {
                    let is_alone =
                        sources.iter().filter(|&&other| other == Some(source)).count() == 1;
                    pending.push((
                        target,
                        source,
                        is_alone && self.variables.all[target.0].ty.is_owned(),
                    ));
                }
            }
        }
        let mut list = Vec::new();
        while let Some(&(_, id, is_moved)) = pending.first() {
            let is_unread = |&(target, ..): &(VariableId, VariableId, bool)| {
                pending.iter().all(|other| other.1 != target)
            };
            if let Some(position) = pending.iter().position(is_unread) {
                let (target, id, is_moved) = pending.remove(position);
                list.push(Stmt::Assign(target, Source::Variable { id, is_moved }));
            } else {
                let saved = self.variables.add(self.variables.all[id.0].ty, "saved".into());
                list.push(Stmt::Assign(saved, Source::Variable { id, is_moved }));
                pending.iter_mut().filter(|it| it.1 == id).for_each(|it| it.1 = saved);
            }
        }
        list.extend(constants);
        list
    }

    fn edge(&mut self, from: BlockId, edge: &Edge) -> Vec<Stmt> {
        let mut list = self.moves(edge);
        if self.is_backward(from, edge.target) && !self.is_flat {
            list.push(Stmt::Goto(Label::Repeat(edge.target)));
        } else if self.is_follower[edge.target.index()] {
            list.push(Stmt::Goto(Label::Block(edge.target)));
        } else {
            list.extend(self.tree(edge.target));
        }
        list
    }

    fn block(&mut self, block: BlockId) -> Vec<Stmt> {
        let plan = self.plan;
        let statement = |&value: &ValueId| match self.variables.of(value) {
            Some(variable) => Stmt::Assign(variable, Source::Computed(value)),
            None => Stmt::Perform(value),
        };
        let mut list: Vec<Stmt> = plan.body[block].instructions.iter().map(statement).collect();
        match &plan.body[block].terminator {
            Terminator::Jump(edge) => list.extend(self.edge(block, edge)),
            Terminator::Branch { condition, yes, no } => {
                let condition = Condition { value: *condition, holds: true };
                list.push(Stmt::If(condition, self.edge(block, yes), self.edge(block, no)));
            }
            Terminator::Switch { selector, cases, default } => {
                let cases = self.cases(cases, default).into_iter();
                list.push(Stmt::Switch(
                    *selector,
                    cases.map(|(values, edge)| (values, self.edge(block, &edge))).collect(),
                ));
            }
            Terminator::Check { ok, error } => {
                let call = Vec::from_iter(list.pop());
                list.push(Stmt::Try(call, self.edge(block, error)));
                list.extend(self.edge(block, ok));
            }
            Terminator::Return(result) => {
                list.push(result.map_or(Stmt::Goto(Label::End), Stmt::Return))
            }
            Terminator::Raise => list.push(Stmt::Raise),
            Terminator::Unreachable => list.push(Stmt::Unreachable),
        }
        list
    }

    /// Whether all that the statement can throw goes straight to the label, and nothing else does.
    fn is_handled_at(&self, statement: &Stmt, label: Label) -> bool {
        let throws = |value: ValueId| self.plan.footprints[value.index()].throws;
        let lists = match statement {
            Stmt::Try(_, handler) if handler[..] == [Stmt::Goto(label)] => return true,
            Stmt::Try(body, _) if body.iter().any(|inner| inner.jumps_to(label)) => return false,
            Stmt::Try(_, handler) => vec![handler],
            Stmt::Perform(value) | Stmt::Assign(_, Source::Computed(value)) => {
                return !throws(*value);
            }
            Stmt::Raise => return false,
            Stmt::Goto(target) => return *target != label,
            other => other.lists(),
        };
        !statement
            .operand()
            .is_some_and(|value| self.plan.is_folded[value.index()] && throws(value))
            && lists.into_iter().flatten().all(|inner| self.is_handled_at(inner, label))
    }

    /// Puts a block after the code that jumps to it. A handler becomes that code's `catch`.
    fn follow(&mut self, mut code: Vec<Stmt>, follower: BlockId) -> Vec<Stmt> {
        let (label, next) = (Label::Block(follower), self.tree(follower));
        if self.plan.body[follower].parameters.is_empty()
            && let Some(first) = code.iter().position(|statement| statement.jumps_to(label))
            && let Some(last) = code.iter().rposition(|statement| statement.jumps_to(label))
            && code[first..=last].iter().all(|statement| self.is_handled_at(statement, label))
        {
            let mut tried: Vec<Stmt> = code.drain(first..=last).collect();
            remove_tries(&mut tried, label);
            code.insert(first, Stmt::Try(tried, next));
            return code;
        }
        [Stmt::Before(label, code)].into_iter().chain(next).collect()
    }

    fn tree(&mut self, block: BlockId) -> Vec<Stmt> {
        let mut code = self.block(block);
        for follower in std::mem::take(&mut self.followers[block.index()]) {
            code = self.follow(code, follower);
        }
        if self.flow.is_loop_header(block) && !self.is_flat {
            let (start, step) = (Vec::new(), Vec::new());
            code =
                vec![Stmt::Loop(Loop { header: block, start, condition: None, step, body: code })];
        }
        for exit in std::mem::take(&mut self.exits[block.index()]) {
            code = self.follow(code, exit);
        }
        code
    }
}

fn remove_tries(list: &mut Vec<Stmt>, label: Label) {
    for mut statement in std::mem::take(list) {
        match statement {
            Stmt::Try(body, handler) if handler == [Stmt::Goto(label)] => list.extend(body),
            _ => {
                statement.lists_mut().into_iter().for_each(|inner| remove_tries(inner, label));
                list.push(statement);
            }
        }
    }
}

pub fn structure(plan: &Plan, variables: &mut Variables) -> Vec<Stmt> {
    let count = plan.body.blocks.len();
    let mut builder = Builder {
        plan,
        variables,
        flow: Flow::of(&plan.body),
        is_follower: vec![false; count],
        followers: vec![Vec::new(); count],
        exits: vec![Vec::new(); count],
        is_flat: false,
    };
    builder.find_followers();
    if !builder.is_flat {
        return builder.tree(BlockId::ENTRY);
    }
    let mut starts = plan.order.clone();
    starts.retain(|&block| block == BlockId::ENTRY || builder.is_follower[block.index()]);
    starts.into_iter().map(|block| Stmt::After(Label::Block(block), builder.tree(block))).collect()
}
