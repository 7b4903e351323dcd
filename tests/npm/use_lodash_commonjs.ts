// The single-file build of lodash.
import _ from "lodash";
console.log(
  _.chain([3, 1, 2])
    .map((n) => n * 2)
    .sortBy()
    .value(),
  _.merge({ a: [1] }, { a: [, 2], b: new Date(0) }),
  _.kebabCase("ÉtéHTMLParser"),
);
console.log(_.cloneDeep(new Map([[1, { a: Buffer.of(1) }]])), _.isPlainObject({}), _.get({ a: [{ b: 1 }] }, "a[0].b"));
