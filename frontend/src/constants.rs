//! Literals, and arithmetic on them at compile time.

use morph_nir::{Constant, Key, KeyId, Keys};
use oxc_ast::ast::{
    BinaryOperator, Expression, PropertyKey, StringLiteral, TemplateElement, UnaryOperator,
};
use oxc_syntax::number::ToJsString;

/// With `escaped`, oxc spells each lone surrogate, and U+FFFD itself, as U+FFFD and four hex digits.
fn code_units(text: &str, escaped: bool) -> Box<[u16]> {
    if !escaped {
        return text.encode_utf16().collect();
    }
    let mut pieces = text.split(char::REPLACEMENT_CHARACTER);
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(4).unwrap_or(("", piece));
        units.push(u16::from_str_radix(digits, 16).unwrap_or(0xFFFD));
        units.extend(rest.encode_utf16());
    }
    units.into()
}

pub fn string(keys: &mut Keys, literal: &StringLiteral) -> KeyId {
    keys.utf16(code_units(&literal.value, literal.lone_surrogates))
}

/// `None` for a tagged template's invalid escape.
pub fn cooked(keys: &mut Keys, element: &TemplateElement) -> Option<KeyId> {
    let text = element.value.cooked.as_ref()?;
    Some(keys.utf16(code_units(text, element.lone_surrogates)))
}

/// The three global names that the language fixes.
pub fn global(name: &str) -> Option<Constant> {
    match name {
        "undefined" => Some(Constant::Undefined),
        "NaN" => Some(Constant::Number(f64::NAN)),
        "Infinity" => Some(Constant::Number(f64::INFINITY)),
        _ => None,
    }
}

pub fn literal(keys: &mut Keys, expression: &Expression) -> Option<Constant> {
    Some(match expression.get_inner_expression() {
        Expression::NullLiteral(_) => Constant::Null,
        Expression::BooleanLiteral(literal) => Constant::Bool(literal.value),
        Expression::NumericLiteral(literal) => Constant::Number(literal.value),
        Expression::StringLiteral(literal) => Constant::Key(string(keys, literal)),
        Expression::TemplateLiteral(template) if template.expressions.is_empty() => {
            Constant::Key(cooked(keys, template.quasis.first()?)?)
        }
        Expression::UnaryExpression(operation) => match operation.argument.get_inner_expression() {
            Expression::NumericLiteral(literal) => {
                unary(operation.operator, Constant::Number(literal.value))?
            }
            _ => return None,
        },
        _ => return None,
    })
}

/// The key of a property written as a name or a literal.
pub fn property_key(keys: &mut Keys, key: &PropertyKey) -> Option<KeyId> {
    if let PropertyKey::StaticIdentifier(identifier) = key {
        return Some(keys.string(&identifier.name));
    }
    if let PropertyKey::BigIntLiteral(literal) = key {
        return Some(keys.string(&literal.value));
    }
    let value = literal(keys, key.as_expression()?)?;
    to_key(keys, value)
}

pub fn to_key(keys: &mut Keys, value: Constant) -> Option<KeyId> {
    match value {
        Constant::Key(key) => Some(key),
        Constant::Number(number) => Some(keys.string(&number.to_js_string())),
        _ => None,
    }
}

/// How an operation names the key: as a number, if a finite one converts to it.
pub fn key_operand(keys: &Keys, key: KeyId) -> Constant {
    if let Key::String(units) = &keys[key]
        && keys[key].is_numeric()
    {
        let text = String::from_utf16_lossy(units);
        if let Ok(number) = text.parse::<f64>()
            && number.is_finite()
            && number.to_js_string() == text
        {
            return Constant::Number(number);
        }
    }
    Constant::Key(key)
}

/// The `name` of a function defined under `key`, after a prefix such as `"get "`.
pub fn function_name(keys: &mut Keys, prefix: &str, key: KeyId) -> KeyId {
    let units = match &keys[key] {
        Key::String(_) if prefix.is_empty() => return key,
        Key::String(units) => prefix.encode_utf16().chain(units.iter().copied()).collect(),
        symbol @ Key::Symbol { .. } => format!("{prefix}{symbol}").encode_utf16().collect(),
    };
    keys.utf16(units)
}

fn to_int32(number: f64) -> i32 {
    // The remainder is exact, and NaN, which the infinities also give, converts to zero.
    (number % 4_294_967_296.0) as i64 as i32
}

pub fn unary(operator: UnaryOperator, operand: Constant) -> Option<Constant> {
    let Constant::Number(number) = operand else { return None };
    Some(match operator {
        UnaryOperator::UnaryNegation => Constant::Number(-number),
        UnaryOperator::UnaryPlus => operand,
        UnaryOperator::BitwiseNot => Constant::Number(f64::from(!to_int32(number))),
        UnaryOperator::Void => Constant::Undefined,
        _ => return None,
    })
}

pub fn binary(
    keys: &mut Keys,
    operator: BinaryOperator,
    left: Constant,
    right: Constant,
) -> Option<Constant> {
    if let (Constant::Number(left), Constant::Number(right)) = (left, right) {
        return arithmetic(operator, left, right).map(Constant::Number);
    }
    if operator != BinaryOperator::Addition {
        return None;
    }
    let (left, right) = (to_key(keys, left)?, to_key(keys, right)?);
    let (Key::String(left), Key::String(right)) = (&keys[left], &keys[right]) else { return None };
    let joined = left.iter().chain(right).copied().collect();
    Some(Constant::Key(keys.utf16(joined)))
}

fn arithmetic(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    let (bits, other) = (to_int32(left), to_int32(right));
    Some(match operator {
        BinaryOperator::Addition => left + right,
        BinaryOperator::Subtraction => left - right,
        BinaryOperator::Multiplication => left * right,
        BinaryOperator::Division => left / right,
        BinaryOperator::Remainder => left % right,
        // Other exponents are where `powf` and JavaScript can disagree.
        BinaryOperator::Exponential if right.fract() == 0.0 => left.powf(right),
        BinaryOperator::BitwiseAnd => f64::from(bits & other),
        BinaryOperator::BitwiseOR => f64::from(bits | other),
        BinaryOperator::BitwiseXOR => f64::from(bits ^ other),
        BinaryOperator::ShiftLeft => f64::from(bits << (other & 31)),
        BinaryOperator::ShiftRight => f64::from(bits >> (other & 31)),
        BinaryOperator::ShiftRightZeroFill => f64::from(bits as u32 >> (other & 31)),
        _ => return None,
    })
}
