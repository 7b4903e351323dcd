// Persistent collections with immutable.
import { List, Map, Range, fromJS, is } from "immutable";
const tree = fromJS({ a: { b: [1, 2] } });
console.log(
  tree.updateIn(["a", "b"], (it) => it.push(3)).toJS(),
  `${tree}`,
  is(Map({ k: List([1]) }), Map({ k: List([1]) })),
);
console.log(
  Range(0, 1000)
    .groupBy((n) => n % 3)
    .map((it) => it.count())
    .toArray(),
);
