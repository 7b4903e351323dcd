// Durations with ms.
import ms from "ms";
console.log(
  ["2 days", "1.5h", "-3s", "100", "nope"].map((text) => ms(text)),
  ms(60000),
  ms(7.2e6, { long: true }),
);
