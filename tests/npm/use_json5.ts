// Relaxed JSON with json5.
import JSON5 from "json5";
const value = JSON5.parse("// note\n{ unquoted: 'a\\\nb', hex: 0xff, list: [.5, +Infinity,], }");
console.log(value, JSON5.stringify(value, null, 1));
try {
  JSON5.parse("{ a: }");
} catch (error) {
  console.log(error.message, error.columnNumber);
}
