//! The rules that both IRs share:
//!
//! - a value is listed once, and its definition dominates each use;
//! - an edge passes one argument for each parameter of its target, and none leads to the entry;
//! - a `check` follows an instruction, whose result does not travel along the error edge.

use crate::{BlockId, Body, Flow, Terminator, ValueId};

pub fn verify_structure<I>(body: &Body<I>) -> Result<(), String> {
    let flow = Flow::of(body);
    let homes = body.defining_blocks(&flow.order);
    let mut defined = vec![false; body.values.len()];
    for &id in &flow.order {
        let block = &body[id];
        let check_use = |defined: &[bool], used: ValueId| match homes[used.index()] {
            Some(home) if defined[used.index()] && flow.dominates(home, id) => Ok(()),
            _ => Err(format!("{id}: {used} is used where its definition does not dominate")),
        };
        for value in block.definitions() {
            for &operand in &body[value].operands {
                check_use(&defined, operand)?;
            }
            if std::mem::replace(&mut defined[value.index()], true) {
                return Err(format!("{id}: {value} is defined twice"));
            }
        }
        for used in block.terminator.uses() {
            check_use(&defined, used)?;
        }
        for edge in block.terminator.edges() {
            let expected = body[edge.target].parameters.len();
            if edge.target == BlockId::ENTRY {
                return Err(format!("{id}: an edge leads to the entry"));
            }
            if edge.arguments.len() != expected {
                return Err(format!("{id}: {edge} should pass {expected} arguments"));
            }
        }
        if let Terminator::Check { error, .. } = &block.terminator {
            match block.instructions.last() {
                None => return Err(format!("{id}: nothing precedes the check")),
                Some(last) if error.arguments.contains(last) => {
                    return Err(format!("{id}: {last} does not exist along the error edge"));
                }
                Some(_) => {}
            }
        }
    }
    Ok(())
}
