(function (root, factory) {
  if (typeof define === "function" && define.amd) define([], factory);
  else if (typeof module === "object" && module.exports) module.exports = factory();
  else root.twice = factory();
})(this, function () {
  return function twice(value) {
    return value * 2;
  };
});
