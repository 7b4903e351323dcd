//! Keeps one of the functions that have the same name and came out the same. Analysis makes many
//! such copies of a built-in, one for each call.

use std::rc::Rc;

use morph_ssa::{BlockId, Terminator, ValueId};
use rustc_hash::FxHashMap;

use super::call_graph::CallGraph;
use super::inline::clear_unreached;
use crate::build::WORD;
use crate::{Class, Function, FunctionId, Inst, Membership, Module, Op, Origin, Type};

#[derive(PartialEq, Eq, Hash)]
enum Token {
    Heading(String, Origin, Membership, Type, Class),
    Value(Inst, Option<Rc<str>>),
    Ending(std::mem::Discriminant<Terminator>),
    Use(usize),
    Case(i64),
    Edge(usize),
}

/// All that the function is, with its blocks and values numbered in order.
fn spelling(id: FunctionId, function: &Function) -> Vec<Token> {
    let (body, about) = (&function.body, function.about);
    let order = body.reverse_postorder();
    let blocks: FxHashMap<BlockId, usize> = order.iter().copied().zip(0..).collect();
    let values: FxHashMap<ValueId, usize> =
        order.iter().flat_map(|&block| body[block].definitions()).zip(0..).collect();
    let used = |value: &ValueId| Token::Use(values[value]);
    let name = function.name.clone();
    let returns = if function.returns.is_counted() { WORD } else { function.returns };
    let mut tokens =
        vec![Token::Heading(name, about.origin, about.membership, returns, about.result)];
    for &block in &order {
        for value in body[block].definitions() {
            let mut inst = body[value].inst;
            if inst.op == Op::Call(id) {
                inst.op = Op::Call(FunctionId(u32::MAX));
            }
            // Handles do not tell the kinds of counted word apart.
            if inst.ty.is_counted() {
                inst.ty = WORD;
            }
            let name = body[value].name.clone().filter(|_| matches!(inst.op, Op::Constant(_)));
            tokens.push(Token::Value(inst, name));
            tokens.extend(body[value].operands.iter().map(used));
        }
        let terminator = &body[block].terminator;
        tokens.push(Token::Ending(std::mem::discriminant(terminator)));
        tokens.extend(terminator.operand().iter().map(used));
        if let Terminator::Switch { cases, .. } = terminator {
            tokens.extend(cases.iter().map(|&(case, _)| Token::Case(case)));
        }
        for edge in terminator.edges() {
            tokens.push(Token::Edge(blocks[&edge.target]));
            tokens.extend(edge.arguments.iter().map(used));
        }
    }
    tokens
}

fn redirect(function: &mut Function, kept: &[FunctionId]) {
    for (_, value) in function.body.values.iter_mut() {
        if let Op::Call(callee) = &mut value.inst.op {
            *callee = kept[callee.index()];
        }
    }
}

pub fn run(module: &mut Module) {
    let graph = CallGraph::of(module, false);
    let mut kept: Vec<FunctionId> = (0..module.functions.len()).map(FunctionId::new).collect();
    let mut seen = FxHashMap::default();
    for id in graph.functions().filter(|id| !graph.address_taken[id.index()]) {
        redirect(&mut module.functions[id], &kept);
        let first = *seen.entry(spelling(id, &module.functions[id])).or_insert(id);
        module.functions[first].checks_stack |= module.functions[id].checks_stack;
        kept[id.index()] = first;
    }
    module.functions.iter_mut().for_each(|(_, function)| redirect(function, &kept));
    clear_unreached(module);
}
