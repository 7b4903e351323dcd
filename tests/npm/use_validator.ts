// Checking input with validator.
import validator from "validator";
console.log(
  ["me@example.com", "me@", "ü@example.de"].map((it) => validator.isEmail(it)),
  validator.isURL("https://example.com:99999"),
);
console.log(
  validator.isCreditCard("4111111111111111"),
  validator.isIP("::1", 6),
  validator.normalizeEmail("A.B+c@GMAIL.com"),
  validator.isISO8601("2024-02-30", { strict: true }),
);
