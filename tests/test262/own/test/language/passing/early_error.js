/*---
negative:
  phase: parse
  type: SyntaxError
flags: [onlyStrict]
---*/
with ({}) {}
