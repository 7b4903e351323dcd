for (const locale of ["en", "pl", "ar"]) {
  const rules = new Intl.PluralRules(locale);
  console.log([0, 1, 2, 5, 1.5, 22, NaN].map((count) => rules.select(count)).join(" "));
}
console.log(new Intl.PluralRules("en", { minimumFractionDigits: 1 }).select(1));
console.log(new Intl.ListFormat("es", { type: "disjunction" }).format(["siete", "ocho"]), new Intl.ListFormat().format([]));
for (const style of ["long", "short", "narrow"] as const) {
  for (const numeric of ["always", "auto"] as const) {
    const format = new Intl.RelativeTimeFormat("en", { style, numeric });
    for (const unit of ["seconds", "hour", "day", "quarter"] as const) {
      console.log([-1234.5, -1, -0, 1, 2].map((amount) => format.format(amount, unit)).join(", "));
    }
  }
}
const show = (parts: { type: string; value: string }[]) => console.log(parts.map(({ type, value }) => `${type}=${value}`).join("|"));
show(new Intl.NumberFormat("de-DE", { style: "currency", currency: "EUR" }).formatToParts(-1234.5));
show(new Intl.NumberFormat("en-US", { notation: "compact", compactDisplay: "long" }).formatToParts(1500));
show(new Intl.NumberFormat("en-US", { style: "percent", signDisplay: "always" }).formatToParts(Infinity));
for (const format of [
  new Intl.DateTimeFormat(),
  new Intl.DateTimeFormat("en-US", { dateStyle: "full", timeStyle: "long", timeZone: "America/New_York" }),
  new Intl.DateTimeFormat("en-GB", { month: "numeric", day: "numeric", minute: "numeric", second: "numeric", fractionalSecondDigits: 2 }),
]) {
  show(format.formatToParts(1e12));
  console.log(format.resolvedOptions());
}
