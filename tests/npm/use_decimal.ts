// Arbitrary precision with decimal.js.
import Decimal from "decimal.js";
Decimal.set({ precision: 40 });
console.log(
  Decimal.acos(-1),
  new Decimal(2).ln().toString(),
  new Decimal("0.75").toFraction().join("/"),
  new Decimal(255.5).toHex(),
);
