exports.hooks = require.extensions ? "present" : "absent";
exports.use = () => require.extensions[".txt"];

const { Script } = require("node:vm");
exports.Unused = class extends URLPattern {};
exports.run = () => new Script("1");
try {
  require("node:vm");
} catch {
  exports.hooks += " and caught";
}
