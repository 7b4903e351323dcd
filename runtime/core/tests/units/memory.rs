use morph_core::native::{self, Native};
use morph_core::{Owned, Value, array, literal, object, testing};

struct Link(Owned);

impl Native for Link {
    fn visit(&self, visitor: &mut dyn FnMut(Value)) {
        visitor(*self.0);
    }
}

#[test]
fn long_chains_are_freed_in_bounded_stack() {
    let runtime = testing::enter();
    let links: [fn(Owned) -> Owned; 3] = [
        |next| native::create(Link(next)),
        |next| array::from_values([next]),
        |next| {
            object::from_entries(
                [(literal!("next"), next), (literal!("leaf"), object::plain(0))].into_iter(),
            )
        },
    ];
    for link in links {
        drop((0..100_000).fold(Owned::UNDEFINED, |next, _| link(next)));
        assert_eq!(runtime.leaks(), 0);
    }
}

#[test]
fn the_leak_check_counts_a_cycle() {
    let runtime = testing::enter();
    let (first, second) = (object::plain(1), object::plain(1));
    object::set(*first, literal!("other"), *second).unwrap();
    object::set(*second, literal!("other"), *first).unwrap();
    drop((first, second));
    assert_eq!(runtime.leaks(), 2);
}
