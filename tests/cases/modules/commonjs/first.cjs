exports.early = 1;
exports.seen = require("./second.cjs");
exports.late = 2;
