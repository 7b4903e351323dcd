var outer = "outer";
const scope = {
  outer: "inner",
  count: 1,
  hidden: "in the object",
  self() {
    return this === scope;
  },
  [Symbol.unscopables]: { hidden: true },
};
var hidden = "outside";
let later;
with (scope) {
  console.log(outer, hidden, self(), typeof count, typeof nowhere);
  count += 2;
  var outer = "stored in the object";
  var fresh = count++;
  with ({ count: 10 }) later = () => [count, outer];
  console.log(delete outer, outer);
}
console.log(scope.count, outer, fresh, later());
with ([1, 2]) console.log(length, typeof keys);

function tied(a, b) {
  a = "new a";
  arguments[1] = "new b";
  return [a, b, arguments[0], arguments[1], arguments.length];
}
console.log(tied(1, 2), tied(1), tied());

function passedOn(options) {
  options = options || "default";
  return Array.of(...arguments);
}
console.log(passedOn(undefined, 2), passedOn());

function untied(a) {
  "use strict";
  a = 2;
  try {
    arguments.callee;
  } catch (error) {
    return [arguments[0], error.name];
  }
}
function reflective() {
  return [arguments.callee === reflective, Object.prototype.toString.call(arguments)];
}
function shadowing(arguments) {
  return arguments;
}
const named = function itself() {
  itself = 1;
  return typeof itself;
};
console.log(untied(1), reflective(), shadowing(5), named());

const round = isNaN;
isNaN = (value) => `replaced ${round(value)}`;
globalThis.parseFloat = () => "also replaced";
console.log(isNaN("x"), parseFloat("1"));

(function () {
  console.log(arguments);
})(1, "two");
const stubborn = new Proxy({}, { set: () => false, deleteProperty: () => false });
stubborn.ignored = 1;
console.log(delete stubborn.ignored);
