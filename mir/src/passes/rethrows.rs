//! Removes the handlers that catch an exception only to throw it again.

use super::simplify::simplify;
use crate::{FunctionId, Module, Op};

pub fn run(module: &mut Module) {
    let (catch, throw) = (module.description.catch, module.description.throw);
    let ending = [catch, throw].map(Op::CallExtern);
    for id in (0..module.functions.len()).map(FunctionId::new) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let mut changed = false;
        for block in body.reverse_postorder() {
            let effects = body[block].instructions.iter().copied();
            let effects: Vec<_> = effects.filter(|&value| !body[value].inst.op.is_pure()).collect();
            if let [caught, thrown] = effects[..]
                && [caught, thrown].map(|value| body[value].inst.op) == ending
                && body[thrown].operands[0] == caught
            {
                // What the handler leads to expects a pending exception, and so uses nothing of it.
                body[block].instructions.retain(|&value| value != thrown);
                body[caught].inst.op = Op::Constant(0);
                changed = true;
            }
        }
        if changed {
            simplify(module, &mut body);
        }
        module.functions[id].body = body;
    }
}
