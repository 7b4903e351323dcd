// Nested query strings with qs.
import qs from "qs";
console.log(qs.parse("a[b][0]=1&a[b][1]=2&c.d=%E2%82%AC&e&__proto__[x]=1", { allowDots: true }));
console.log(
  qs.stringify({ a: { b: [1, 2] }, at: new Date(0), none: null, raw: Buffer.from("é") }, { arrayFormat: "brackets" }),
);
