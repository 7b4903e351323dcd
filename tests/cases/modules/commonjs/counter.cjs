"use strict";
console.log("counter runs", this === module.exports, require.main === module, module.loaded);
exports.count = 0;
exports.increment = () => ++exports.count;
