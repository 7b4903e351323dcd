//! Compiles the pieces of a session into this process.
//!
//! Each input is a piece. So is each function of a package, from its first call: until then, its
//! entry is [`compile_and_call`].

use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};

use morph_abi::FunctionCell;
use morph_frontend::{Lowered, Session, Source};
use morph_mir::{Aim, Piece, Process, Shared};
use morph_nir::{Facts, Opening, Root, StaticId};
use morph_sdk::Registry;

use super::routines::Routines;
use crate::runtime::Runtime;
use crate::{Error, Inputs, TypeMode};

/// A loaded piece's `main`. What it throws is left pending in the runtime.
pub type Code = extern "C" fn();

#[derive(Clone, Copy)]
pub enum Form {
    Nir,
    Mir,
}

pub struct Engine {
    registry: &'static Registry,
    session: Session,
    runtime: Runtime,
    routines: Routines,
    addresses: HashMap<Shared, usize>,
    objects: HashMap<usize, StaticId>,
    has_started: bool,
    type_mode: TypeMode,
}

thread_local! {
    /// Never borrowed while the program's code runs, since that may need a function compiled.
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

/// Only once in a process. The session's code must run on this thread.
pub fn start(type_mode: TypeMode) -> Result<Routines, Error> {
    let registry = &*Box::leak(Box::new(Registry::built_in().map_err(Error::Package)?));
    let session = Session::new(registry).map_err(Error::Refused)?;
    let runtime = Runtime::load()?;
    let routines = Routines::find(&runtime)?;
    let (addresses, objects) = Default::default();
    let has_started = false;
    ENGINE.set(Some(Engine {
        registry,
        session,
        runtime,
        routines,
        addresses,
        objects,
        has_started,
        type_mode,
    }));
    Ok(routines)
}

/// A fault in the compiler costs the input, and not the session.
pub fn with<T>(work: impl FnOnce(&mut Engine) -> Result<T, Error>) -> Result<T, Error> {
    ENGINE.with_borrow_mut(|engine| {
        let engine = engine.as_mut().expect("the session has started on this thread");
        let lost = Error::Internal { phase: "the REPL", detail: "the input did not run".into() };
        panic::catch_unwind(AssertUnwindSafe(|| work(engine))).unwrap_or(Err(lost))
    })
}

unsafe extern "C" fn compile_and_call(
    callee: u64,
    this: u64,
    new_target: u64,
    count: u32,
    arguments: *const u64,
) -> u64 {
    match with(|engine| Ok(engine.compile_function(callee as usize))) {
        Ok(true) => {}
        Ok(false) | Err(_) => return with(Engine::throw_uncompiled).map_or(0, |()| 0),
    }
    // SAFETY: an entry's callee is its function's cell, which now has its real entry. That takes
    // what this one was given.
    unsafe {
        let entry = (*(callee as *const FunctionCell)).entry;
        entry.map_or(0, |entry| entry(callee, this, new_target, count, arguments))
    }
}

fn in_phase<T>(phase: &'static str, result: Result<T, String>) -> Result<T, Error> {
    result.map_err(|detail| Error::Internal { phase, detail })
}

impl Engine {
    pub fn compile_input(&mut self, source: Source) -> Result<(Code, Lowered), Error> {
        let lowered = self.lower_input(source)?;
        Ok((self.compile(Root::Entry)?, lowered))
    }

    pub fn commit(&mut self, lowered: Lowered) {
        self.session.commit(lowered);
    }

    /// Code that calls one of the packages' operations. It may run any number of times.
    pub fn compile_operation(&mut self, name: &'static str, path: &[&str]) -> Result<Code, Error> {
        self.session.lower_operation(name, path).map_err(Error::Refused)?;
        self.compile(Root::Entry)
    }

    /// What an input compiles to. It is neither loaded nor run.
    pub fn describe(&mut self, text: &str, form: Form) -> Result<String, Error> {
        self.lower_input(Source::Typed(text))?;
        let facts = self.analyze(Root::Entry)?;
        Ok(match form {
            Form::Nir => morph_nir::print(self.session.program(), &facts, self.registry),
            Form::Mir => morph_mir::print(&self.optimized(&facts, Root::Entry)?.module),
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.session.names().into_iter().map(str::to_owned).collect()
    }

    fn lower_input(&mut self, source: Source) -> Result<Lowered, Error> {
        self.session.lower_input(source, &Inputs::with_mode(self.type_mode)).map_err(Error::Refused)
    }

    /// Gives a package's function its real entry, and says whether that worked.
    fn compile_function(&mut self, cell: usize) -> bool {
        let compiled = self.compile(Root::Function(self.objects[&cell]));
        compiled.map(|install| install()).map_err(|error| super::report(&error)).is_ok()
    }

    fn throw_uncompiled(&mut self) -> Result<(), Error> {
        self.routines.throw("Morph failed to compile a built-in function");
        Ok(())
    }

    fn analyze(&mut self, root: Root) -> Result<Facts, Error> {
        let is_loaded = &|object| self.addresses.contains_key(&Shared::Object(object));
        let (program, source) = self.session.parts();
        let opening = Opening { root, is_loaded };
        in_phase("analysis", morph_nir::analyze_piece(program, source, self.registry, opening))
    }

    fn optimized(&self, facts: &Facts, root: Root) -> Result<Piece, Error> {
        let piece =
            morph_mir::lower_piece(self.session.program(), facts, self.registry, root, self);
        let mut piece = in_phase("mir lower", piece)?;
        in_phase("mir optimize", morph_mir::optimize(&mut piece.module, Aim::ShortWait))?;
        Ok(piece)
    }

    fn compile(&mut self, root: Root) -> Result<Code, Error> {
        let facts = self.analyze(root)?;
        let Piece { mut module, descriptor, imports, exports } = self.optimized(&facts, root)?;
        in_phase("mir expand", morph_mir::expand(&mut module))?;
        let kept: Vec<_> = exports.iter().map(|&(_, data)| data).chain([descriptor]).collect();
        let loaded = self.runtime.add_keeping(&module, &kept, |name| imports.get(name).copied())?;
        for (&(shared, _), address) in exports.iter().zip(&loaded.kept) {
            self.addresses.insert(shared, address.addr());
            if let Shared::Object(object) = shared {
                self.objects.insert(address.addr(), object);
            }
        }
        let descriptor = loaded.kept[exports.len()].cast();
        // SAFETY: the descriptor is that of the piece that was lowered last, and is never unloaded.
        // A piece's `main` takes and gives nothing.
        unsafe {
            if std::mem::replace(&mut self.has_started, true) {
                self.routines.extend(descriptor);
            } else {
                self.routines.start(descriptor);
            }
            Ok(std::mem::transmute::<*const u8, Code>(loaded.main))
        }
    }
}

impl Process for Engine {
    fn address_of(&self, shared: Shared) -> Option<usize> {
        self.addresses.get(&shared).copied()
    }

    fn literal(&self, units: &[u16]) -> u64 {
        self.routines.literal(units)
    }

    fn next_shape(&self) -> u32 {
        self.routines.next_shape()
    }

    fn pending_entry(&self) -> u64 {
        (compile_and_call as *const ()).addr() as u64
    }
}
