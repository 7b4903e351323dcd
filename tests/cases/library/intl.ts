const words = ["zebra", "Äpfel", "apple", "item10", "item9", "Zoo", "éclair", "co-op", "coop"];
console.log(words.toSorted((a, b) => a.localeCompare(b)).join(), words.toSorted(new Intl.Collator("sv", { numeric: true }).compare).join());
console.log("a".localeCompare("Á", undefined, { sensitivity: "base" }), "a".localeCompare("A", "en", { caseFirst: "upper" }));
console.log(["NFC", "NFD", "NFKC", "NFKD"].map((form) => JSON.stringify([..."ẛ\u0323\ud800ﬁ".normalize(form)].length)).join());

const numbers = [0, -0, 0.5, 1.005, -1234.5678, 999999.9, 1e21, 1.5e-7, NaN, -Infinity, 12345678901234567890n];
const formats: [string | undefined, Intl.NumberFormatOptions?][] = [
  [undefined], ["de-DE"], ["en-IN"], ["fr"], ["es"],
  ["en-US", { style: "currency", currency: "usd" }], ["de", { style: "currency", currency: "EUR" }], ["en", { style: "currency", currency: "CHF" }],
  ["ja-JP", { style: "currency", currency: "JPY" }], ["en", { style: "percent", minimumFractionDigits: 1 }], ["en", { notation: "compact" }],
  ["en", { notation: "compact", compactDisplay: "long", maximumFractionDigits: 1 }], ["en", { maximumSignificantDigits: 3, signDisplay: "exceptZero" }],
  ["en", { minimumIntegerDigits: 2, maximumFractionDigits: 0, roundingMode: "halfEven", useGrouping: false }],
];
for (const [locale, options] of formats) console.log(numbers.map(new Intl.NumberFormat(locale, options).format).join(" | "));
console.log((1234.5).toLocaleString(), (10n ** 7n).toLocaleString("de"), [1e3, 2e3].toLocaleString());

const date = new Date(Date.UTC(2024, 8, 5, 3, 4, 5, 678));
const layouts: Intl.DateTimeFormatOptions[] = [
  {}, { dateStyle: "full", timeStyle: "full" }, { dateStyle: "long" }, { dateStyle: "medium", timeStyle: "medium" }, { dateStyle: "short", timeStyle: "short" },
  { weekday: "short", month: "short", day: "numeric" }, { weekday: "long", year: "numeric", month: "long", day: "numeric", hour: "numeric", minute: "2-digit" },
  { year: "numeric", month: "2-digit", day: "2-digit" }, { year: "2-digit", month: "numeric", day: "numeric" }, { month: "long", year: "numeric" }, { weekday: "long" },
  { hour: "2-digit", minute: "2-digit" }, { hour: "numeric", minute: "numeric", hour12: false }, { hour: "numeric", hour12: true },
  { minute: "numeric", second: "numeric", fractionalSecondDigits: 2 }, { timeZone: "America/New_York", timeZoneName: "short" }, { timeZone: "Asia/Kolkata", timeStyle: "long" },
];
for (const options of layouts) console.log(date.toLocaleString("en-US", options), "|", date.toLocaleString("en-GB", options));
console.log(date.toLocaleDateString(), date.toLocaleTimeString(), new Intl.DateTimeFormat("en-GB").format(0), new Date(NaN).toLocaleString());
for (const bad of [
  () => "a".normalize("x"), () => (1).toLocaleString("en", { style: "currency" }), () => (1).toLocaleString("en", { maximumFractionDigits: 101 }),
  () => date.toLocaleString("en", { timeZone: "Mars/Olympus" }), () => date.toLocaleString("en", { month: "wide" as any }),
]) try { bad(); } catch (error) { console.log(String(error)); }

const sample = "Héllo, 👩‍👩‍👧 can't 3.5! Next one.";
const pieces = (granularity: "grapheme" | "word" | "sentence") => [...new Intl.Segmenter("en", { granularity }).segment(sample)];
console.log(pieces("grapheme").length, pieces("word").filter((it) => it.isWordLike).map((it) => it.segment), pieces("sentence"));
console.log(new Intl.Segmenter().segment(sample).containing(9));

const wanted = { timeZone: "Asia/Tokyo", era: "short", year: "numeric", month: "numeric", day: "numeric", hour: "numeric", minute: "numeric" } as const;
for (const format of [new Intl.DateTimeFormat("en-US", wanted), new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeStyle: "long" }), Intl.DateTimeFormat()]) {
  console.log(format.formatToParts(86400000).map(({ type, value }) => `${type}:${value}`).join("|"), JSON.stringify(format.resolvedOptions()));
}
