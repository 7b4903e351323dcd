function receiver() {
  return typeof this;
}
function strictReceiver() {
  "use strict";
  return typeof this;
}
console.log(receiver(), receiver.call(1), strictReceiver(), strictReceiver.call(1));

const frozen = Object.freeze({ kept: 1 });
frozen.kept = 2;
frozen.added = 3;
frozen["a" + 1] = 4;
"text".extra = 5;
console.log(frozen, delete frozen.kept, 010);

class Guarded {
  set value(given) {
    this.hidden = given;
  }
}
for (const target of [Object.freeze(new Guarded()), null]) {
  try {
    target.value = 1;
  } catch (error) {
    console.log(error.name);
  }
}

console.log(typeof total);
total = 0;
for (index = 0; index < 4; index++) total += index;
console.log(total, delete total, typeof total);

console.log(typeof inBlock);
{
  function inBlock() {
    return "hoisted";
  }
}
console.log(inBlock());

// The global object inherits these.
console.log(toString.call([]), typeof hasOwnProperty);
