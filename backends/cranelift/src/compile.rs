//! Translates every reachable function, and turns them into machine code on all cores.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::{Context, ir};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_module::{self as output, FuncId, ModuleReloc};
use morph_mir::{DataId, FunctionId, Module};

use crate::error::{Error, Result};
use crate::function;
use crate::target::Target;
use crate::unit::Unit;

/// Less work than this does not repay starting a thread.
const INSTRUCTIONS_PER_THREAD: usize = 1000;

struct Job<'a> {
    id: FunctionId,
    name: &'a str,
    declared: FuncId,
    cold: bool,
    function: ir::Function,
}

struct Code {
    declared: FuncId,
    alignment: u32,
    bytes: Vec<u8>,
    relocations: Vec<ModuleReloc>,
}

/// Defines `main`, the `kept` data and all that they reach in `output`, and gives those roots.
pub fn define_all(
    module: &Module,
    kept: &[DataId],
    target: &Target,
    output: &mut dyn cranelift_module::Module,
    phase_done: &mut dyn FnMut(&'static str),
) -> Result<(FuncId, Vec<output::DataId>)> {
    let mut unit = Unit::new(module, output);
    let main = unit.function(module.main)?;
    let kept = kept.iter().map(|&data| unit.data(data)).collect::<Result<_>>()?;
    let mut scratch = FunctionBuilderContext::new();
    let mut jobs = Vec::new();
    while let Some(id) = unit.next_function()? {
        let (name, cold) = (&module.functions[id].name, module.functions[id].cold);
        let function = function::translate(&mut unit, id, &mut scratch)
            .map_err(|error| in_function(error, id, name))?;
        jobs.push(Job { id, name, declared: unit.function(id)?, cold, function });
    }
    phase_done("cranelift translate");

    let mut compiled = compile_in_parallel(jobs, target)?;
    // The output must not depend on which thread was quicker.
    compiled.sort_by_key(|code| code.declared);
    for Code { declared, alignment, bytes, relocations } in compiled {
        output.define_function_bytes(declared, alignment.into(), &bytes, &relocations)?;
    }
    phase_done("cranelift compile");
    Ok((main, kept))
}

fn in_function(error: Error, id: FunctionId, name: &str) -> Error {
    error.within(format_args!("in {id} `{name}`"))
}

fn compile_in_parallel(mut jobs: Vec<Job<'_>>, target: &Target) -> Result<Vec<Code>> {
    let size = |job: &Job<'_>| job.function.dfg.num_insts();
    let threads = match jobs.iter().map(size).sum::<usize>() / INSTRUCTIONS_PER_THREAD {
        0 | 1 => 1,
        wanted => wanted.min(thread::available_parallelism().map_or(1, NonZero::get)),
    };
    // The largest are taken first, so that the threads end together.
    jobs.sort_by_key(size);
    let jobs = Mutex::new(jobs);
    let work = || -> Result<Vec<Code>> {
        let mut context = Context::new();
        let take = || jobs.lock().unwrap_or_else(PoisonError::into_inner).pop();
        std::iter::from_fn(take).map(|job| compile(job, target, &mut context)).collect()
    };
    thread::scope(|scope| {
        // If a thread cannot start, the others do its share.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut compiled = work()?;
        for helper in helpers {
            compiled.extend(helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?);
        }
        Ok(compiled)
    })
}

fn compile(job: Job<'_>, target: &Target, context: &mut Context) -> Result<Code> {
    let Job { id, name, declared, cold, function } = job;
    context.clear();
    context.func = function;
    if let Err(error) = context.compile(target.isa_for(cold), &mut ControlPlane::default()) {
        return Err(in_function(error.inner.into(), id, name));
    }
    let buffer = &context.compiled_code().expect("it has just been compiled").buffer;
    let translate = |relocation| ModuleReloc::from_mach_reloc(relocation, &context.func, declared);
    Ok(Code {
        declared,
        alignment: buffer.alignment,
        bytes: buffer.data().to_vec(),
        relocations: buffer.relocs().iter().map(translate).collect(),
    })
}
