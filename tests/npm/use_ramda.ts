// Functional pipelines with ramda.
import * as R from "ramda";
const total = R.pipe(R.filter(R.propEq(true, "paid")), R.map(R.prop("sum")), R.sum);
console.log(
  total([
    { paid: true, sum: 3 },
    { paid: false, sum: 4 },
    { paid: true, sum: 5 },
  ]),
);
console.log(
  R.over(R.lensPath(["a", 1]), R.negate, { a: [1, 2] }),
  R.uniq([[1], [1], NaN, NaN]),
  R.toString({ b: new Date(0) }),
);
