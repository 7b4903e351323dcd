use alloc::vec::Vec;

use morph_core::{Owned, Value, string, testing};

use super::Table;

fn number(value: u32) -> Value {
    Value::number(value.into())
}

#[test]
fn keys_follow_same_value_zero() {
    let _runtime = testing::enter();
    let mut table = Table::default();
    let (first, second) = (string::from_str("key"), string::from_str("key"));
    table.set(Value::number(-0.0), number(1));
    table.set(Value::number(f64::NAN), number(2));
    table.set(*first, number(3));
    table.set(*second, number(4));
    table.set(Value::UNDEFINED, number(5));

    assert_eq!(table.len(), 4);
    assert_eq!(table.iter().next(), Some((number(0), number(1))));
    assert_eq!(table.get(Value::number(-f64::NAN)), Some(number(2)));
    assert_eq!(table.get(*first), Some(number(4)));
    assert_eq!(table.get(Value::UNDEFINED), Some(number(5)));
    assert_eq!(table.get(Value::NULL), None);
}

#[test]
fn entries_give_their_counts_back() {
    let _runtime = testing::enter();
    let texts: Vec<Owned> = ["deleted", "replaced", "dropped"].map(string::from_str).into();
    let mut table = Table::default();
    table.set(*texts[0], *texts[0]);
    table.set(number(1), *texts[1]);
    table.set(number(1), *texts[2]);
    table.delete(*texts[0]);
    assert_eq!(texts.iter().map(|text| text.count()).collect::<Vec<_>>(), [1, 1, 2]);
    drop(table);
    assert_eq!(texts[2].count(), 1);
}

/// The specification's model: a list that never closes its gaps, and iterators that are indices.
#[test]
fn agrees_with_a_list_while_iterated_and_changed() {
    let _runtime = testing::enter();
    let mut seed = 1_u32;
    let mut random = |limit: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) % limit
    };
    for key_range in [6, 40, 300] {
        let mut table = Table::default();
        let mut list: Vec<Option<(u32, u32)>> = Vec::new();
        let mut iterators = [(0_u64, 0_usize); 3];
        for step in 0..6000 {
            let key = random(key_range);
            let place = list.iter().position(|entry| entry.is_some_and(|entry| entry.0 == key));
            let expected = place.and_then(|place| list[place]).map(|entry| number(entry.1));
            assert_eq!(table.get(number(key)), expected);

            let is_growing = step / 1500 % 2 == 0;
            match random(1000) {
                0 if !is_growing => {
                    table.clear();
                    list.fill(None);
                }
                1..10 => iterators[key as usize % 3] = (0, 0),
                10..150 => {
                    let (serial, index) = &mut iterators[key as usize % 3];
                    let found = (*index..list.len()).find(|&index| list[index].is_some());
                    let next = table.next_serial(*serial);
                    assert_eq!(next.is_some(), found.is_some());
                    if let (Some(next), Some(found)) = (next, found) {
                        let expected = list[found].map(|(key, value)| (number(key), number(value)));
                        assert_eq!(Some(table.entry(next)), expected);
                        (*serial, *index) = (next + 1, found + 1);
                    }
                }
                roll if roll < if is_growing { 800 } else { 170 } => {
                    table.set(number(key), number(step));
                    match place {
                        Some(place) => list[place] = Some((key, step)),
                        None => list.push(Some((key, step))),
                    }
                }
                _ => {
                    assert_eq!(table.delete(number(key)), place.is_some());
                    if let Some(place) = place {
                        list[place] = None;
                    }
                }
            }
            assert_eq!(table.len(), list.iter().flatten().count());
        }
    }
}
