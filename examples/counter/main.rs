//! What a GUI framework's compiler would do: turn a component's TypeScript into C++ for its host.
//!
//! ```sh
//! cargo run --example counter > counter.inc
//! c++ $(morph config --cxxflags) -I. examples/counter/host.cpp $(morph config --libs) -o counter
//! ```

mod component;

fn main() -> Result<(), morph::MorphJsError> {
    print!("{}", component::translate()?);
    Ok(())
}
