import dual = require("resolution-case/dual");

export = dual.kind;
