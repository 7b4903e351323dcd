// Plans a support rota across time zones, and reports on it.

interface Person {
  name: string;
  zone: string;
  skills: Set<string>;
  rate: number;
}

interface Shift {
  start: Date;
  hours: number;
  needs: Set<string>;
  person?: Person;
}

const HOUR = 3_600_000;
const roster = `
  Åsa Öberg    | Europe/Stockholm    | billing, network          | 61.5
  Émile Zola   | America/Toronto     | billing, database         | 58
  Aiko Tanaka  | Asia/Tokyo          | network, database, mobile | 64.25
  zoe o'neil   | Australia/Sydney    | mobile, billing           | 55
  Ravi Nair    | Asia/Kolkata        | database, network         | 49.75
`;

const titleCase = (text: string) => text.replaceAll(/(?<=^|[\s'])\p{Ll}/gu, (letter) => letter.toLocaleUpperCase("en"));
const slug = (text: string) =>
  text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase()
    .split(/\W+/)
    .join("-");

const people: Person[] = roster
  .trim()
  .split("\n")
  .map((line) => line.split("|").map((cell) => cell.trim()))
  .map(([name, zone, skills, rate]) => ({ name: titleCase(name), zone, skills: new Set(skills.split(/,\s*/)), rate: +rate }))
  .sort((a, b) => new Intl.Collator("en", { sensitivity: "base" }).compare(a.name, b.name));

function memoize<A, R>(compute: (key: A) => R): (key: A) => R {
  const known = new Map<A, R>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}

const clockIn = memoize((timeZone: string) => new Intl.DateTimeFormat("en-GB", { timeZone, hour: "2-digit", minute: "2-digit" }));

function localHour(date: Date, zone: string): number {
  const parts = clockIn(zone).formatToParts(date);
  const { hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, Number(value)]));
  return hour + minute / 60;
}

function* shiftsFrom(first: Date, hours: number): Generator<Shift> {
  const topics = [["billing"], ["network", "database"], ["mobile"], ["database"], ["network"]];
  for (let index = 0; ; index++) {
    yield { start: new Date(first.getTime() + index * hours * HOUR), hours, needs: new Set(topics[index % topics.length]) };
  }
}

function discomfort(person: Person, shift: Shift, worked: number): number {
  const middle = (localHour(shift.start, person.zone) + shift.hours / 2) % 24;
  const distance = Math.min(Math.abs(middle - 13), 24 - Math.abs(middle - 13));
  return distance ** 2 + worked * 1.5 + shift.needs.difference(person.skills).size * 40;
}

const shifts = shiftsFrom(new Date("2025-03-29T00:00:00Z"), 6).take(12).toArray();
const worked = new Map(people.map((person) => [person, 0]));
for (const shift of shifts) {
  const [best] = people.toSorted((a, b) => discomfort(a, shift, worked.get(a)!) - discomfort(b, shift, worked.get(b)!));
  shift.person = best;
  worked.set(best, worked.get(best)! + shift.hours);
}

const euros = new Intl.NumberFormat("de-DE", { style: "currency", currency: "EUR" });
const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 1 });
const listing = new Intl.ListFormat("en", { style: "long", type: "conjunction" });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const plurals = new Intl.PluralRules("en-US");
const ordinals = new Intl.PluralRules("en-US", { type: "ordinal" });
const suffixes: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd", other: "th" };

const counted = (count: number, noun: string) => `${count} ${noun}${plurals.select(count) === "one" ? "" : "s"}`;
const nth = (count: number) => `${count}${suffixes[ordinals.select(count)]}`;

function indent(strings: TemplateStringsArray, ...values: unknown[]): string {
  const text = String.raw({ raw: strings }, ...values);
  const margin = Math.min(...text.match(/^ +(?=\S)/gm)!.map((spaces) => spaces.length));
  return text.replace(new RegExp(`^ {${margin}}`, "gm"), "").trim();
}

const today = Date.UTC(2025, 2, 30);
for (const [day, ofDay] of Map.groupBy(shifts, ({ start }) => start.toISOString().slice(0, 10))) {
  const date = new Date(day);
  const heading = date.toLocaleDateString("en-US", { weekday: "long", month: "long", day: "numeric", timeZone: "UTC" });
  console.log(`${heading} (${relative.format((+date - today) / (24 * HOUR), "day")})`);
  for (const [index, { start, person, needs }] of ofDay.entries()) {
    const gaps = [...needs.difference(person!.skills)];
    const warning = gaps.length ? ` ⚠ lacks ${listing.format(gaps)}` : "";
    console.log(`  ${nth(index + 1)} ${person!.name.padEnd(12)} ${clockIn(person!.zone).format(start)} local${warning}`);
  }
}

const totalHours = shifts.reduce((sum, shift) => sum + shift.hours, 0);
console.table(
  Object.fromEntries(
    people.map((person) => [
      slug(person.name),
      {
        shifts: counted(worked.get(person)! / 6, "shift"),
        share: percent.format(worked.get(person)! / totalHours),
        pay: euros.format(worked.get(person)! * person.rate),
      },
    ]),
  ),
);

const everySkill = people.map(({ skills }) => skills).reduce((all, skills) => all.union(skills));
const longestRun = shifts.reduce(
  (state, { person }, index) => {
    const run = shifts[index - 1]?.person === person ? state.run + 1 : 1;
    return { run, best: Math.max(run, state.best) };
  },
  { run: 0, best: 0 },
).best;
const lastNight = shifts.findLast(({ start, person }) => localHour(start, person!.zone) < 7);
const cost = worked.entries().reduce((sum, [{ rate }, hours]) => sum + rate * hours, 0);

console.log(indent`
    Summary
      Skills:  ${listing.format([...everySkill].sort())}
      Streak:  ${counted(longestRun, "shift")}
      Early:   ${lastNight?.start.toLocaleString("en-GB", { timeZone: lastNight.person!.zone }) ?? "none"}
      Cost:    ${euros.format(cost)} (${cost.toLocaleString("en-US", { notation: "compact" })})
`);

const feed = shifts.slice(0, 2).map(({ start, hours, person, needs }) => ({
  uid: `${slug(person!.name)}@${start.getTime().toString(36)}`,
  start,
  end: new Date(+start + hours * HOUR),
  needs,
}));
console.log(JSON.stringify(feed, (_, value) => (value instanceof Set ? [...value] : value), 2));

try {
  clockIn("Mars/Olympus");
} catch (error) {
  console.log(error instanceof RangeError, (error as Error).message);
}
