//! The TypeScript that stands between a library and its host.

use std::fmt::Write;
use std::rc::Rc;

use morph_frontend::exports::{Action, Exports, Member, Shape, Signature, TYPED_ARRAYS};

use super::operations;

/// How the entry names the library's own module.
pub const LIBRARY_SPECIFIER: &str = "morph:library";
/// The package's module that `entry.ts` imports.
pub const BORDER_SPECIFIER: &str = "morph:embedding";

struct Entry<'a> {
    exports: &'a Exports,
    declarations: String,
    /// The body of each operation, by number.
    cases: Vec<String>,
    /// The types that the host holds objects of, each with the operation that releases one. For a
    /// function, the next operation calls it.
    tables: Vec<(Shape, usize)>,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn arguments(signature: &Signature) -> String {
    let count = signature.parameters.len();
    let spread = |position| if signature.has_rest && position + 1 == count { "..." } else { "" };
    (0..count)
        .map(|position| format!("{}a{position}", spread(position)))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Entry<'_> {
    fn table(&mut self, shape: &Shape) -> usize {
        if let Some(&(_, release)) = self.tables.iter().find(|(known, _)| known == shape) {
            return release;
        }
        let release = self.cases.len();
        self.tables.push((shape.clone(), release));
        let _ = writeln!(self.declarations, "const table{release} = new Table();");
        self.cases.push(format!("table{release}.release(); answer();"));
        if let Shape::Function(signature) = shape {
            self.cases.push(String::new());
            let call = self.call(signature, &format!("target({})", arguments(signature)), false);
            self.cases[release + 1] = format!("const target = table{release}.take(); {call}");
        }
        release
    }

    /// An expression that reads a value from the host.
    fn take(&mut self, shape: &Shape) -> String {
        match shape {
            // The host cannot send a promise, but a struct that holds one has a reader all the same.
            Shape::Void | Shape::Promise(_) => "undefined".into(),
            Shape::Number => "takeNumber()".into(),
            Shape::Boolean => "takeBoolean()".into(),
            Shape::String => "takeString()".into(),
            Shape::Array(item) => format!("takeArray(() => {})", self.take(item)),
            Shape::TypedArray(kind) => format!("takeElements({})", TYPED_ARRAYS[*kind].0),
            Shape::Optional(inner, is_null) => {
                format!(
                    "(takeBoolean() ? {} : {})",
                    self.take(inner),
                    if *is_null { "null" } else { "undefined" }
                )
            }
            Shape::Record(index) => format!("takeRecord{index}()"),
            Shape::Class(_) => format!("table{}.take()", self.table(shape)),
            Shape::Function(signature) => {
                let parameters = signature.parameters.iter().enumerate();
                let puts: String = parameters
                    .map(|(position, it)| self.put(&it.shape, &format!("a{position}")) + "; ")
                    .collect();
                let call = format!(
                    "callHost(callback, () => {{ {puts}}}, () => {})",
                    self.take(&signature.result)
                );
                format!("((callback) => ({}) => {call})(takeCallback())", arguments(signature))
            }
        }
    }

    /// An expression that writes a value for the host.
    fn put(&mut self, shape: &Shape, value: &str) -> String {
        match shape {
            Shape::Void => "undefined".into(),
            Shape::Number => format!("putNumber({value})"),
            Shape::Boolean => format!("putBoolean({value})"),
            Shape::String => format!("putString({value})"),
            Shape::Array(item) if **item == Shape::Void => {
                format!("putArray({value}, () => putBoolean(true))")
            }
            Shape::Array(item) => {
                format!("putArray({value}, (item) => {})", self.put(item, "item"))
            }
            Shape::TypedArray(kind) => format!("putElements({value}, {})", TYPED_ARRAYS[*kind].0),
            Shape::Optional(inner, _) => {
                format!("putOptional({value}, (item) => {})", self.put(inner, "item"))
            }
            Shape::Record(index) => format!("putRecord{index}(checkObject({value}))"),
            Shape::Class(_) => format!("table{0}.put({value}, {0})", self.table(shape)),
            Shape::Function(_) => {
                let release = self.table(shape);
                format!("(putNumber({}), table{release}.put({value}, {release}))", release + 1)
            }
            Shape::Promise(inner) => {
                let look = Signature {
                    parameters: Vec::new(),
                    has_rest: false,
                    result: Shape::Array(inner.clone()),
                };
                self.put(&Shape::Function(Rc::new(look)), &format!("watch({value})"))
            }
        }
    }

    /// Statements that take the arguments, evaluate `expression`, and answer.
    fn call(&mut self, signature: &Signature, expression: &str, has_spans: bool) -> String {
        let (mut takes, mut puts) = (String::new(), String::new());
        for (position, parameter) in signature.parameters.iter().enumerate() {
            let _ = write!(takes, "const a{position} = {}; ", self.take(&parameter.shape));
            if has_spans && matches!(parameter.shape, Shape::TypedArray(_)) {
                let _ = write!(puts, "{}; ", self.put(&parameter.shape, &format!("a{position}")));
            }
        }
        format!(
            "{takes}const result = {expression}; answer(); {puts}{};",
            self.put(&signature.result, "result")
        )
    }

    fn operation(&mut self, number: usize, class: Option<usize>, member: &Member) -> String {
        let (name, arguments) = (quoted(&member.name), arguments(&member.signature));
        let (start, target) = match class {
            None => {
                let _ = writeln!(
                    self.declarations,
                    "import {{ {name} as export{number} }} from {};",
                    quoted(LIBRARY_SPECIFIER)
                );
                (String::new(), format!("export{number}"))
            }
            Some(class) if member.action == Action::Construct => {
                (String::new(), format!("class{class}"))
            }
            Some(class) if member.is_static => (String::new(), format!("class{class}[{name}]")),
            Some(class) => (
                format!("const target = {}; ", self.take(&Shape::Class(class))),
                format!("target[{name}]"),
            ),
        };
        let expression = match member.action {
            Action::Call => format!("{target}({arguments})"),
            Action::Construct => format!("new {target}({arguments})"),
            Action::Read => target,
            Action::Write => format!("{target} = a0"),
        };
        start + &self.call(&member.signature, &expression, true)
    }

    fn record(&mut self, index: usize) {
        let (mut fields, mut further, mut puts) = (String::new(), String::new(), String::new());
        for (position, field) in self.exports.records[index].fields.iter().enumerate() {
            let (name, take) = (quoted(&field.name), self.take(&field.shape));
            // A plain `__proto__` would set the prototype.
            let key = if field.name == "__proto__" { format!("[{name}]") } else { name.clone() };
            // An optional property is left out rather than `undefined`, and the rest keep their order.
            let _ = match field.is_optional {
                false if further.is_empty() => write!(fields, "{key}: {take}, "),
                false => write!(further, "record[{name}] = {take}; "),
                true => write!(
                    further,
                    "const f{position} = {take}; if (f{position} !== undefined) record[{name}] = f{position}; "
                ),
            };
            let value = format!("record[{name}]");
            // A method must still find its object.
            let value = if let Shape::Function(_) = field.shape {
                format!("{value}.bind(record)")
            } else {
                value
            };
            let _ = write!(puts, "{}; ", self.put(&field.shape, &value));
        }
        let _ = writeln!(
            self.declarations,
            "function takeRecord{index}() {{ const record = {{ {fields}}}; {further}return record; }}"
        );
        let _ = writeln!(self.declarations, "function putRecord{index}(record) {{ {puts}}}");
    }
}

pub fn entry(exports: &Exports) -> String {
    let cases = vec!["turn();".to_owned(); 1 + operations(exports).count()];
    let specifier = quoted(LIBRARY_SPECIFIER);
    let mut entry = Entry {
        exports,
        declarations: format!("import {specifier};\n"),
        cases,
        tables: Vec::new(),
    };
    for (index, class) in exports.classes.iter().enumerate().filter(|(_, class)| class.is_exported)
    {
        let _ = writeln!(
            entry.declarations,
            "import {{ {} as class{index} }} from {specifier};",
            quoted(&class.name)
        );
    }
    for (number, class, member) in operations(exports) {
        entry.cases[number] = entry.operation(number, class, member);
    }
    (0..exports.records.len()).for_each(|index| entry.record(index));
    let mut text = include_str!("entry.ts").to_owned() + &entry.declarations;
    for (number, case) in entry.cases.iter().enumerate() {
        let _ = writeln!(text, "function operation{number}() {{ {case} }}");
    }
    text += "function dispatch(operation) { switch (operation) {\n";
    for number in 0..entry.cases.len() {
        let _ = writeln!(text, "case {number}: return operation{number}();");
    }
    text + "} }\nstart();\n"
}
