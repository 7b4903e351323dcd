//! Finds the layouts whose cells never have a second owner. Such a cell is only read, written, lent
//! and moved between variables of its own class: it is never copied, stored or shown to the runtime.

use morph_ssa::{Terminator, ValueId};

use crate::{Body, Class, Form, Function, Module, Op, Origin};

struct Survey<'a> {
    module: &'a Module,
    is_shared: Vec<bool>,
}

impl Survey<'_> {
    fn share(&mut self, class: Class) {
        if let Class::Cell(layout) = class {
            self.is_shared[layout.index()] = true;
        }
    }

    fn flow(&mut self, body: &Body, value: ValueId, target: Class) {
        let source = body[value].inst;
        if source.class != target && !matches!(source.op, Op::Constant(_)) {
            self.share(source.class);
            self.share(target);
        }
    }

    fn instruction(&mut self, body: &Body, value: ValueId) {
        let (inst, operands) = (body[value].inst, &body[value].operands[..]);
        let given = match inst.op {
            Op::Call(callee) => {
                let callee = &self.module.functions[callee];
                for (&argument, class) in operands.iter().zip(callee.parameter_classes()) {
                    self.flow(body, argument, class);
                }
                self.flow(body, value, callee.about.result);
                return;
            }
            Op::Allocate { .. } | Op::Constant(_) | Op::Compare(_) => return,
            op if op.place().is_some() => &operands[1..],
            _ => operands,
        };
        self.share(inst.class);
        given.iter().for_each(|&operand| self.share(body[operand].inst.class));
    }

    fn function(&mut self, function: &Function) {
        let body = &function.body;
        for block in body.reverse_postorder() {
            body[block].instructions.iter().for_each(|&value| self.instruction(body, value));
            if let Terminator::Return(Some(result)) = body[block].terminator {
                self.flow(body, result, function.about.result);
            }
            for edge in body[block].terminator.edges() {
                for (&argument, &parameter) in
                    edge.arguments.iter().zip(&body[edge.target].parameters)
                {
                    self.flow(body, argument, body[parameter].inst.class);
                }
            }
        }
    }
}

pub fn run(module: &mut Module) {
    let layouts = &module.description.layouts;
    let mut survey = Survey { module, is_shared: vec![false; layouts.len()] };
    for (_, layout) in layouts.iter() {
        layout.fields.iter().for_each(|field| survey.share(field.class));
        if let Form::Array { class, .. } = layout.form {
            survey.share(class);
        }
    }
    module.functions.iter().for_each(|(_, function)| survey.function(function));
    let is_shared = survey.is_shared;
    for (id, layout) in module.description.layouts.iter_mut() {
        layout.is_unique = matches!(layout.form, Form::Record { .. })
            && layout.origin == Origin::Program
            && !is_shared[id.index()];
    }
}
