use morph_core::abi::{attribute, shape_flag};
use morph_core::exports::{morph_create_this, morph_get_named, morph_set_named};
use morph_core::object::{self, Descriptor, Integrity, PlainShape, Site};
use morph_core::{Owned, Value, error, literal, operators, testing};

use crate::{Random, keys, number, string, text, thrown};

extern "C" fn give_argument_count(_: u64, _: u64, _: u64, count: u32, _: *const u64) -> u64 {
    number(count).bits()
}

fn site() -> Site {
    // SAFETY: the memory is fresh, aligned and zeroed.
    unsafe { Site::new(Box::into_raw(Box::new([0u64; 4])).cast()) }
}

#[test]
fn properties_agree_with_a_model() {
    let runtime = testing::enter();
    let mut random = Random(2);
    for round in 0..60 {
        let target = object::plain(round % 5);
        let mut model: Vec<(String, String)> = Vec::new();
        for step in 0..round * 6 {
            let is_index = round % 3 == 0 && random.below(4) == 0;
            let name = format!("{}{}", if is_index { "" } else { "k" }, random.below(50));
            let position = model.iter().position(|(key, _)| *key == name);
            if round % 2 == 0 && random.below(4) == 0 {
                object::delete(*target, *string(&name)).unwrap();
                model.retain(|(key, _)| *key != name);
                continue;
            }
            let value = format!("value {step}");
            object::set(*target, *string(&name), *string(&value)).unwrap();
            match position {
                Some(position) => model[position].1 = value,
                None => model.push((name, value)),
            }
        }
        model.sort_by_key(|(key, _)| key.parse().unwrap_or(u32::MAX));
        let copy = object::plain(2);
        object::copy_properties(*copy, *target).unwrap();
        for object in [target, copy] {
            let read = |key: String| text(*object::get(*object, *string(&key)).unwrap());
            let entries: Vec<_> =
                keys(*object).into_iter().map(|key| (key.clone(), read(key))).collect();
            assert_eq!(entries, model);
        }
    }
    assert_eq!(runtime.leaks(), 0);
}

#[test]
fn a_cached_read_follows_changes_to_the_chain() {
    let _runtime = testing::enter();
    let (key, cache) = (literal!("method"), site());
    let holding = |value: i32| {
        PlainShape::empty(1).with_key(key).unwrap().instantiate([number(value).owned()])
    };
    let (first, second) = (holding(1), holding(2));
    let instance = object::create(*first);
    let read = |object: &Owned| *morph_get_named(**object, key, cache);
    assert_eq!([read(&instance), read(&instance)], [number(1); 2]);
    assert_eq!(read(&object::create(*second)), number(2));
    assert_eq!(read(&object::create(Value::NULL)), Value::UNDEFINED);
    object::delete(*first, key).unwrap();
    assert_eq!(read(&instance), Value::UNDEFINED);
    object::set_prototype(*instance, *second).unwrap();
    assert_eq!(read(&instance), number(2));
    object::set(*instance, key, number(3)).unwrap();
    assert_eq!(read(&instance), number(3));
}

#[test]
fn a_cached_addition_meets_a_later_guard() {
    let _runtime = testing::enter();
    let (key, cache, prototype) = (literal!("guardedLater"), site(), object::plain(0));
    for _ in 0..3 {
        let instance = object::create(*prototype);
        morph_set_named(*instance, key, number(1), cache);
        assert_eq!(object::peek(*instance, key), number(1));
    }
    let getter = testing::function("get", 0, give_argument_count);
    let descriptor = Descriptor { getter: Some(*getter), ..Descriptor::default() };
    object::define_property(*prototype, key, &descriptor).unwrap();
    let instance = object::create(*prototype);
    morph_set_named(*instance, key, number(1), cache);
    assert!(thrown::<()>(Err(error::Thrown)).ends_with("which has only a getter"));
    assert_eq!(*object::get(*instance, key).unwrap(), number(0));
}

#[test]
fn frozen_objects_refuse_changes() {
    let _runtime = testing::enter();
    let target = object::from_entries([(literal!("a"), Owned::number(1.0))].into_iter());
    object::restrict(*target, Integrity::Frozen).unwrap();
    let message = thrown(object::set(*target, literal!("a"), number(2)));
    assert!(message.starts_with("TypeError: Cannot assign to read only property 'a' of object"));
    assert_eq!(
        thrown(object::set(*target, literal!("b"), number(2))),
        "TypeError: Cannot add property b, object is not extensible"
    );
    assert_eq!(
        thrown(object::define(*target, literal!("a"), number(2), attribute::ENUMERABLE)),
        "TypeError: Cannot redefine property: a"
    );
    assert_eq!(object::define(*target, literal!("a"), number(1), attribute::ENUMERABLE), Ok(()));
    assert_eq!(object::try_delete(*target, literal!("a")), Ok(false));
}

#[test]
fn functions_make_their_prototype_on_demand() {
    let _runtime = testing::enter();
    let flags = shape_flag::CONSTRUCTOR | shape_flag::LAZY_PROTOTYPE;
    let class = testing::function("Point", flags, give_argument_count);
    object::set(*class, literal!("origin"), number(0)).unwrap();
    assert_eq!(keys(*class), ["length", "name", "prototype", "origin"]);
    let instance = morph_create_this(*class);
    assert_eq!(keys(*class), ["length", "name", "prototype", "origin"]);
    assert_eq!(operators::instance_of(*instance, *class), Ok(true));
    object::restrict(*instance, Integrity::NonExtensible).unwrap();
    assert_eq!(
        thrown(object::set_prototype(*instance, Value::NULL)),
        "TypeError: #<Point> is not extensible"
    );
}
