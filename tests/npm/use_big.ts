// Decimal arithmetic with big.js.
import Big from "big.js";
Big.DP = 30;
console.log(new Big("0.1").plus("0.2").toString(), new Big(2).sqrt().toFixed(25), new Big(1).div(7).toExponential(10));
console.log(
  new Big("1.05").pow(40).round(4).toString(),
  new Big("123456789.5").mod(1000).toPrecision(6),
  JSON.stringify([new Big("-1e-9")]),
);
try {
  new Big(1).div(0);
} catch (error) {
  console.log(`${error}`);
}
