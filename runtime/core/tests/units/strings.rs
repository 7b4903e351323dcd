use morph_core::string::{concat, concat_all, intern};
use morph_core::{Builder, Owned, Str, Units, Value, number, testing};

use crate::{Random, number, string, text, thrown};

#[test]
fn joining_and_slicing_agree_with_a_model() {
    let runtime = testing::enter();
    let mut random = Random(1);
    let seeds = ["a", "é", "€", "xy", "0123456789", &"long".repeat(70), &"wide€".repeat(120)];
    let fresh = |seed: &str| (string(seed), seed.encode_utf16().collect::<Vec<_>>());
    let mut pool: Vec<(Owned, Vec<u16>)> = seeds.into_iter().map(fresh).collect();
    for _ in 0..6000 {
        let target = random.below(pool.len());
        let (left, mut model) = pool[target].clone();
        let (right, right_model) = match random.below(6) {
            0 => pool[random.below(pool.len())].clone(),
            _ => fresh(seeds[random.below(seeds.len())]),
        };
        let joined = if model.len() > 5000 || random.below(20) == 0 {
            let start = random.below(model.len() + 1);
            let end = start + random.below(model.len() - start + 1);
            model = model[start..end].to_vec();
            Str::of(*left).substring(start, end)
        } else if random.below(4) == 0 {
            model.extend("-1.5".encode_utf16().chain(right_model).chain("null".encode_utf16()));
            concat_all(&[*left, number(-1.5), *right, Value::NULL]).unwrap()
        } else {
            model.extend(right_model);
            concat(Str::of(*left), Str::of(*right)).unwrap()
        };
        if random.below(8) == 0 {
            assert_eq!(Str::of(*joined).units(), Units::Wide(&model));
            assert_eq!(Str::of(*joined).hash(), Units::Wide(&model).hash());
        }
        let slot = if random.below(10) == 0 { random.below(pool.len()) } else { target };
        pool[slot] = (joined, model);
    }
    for (joined, model) in pool {
        assert_eq!(Str::of(*joined).units(), Units::Wide(&model));
    }
    assert_eq!(runtime.leaks(), 0);
}

#[test]
fn deep_ropes_flatten_and_free_without_recursion() {
    let runtime = testing::enter();
    let piece = string("ab");
    let prepend = |rope: Owned, _| concat(Str::of(*piece), Str::of(*rope)).unwrap();
    let rope = (0..100_000).fold(string::empty(), prepend);
    assert_eq!(text(*rope), "ab".repeat(100_000));
    drop((rope, piece));
    assert_eq!(runtime.leaks(), 0);
}

#[test]
fn doubling_stops_at_the_length_limit() {
    let _runtime = testing::enter();
    let doubled = (0..40).try_fold(string("ab"), |half, _| concat(Str::of(*half), Str::of(*half)));
    assert_eq!(thrown(doubled), "RangeError: Invalid string length");
}

#[test]
fn one_latin1_unit_has_one_cell() {
    let _runtime = testing::enter();
    let seven = string::from_unit(b'7'.into());
    let mut builder = Builder::new();
    builder.push_utf16(&[b'7'.into(), 0x20AC]);
    builder.truncate(1);
    let made = [
        builder.finish().unwrap(),
        number::to_string(7.0),
        Str::of(*string("€7")).substring(1, 2),
        concat_all(&[*string::empty(), number(7)]).unwrap(),
    ];
    assert!(made.iter().all(|made| **made == *seven));
}

#[test]
fn interning_is_weak() {
    let runtime = testing::enter();
    let make = |index: usize| intern(Str::of(*string(&format!("key {index}"))));
    let mut kept: Vec<_> = (0..1000).map(|index| (index, make(index))).collect();
    kept.retain(|(index, _)| index % 3 == 0);
    assert!(kept.iter().all(|(index, key)| **key == *make(*index)));
    drop(kept);
    assert_eq!(runtime.leaks(), 0);
}

#[test]
fn numbers_convert_to_and_from_text() {
    let _runtime = testing::enter();
    let printed =
        [-0.0, 100.0, -1234567.0, 0.1, 1e21, 2f64.powi(60)].map(|value| text(number(value)));
    assert_eq!(printed, ["0", "100", "-1234567", "0.1", "1e+21", "1152921504606847000"]);
    let parse = |text: &str| number::parse(Str::of(*string(text)).units());
    let parsed = ["", " \u{FEFF}12\n", "-.5e1", "5.", "0x1F", "0b11", "-Infinity"].map(parse);
    assert_eq!(parsed, [0.0, 12.0, -5.0, 5.0, 31.0, 3.0, f64::NEG_INFINITY]);
    assert_eq!(parse("0x200000000000010000001"), 2.417851639229259e24);
    assert!(
        ["inf", "nan", "-0x1", "0x", "1_0", "1e", ".", "1 2"]
            .into_iter()
            .map(parse)
            .all(f64::is_nan)
    );
}
