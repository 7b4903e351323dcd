function check(condition) {
  if (!condition) throw new Error("the check failed");
}
