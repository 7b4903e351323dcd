//! Loads modules into this process.

use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::default_libcall_names;
use morph_mir::{DataId, Module};

use crate::compile;
use crate::error::{Error, Result};
use crate::room::Room;
use crate::target::{Effort, Target};

/// How far an instruction can refer, relative to itself.
const REACH: usize = i32::MAX as usize;

/// It loads any number of modules, also while earlier ones run. Each stays until the process ends.
pub struct Jit {
    room: Room,
    start: usize,
    end: usize,
}

/// Where a module's `main` lies, and the data that was asked for.
pub struct Loaded {
    pub main: *const u8,
    pub kept: Vec<*const u8>,
}

impl Jit {
    /// All code and static data will lie in `memory`, which must be within 2 GB of what they import.
    pub fn new(memory: &'static mut [u8]) -> Self {
        let start = memory.as_ptr().addr();
        Self { start, end: start + memory.len(), room: Room::new(memory) }
    }

    /// Gives the address of the module's `main`. `find_symbol` supplies its externs and imported
    /// data, and `phase_done` is called with the name of each phase as it ends.
    pub fn load(
        &mut self,
        module: &Module,
        effort: Effort,
        find_symbol: impl Fn(&str) -> Option<*const u8>,
        phase_done: impl FnMut(&'static str),
    ) -> Result<*const u8> {
        Ok(self.load_keeping(module, &[], effort, find_symbol, phase_done)?.main)
    }

    /// Like `load`. It also defines the `kept` data, whether or not `main` reaches it.
    pub fn load_keeping(
        &mut self,
        module: &Module,
        kept: &[DataId],
        effort: Effort,
        find_symbol: impl Fn(&str) -> Option<*const u8>,
        mut phase_done: impl FnMut(&'static str),
    ) -> Result<Loaded> {
        let target = Target::native(effort)?;
        let mut builder = JITBuilder::with_isa(target.isa(), default_libcall_names());
        builder.memory_provider(Box::new(self.room.clone()));

        // Cranelift panics at a symbol that is missing or too far away.
        let routines = module.externs.iter().map(|(_, routine)| &routine.name);
        let data = module.data.iter().filter(|(_, data)| data.items.is_none());
        for name in routines.chain(data.map(|(_, data)| &data.name)) {
            let address = find_symbol(name).filter(|address| self.reaches(address.addr()));
            let missing = || Error::new(format!("there is no symbol `{name}` within reach"));
            builder.symbol(name, address.ok_or_else(missing)?);
        }

        let mut loaded = JITModule::new(builder);
        let (main, kept) =
            compile::define_all(module, kept, &target, &mut loaded, &mut phase_done)?;
        loaded.finalize_definitions()?;
        phase_done("cranelift load");
        let kept = kept.into_iter().map(|data| loaded.get_finalized_data(data).0).collect();
        Ok(Loaded { main: loaded.get_finalized_function(main), kept })
    }

    fn reaches(&self, address: usize) -> bool {
        address.abs_diff(self.start).max(address.abs_diff(self.end)) < REACH
    }
}
