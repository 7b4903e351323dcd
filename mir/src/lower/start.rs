//! The program's `main`.

use morph_nir::facts;
use morph_nir::{Constant, GlobalId};
use morph_ssa::{BlockId, Terminator};

use super::calls::Call;
use super::function::FunctionLowering;
use super::representation::{Operand, Rep};
use super::{Lowering, Options};
use crate::{DataId, Function, Symbol, Type};

impl Lowering<'_> {
    pub(super) fn lower_main(&mut self, descriptor: DataId, options: Options) {
        let main =
            Function { name: "main".into(), returns: Type::I32, cold: true, ..Function::default() };
        self.module.main = self.module.functions.alloc(main);
        let (function, entry) = (self.module.main, self.facts.entry);
        let globals: Vec<GlobalId> = self.statics.globals.keys().copied().collect();
        let mut lowering = FunctionLowering::new(self, entry);
        let [count, arguments] =
            [Type::I32, Type::Pointer].map(|ty| lowering.build.parameter(BlockId::ENTRY, ty));
        lowering.is_legible = false;
        let descriptor = lowering.build.address(Symbol::Data(descriptor, 0), Type::Pointer);
        lowering.routine("start", &[count, arguments, descriptor]);
        if lowering.facts.has_cycles {
            lowering.routine("enable_cycle_collector", &[]);
        }
        for &global in &globals {
            if let Some(initial) = lowering.program.globals[global]
                .initial
                .filter(|&initial| initial != Constant::Undefined)
            {
                let id = lowering.constant_word(initial);
                lowering.store_global(global, Operand { id, rep: Rep::WORD, ty: facts::Type::ANY });
            }
        }

        // The runtime reports an exception that is still pending at the end.
        let (finish, undefined) = (lowering.build.new_block(), lowering.undefined());
        lowering.handler = finish;
        lowering.call_directly(
            entry,
            Call { callee: undefined, this: undefined, new_target: undefined, arguments: &[] },
        );
        lowering.build.jump(finish, &[]);
        lowering.build.block = finish;
        let status = if options.is_library {
            lowering.build.i32(0)
        } else {
            lowering.routine("finish", &[])
        };
        if options.check_leaks {
            for &global in &globals {
                lowering.store_global(global, undefined);
            }
            lowering.routine("check_leaks", &[]);
        }
        lowering.build.terminate(Terminator::Return(Some(status)));
        lowering.define(function);
    }
}
