console.log(__filename === __dirname + "/consumer.cjs", require("node:process") === process);
const later = () => require("./first.cjs");
console.log("before the cycle");
console.log(later(), later() === later(), require("./settings.json").sizes);
const shapes = require("./shapes.mjs");
console.log(shapes.__esModule, shapes.default, new shapes.Square(3).area());
try {
  require("./absent.cjs");
} catch (error) {
  console.log(error.code);
}
return;
console.log("after the return");
