//! Libraries, fragments and snippets, each under a real host.

use std::fs;

use crate::{Bench, WARNINGS, assert_has, component, finish, source};

fn expected(path: &str) -> String {
    fs::read_to_string(source(path)).unwrap()
}

#[test]
fn the_cmake_example_builds_and_runs() {
    let bench = Bench::new();
    let mut configure = bench.command("cmake");
    configure.arg("-S").arg(source("examples/library")).args(["-B", "build with spaces"]);
    configure.arg(concat!("-DMORPH=", env!("CARGO_BIN_EXE_morph")));
    finish(configure.arg(format!("-DCMAKE_CXX_FLAGS={}", WARNINGS.join(" "))), 0);
    finish(bench.command("cmake").args(["--build", "build with spaces"]), 0);
    let printed = finish(&mut bench.command(bench.path("build with spaces/shop")), 0).0;
    assert_eq!(printed, expected("tests/cpp/shop.out"));
}

/// The host asserts what each call gives.
#[test]
fn every_type_crosses_and_two_libraries_stay_apart() {
    let bench = Bench::new();
    let library = source("tests/cpp/border/border.ts");
    finish(bench.morph().arg(library).args(["--to", "cpp", "--lib", "-o", "border.cpp"]), 0);
    let text = expected("tests/cpp/border/tally.ts");
    let fragment = morph::translate_fragment(&text, "tally.ts", &Default::default()).unwrap();
    fs::write(bench.path("tally.inc"), fragment).unwrap();
    let printed =
        bench.build_and_run(&[source("tests/cpp/border/host.cpp"), bench.path("border.cpp")]);
    assert_eq!(printed, "host first\nlibrary second\nhost third\n");
}

#[test]
fn a_component_runs_on_snippets() {
    let bench = Bench::new();
    fs::write(bench.path("counter.inc"), component::translate().unwrap()).unwrap();
    assert_eq!(
        bench.build_and_run(&[source("examples/counter/host.cpp")]),
        expected("tests/cpp/counter.out")
    );
}

#[test]
fn each_export_that_cannot_be_typed_is_refused_at_its_position() {
    let bench = Bench::new();
    let mut morph = bench.morph();
    morph.arg(source("tests/cpp/untyped.ts")).args(["--to", "cpp", "--lib", "-o", "untyped.cpp"]);
    let (_, message) = finish(&mut morph, 1);
    let positions = ["1:22", "2:25", "3:33", "4:32", "5:17", "6:25", "7:21"];
    for position in positions {
        assert_has(&message, &format!("untyped.ts:{position}\n"));
    }
    assert_eq!(message.matches("error[E0401]").count(), positions.len());
    assert!(!bench.path("untyped.cpp").exists() && !bench.path("untyped.hpp").exists());
}
