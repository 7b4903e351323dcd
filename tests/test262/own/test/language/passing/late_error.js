/*---
negative:
  phase: runtime
  type: TypeError
---*/
null.field;
