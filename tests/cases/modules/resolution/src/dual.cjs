exports.kind = "required";
