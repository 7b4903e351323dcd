//! The runtime's symbols as `tsc` sees them when it checks the packages' sources.

use crate::{Parameter, Registry, Returns, RuntimeSymbol};

/// The text of a `.d.ts` file for the module `morph:runtime`.
pub fn runtime_declarations(registry: &Registry) -> String {
    let mut text = String::from("// Generated from the packages' manifests.\n");
    text.push_str("declare module \"morph:runtime\" {\n");
    text.extend(registry.symbols.values().filter_map(declaration));
    text.push_str("}\n");
    text
}

/// `None` for a symbol that deals in addresses, which TypeScript cannot call.
fn declaration(symbol: &RuntimeSymbol) -> Option<String> {
    let mut parameters = Vec::new();
    for (position, &parameter) in symbol.parameters.iter().enumerate() {
        parameters.push(format!("argument{position}: {}", parameter_type(parameter)?));
    }
    let (name, result) = (&symbol.name, result_type(symbol.returns)?);
    Some(format!("  export function {name}({}): {result};\n", parameters.join(", ")))
}

fn parameter_type(parameter: Parameter) -> Option<&'static str> {
    Some(match parameter {
        Parameter::Pointer => return None,
        Parameter::Bool => "boolean",
        Parameter::I32 | Parameter::U32 | Parameter::F64 => "number",
        Parameter::Value
        | Parameter::Reshaped
        | Parameter::Walked
        | Parameter::Called
        | Parameter::Quoted
        | Parameter::Exposed => "unknown",
    })
}

fn result_type(returns: Returns) -> Option<&'static str> {
    Some(match returns {
        Returns::Pointer => return None,
        Returns::Void => "void",
        Returns::Never => "never",
        Returns::Bool => "boolean",
        Returns::I32 | Returns::U32 | Returns::F64 | Returns::Integer => "number",
        Returns::String => "string",
        Returns::OptionalString => "string | undefined",
        Returns::Symbol => "symbol",
        Returns::BigInt => "bigint",
        Returns::Strings => "string[]",
        Returns::Native | Returns::Primitive | Returns::Data | Returns::Dynamic => "any",
    })
}
