exports.hooks = require.extensions ? "present" : "absent";
exports.use = () => require.extensions[".txt"];
