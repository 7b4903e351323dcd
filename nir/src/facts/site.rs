//! An allocation site: all the objects that one place in one instance makes.

use indexmap::IndexMap;
use morph_abi::{Elements, Kind, attribute};
use morph_ssa::{ValueId, define_id};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::InstanceId;
use crate::{FunctionId, KeyId, Program, StaticId};

define_id!(SiteId, "@");
define_id!(
    /// A place where types meet: a property, a variable, a parameter or a result.
    CellId,
    "c"
);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SiteFlags: u16 {
        /// It makes one object, whose address is known at compile time.
        const STATIC = 1;
        /// The runtime chooses its objects' layout.
        const FOREIGN = 1 << 1;
        /// Its objects may gain properties.
        const OPEN = 1 << 2;
        /// Its objects may lose properties, or change their attributes or their prototype.
        const RESHAPED = 1 << 3;
        /// Its arrays may have holes.
        const HOLEY = 1 << 4;
        /// A `Dynamic` value may be one of its objects.
        const EXPOSED = 1 << 5;
        /// Nothing is known of its content. Every exposed site is, but for a package's objects.
        const OPAQUE = 1 << 6;
        /// The program changes this object of a package.
        const MODIFIED = 1 << 7;
        /// Something calls its functions without knowing which they are.
        const ENTERED = 1 << 8;
        /// Its objects can lie on a cycle of references.
        const CYCLIC = 1 << 9;
        /// A computed store, which is taken to mean other objects, may reach this one of a package.
        const AT_RISK = 1 << 10;
        /// A property that its objects gain may be other than a plain, writable one.
        const IRREGULAR = 1 << 11;
        /// Its arrays are the arguments of a call, which are dynamic words.
        const ARGUMENTS = 1 << 12;
        /// Other objects inherit from its objects.
        const PROTOTYPE = 1 << 13;
        /// The program may ask for the source text of its functions.
        const QUOTED = 1 << 14;
    }
}

/// A class of properties that share their facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Key(KeyId),
    /// Those whose keys are numbers.
    Elements,
    /// Those written with an unknown string, which may be any of the above.
    OtherStrings,
    OtherSymbols,
    /// What the runtime keeps for the object.
    Compartment(KeyId),
}

/// How one object holds another.
#[derive(Clone, Copy, Debug)]
pub enum Link {
    Property(Name),
    Capture(u32),
    Prototype,
    /// By way of a `Dynamic` value.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub value: CellId,
    /// The getters and the setters.
    pub accessors: Option<(CellId, CellId)>,
}

/// A store in a constructor that happens before anything else can see the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    /// It gives the field its first value.
    First,
    /// It stores an `undefined` that is replaced unseen.
    Unseen,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub kind: Kind,
    pub flags: SiteFlags,
    /// The instruction that allocates.
    pub origin: Option<(InstanceId, ValueId)>,
    pub declaration: Option<StaticId>,
    pub function: Option<FunctionId>,
    /// For a static `function` and the prototype that it starts with: the other, and the key that
    /// holds it from the start.
    pub partner: Option<(KeyId, SiteId)>,
    /// A typed array's element type.
    pub typed: Option<Elements>,
    /// The properties that every object has from the start, with their attributes.
    pub born: IndexMap<KeyId, u8, FxBuildHasher>,
    pub initializers: FxHashMap<(FunctionId, ValueId), Initializer>,
    /// A package's object has an entry only for the members that the program can reach.
    pub properties: IndexMap<Name, Property, FxBuildHasher>,
    /// A closure's captures, or a shared variable's content.
    pub captures: Vec<CellId>,
    pub birth_prototype: CellId,
    pub prototype: CellId,
    /// The instance that runs when the function is called through its entry.
    pub shared_instance: Option<InstanceId>,
    /// Cells with no content, whose readers wake when `flags` or the set of `properties` grows.
    pub(crate) flags_signal: CellId,
    pub(crate) names_signal: CellId,
}

impl Site {
    pub fn is(&self, flags: SiteFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// The keys of the fields that spreading one of its objects copies.
    pub fn spread_keys(&self, program: &Program) -> impl Iterator<Item = KeyId> {
        let enumerable =
            self.born.iter().filter(|(_, attributes)| *attributes & attribute::ENUMERABLE != 0);
        enumerable.map(|(&key, _)| key).filter(|&key| !program.keys[key].is_private())
    }

    /// Whether its objects keep the header word that they are born with.
    pub fn has_fixed_shape(&self) -> bool {
        !self.is(SiteFlags::FOREIGN | SiteFlags::OPEN | SiteFlags::RESHAPED | SiteFlags::OPAQUE)
    }

    /// Whether its objects keep the fields that they are born with, where they are born.
    pub fn keeps_fields(&self) -> bool {
        !self.is(SiteFlags::FOREIGN | SiteFlags::RESHAPED | SiteFlags::OPAQUE)
    }
}
