//! What inference and ownership must keep out of inner loops, as `--to mir` shows them.

use std::path::Path;
use std::process::Command;

/// Routines that take and give unboxed numbers: the rare cases of an index or of `%`.
const NUMERIC_ROUTINES: [&str; 3] =
    ["morph_array_load_number", "morph_array_store_number", "morph_float_remainder"];

struct Instruction {
    is_cold: bool,
    /// Without the name and type of its result.
    operation: String,
}

/// The instructions of the blocks that lie in two loops or more.
fn inner_instructions(program: &str, flags: &[&str]) -> Vec<Instruction> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(program);
    let mut morph = Command::new(env!("CARGO_BIN_EXE_morph"));
    let output = morph.arg(path).args(["--to", "mir", "-o", "-"]).args(flags).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (mut depth, mut is_cold) = (0, false);
    let mut instructions = Vec::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        match line.strip_prefix("    ") {
            Some(text) if depth >= 2 => {
                let operation = text.split_once(" = ").map_or(text, |(_, operation)| operation);
                instructions.push(Instruction { is_cold, operation: operation.to_owned() });
            }
            Some(_) => {}
            None => {
                let mut words = line.split(' ').skip_while(|&word| word != "loop");
                depth = words.nth(1).map_or(0, |depth| depth.parse().unwrap());
                is_cold = line.ends_with(" cold");
            }
        }
    }
    instructions
}

fn overheads(instructions: &[Instruction]) -> Vec<&str> {
    let is_overhead = |instruction: &&Instruction| {
        let mut words = instruction.operation.split(' ');
        match words.next().unwrap() {
            "call" => !instruction.is_cold || !NUMERIC_ROUTINES.contains(&words.next().unwrap()),
            verb => ["box", "unbox", "copy", "drop", "replace", "allocate"].contains(&verb),
        }
    };
    instructions
        .iter()
        .filter(is_overhead)
        .map(|instruction| instruction.operation.as_str())
        .collect()
}

fn assert_plain_arithmetic(program: &str) {
    let instructions = inner_instructions(program, &[]);
    let loads_floats =
        instructions.iter().any(|instruction| instruction.operation.starts_with("load F64"));
    assert!(loads_floats, "{program} has no inner loop over unboxed numbers");
    assert_eq!(overheads(&instructions), [""; 0], "in {program}");
}

#[test]
fn fields_of_records_are_unboxed_and_borrowed() {
    assert_plain_arithmetic("tests/inner_loops/records.ts");
}

#[test]
fn rows_of_tables_are_unboxed_and_borrowed() {
    assert_plain_arithmetic("tests/inner_loops/tables.ts");
}

#[test]
fn temporary_objects_are_not_allocated() {
    assert_plain_arithmetic("tests/inner_loops/vectors.ts");
}

#[test]
fn without_inference_the_same_loops_box_call_and_count() {
    let instructions = inner_instructions("tests/inner_loops/records.ts", &["--no-infer"]);
    let overheads = overheads(&instructions);
    for expected in ["box", "call morph_get_named", "drop"] {
        assert!(
            overheads.iter().any(|operation| operation.starts_with(expected)),
            "no `{expected}`"
        );
    }
}
