/*---
includes: [twice.js]
---*/
var answer = twice(21);
check(secondFile && this.answer === 42);
