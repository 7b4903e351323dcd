/*---
negative:
  phase: runtime
  type: RangeError
---*/
null.field;
