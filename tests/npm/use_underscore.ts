// Collections with underscore.
import _ from "underscore";
const people = [
  { name: "moe", age: 40 },
  { name: "larry", age: 50 },
  { name: "curly", age: 60 },
];
console.log(
  _.chain(people)
    .sortBy((it) => -it.age)
    .pluck("name")
    .first(2)
    .value(),
  _.groupBy([1.3, 2.1, 2.4], Math.floor),
);
console.log(
  _.isEqual(people, _.map(people, _.clone)),
  _.flatten([1, [2, [3]]]),
  _.zip([1, 2], ["a", "b"]),
  _.escape("<&>"),
);
console.log(
  [new Date(0), /a/, new Map(), () => 1].map((it) =>
    [_.isDate(it), _.isRegExp(it), _.isMap(it), _.isFunction(it)].join(),
  ),
);
