var exports = (module.exports = exports || {});
exports.keys = Object.keys(require("./first.cjs"));
