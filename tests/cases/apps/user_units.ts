// A calculator with exact fractions and physical units.

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? (a < 0n ? -a : a) : gcd(b, a % b));

class Fraction {
  static readonly ONE = new Fraction(1n);
  readonly top: bigint;
  readonly bottom: bigint;

  constructor(top: bigint, bottom = 1n) {
    if (!bottom) throw new RangeError("division by zero");
    const divisor = gcd(top, bottom) * (bottom < 0 ? -1n : 1n);
    [this.top, this.bottom] = [top / divisor, bottom / divisor];
    Object.freeze(this);
  }

  static parse(text: string): Fraction {
    const [, whole, decimals = "", exponent = "0"] = text.replaceAll("_", "").match(/^(\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i)!;
    return new Fraction(BigInt(whole + decimals)).times(new Fraction(10n).power(Number(exponent) - decimals.length));
  }

  plus({ top, bottom }: Fraction) {
    return new Fraction(this.top * bottom + top * this.bottom, this.bottom * bottom);
  }

  times({ top, bottom }: Fraction) {
    return new Fraction(this.top * top, this.bottom * bottom);
  }

  power(exponent: number): Fraction {
    const [top, bottom] = exponent < 0 ? [this.bottom, this.top] : [this.top, this.bottom];
    return new Fraction(top ** BigInt(Math.abs(exponent)), bottom ** BigInt(Math.abs(exponent)));
  }

  [Symbol.toPrimitive](hint: string) {
    if (hint === "number") return Number((this.top * 10n ** 20n) / this.bottom) / 1e20;
    return this.bottom === 1n ? `${this.top}` : `${this.top}/${this.bottom}`;
  }

  toJSON() {
    return `${this}`;
  }
}

type Dimensions = Partial<Record<"m" | "kg" | "s", number>>;
type Quantity = { amount: Fraction; dimensions: Dimensions };

const superscript = (power: number) => (power === 1 ? "" : [...String(power)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[+c] ?? "⁻").join(""));
const describe = (dimensions: Dimensions) =>
  Object.keys(dimensions)
    .sort()
    .map((key) => key + superscript(dimensions[key as keyof Dimensions]!))
    .join("·") || "a plain number";

function multiply(left: Quantity, right: Quantity, power = 1): Quantity {
  const dimensions: Record<string, number> = { ...left.dimensions };
  for (const key in right.dimensions) {
    dimensions[key] = (dimensions[key] ?? 0) + power * right.dimensions[key as keyof Dimensions]!;
    if (!dimensions[key]) delete dimensions[key];
  }
  return { amount: left.amount.times(right.amount.power(power)), dimensions };
}

function requireAlike(left: Quantity, right: Quantity): void {
  const [one, other] = [left, right].map(({ dimensions }) => describe(dimensions));
  if (one !== other) throw new TypeError(`${one} does not match ${other}`);
}

const plain = (amount: Fraction): Quantity => ({ amount, dimensions: {} });
const builtIns: Record<string, Quantity> = Object.create(null);
for (const base of ["m", "kg", "s"]) builtIns[base] = { amount: Fraction.ONE, dimensions: { [base]: 1 } };

function* tokenize(source: string) {
  const pattern = /\s*(?:(?<number>[\d_]*\.?\d[\d_]*(?:e[+-]?\d+)?)|(?<name>\p{L}+)|(?<symbol>[-+*/^()=]))/dguy;
  let end = 0;
  for (const { groups, indices } of source.matchAll(pattern)) {
    const [kind, text] = Object.entries(groups!).find(([, value]) => value !== undefined)!;
    end = indices![0][1];
    yield { kind, text, column: indices!.groups![kind][0] };
  }
  if (source.slice(end).trim()) throw new SyntaxError(`unexpected ${JSON.stringify(source.slice(end).trimStart()[0])}`);
}

function evaluate(source: string, scope: Record<string, Quantity>): Quantity {
  const tokens = [...tokenize(source)];
  const accept = (...texts: string[]) => (texts.includes(tokens[0]?.text) ? tokens.shift()!.text : undefined);

  function atom(): Quantity {
    if (accept("-")) return multiply(plain(new Fraction(-1n)), atom());
    const token = tokens.shift() ?? { kind: "end", text: "the end", column: source.length };
    let value: Quantity;
    if (token.kind === "number") value = plain(Fraction.parse(token.text));
    else if (token.kind === "name" && token.text in scope) value = scope[token.text];
    else if (token.text === "(") [value] = [sum(), accept(")")];
    else throw new SyntaxError(`cannot use ${token.text} at column ${token.column + 1}`);
    return accept("^") ? multiply(plain(Fraction.ONE), value, +atom().amount) : value;
  }

  function product(): Quantity {
    let value = atom();
    operators: while (tokens.length) {
      switch (accept("*", "/")) {
        case "/":
          value = multiply(value, atom(), -1);
          continue operators;
        case undefined:
          if (tokens[0].kind === "symbol" && tokens[0].text !== "(") break operators;
        default:
          value = multiply(value, atom());
      }
    }
    return value;
  }

  function sum(): Quantity {
    let value = product();
    for (let sign; (sign = accept("+", "-")); ) {
      const right = product();
      requireAlike(value, right);
      value = { ...value, amount: value.amount.plus(right.amount.times(new Fraction(BigInt(`${sign}1`)))) };
    }
    return value;
  }

  return sum();
}

const session = `
km = 1000 m; inch = 0.0254 m; mile = 63_360 inch; min = 60 s; hour = 60 min; N = kg m / s^2; µs = 1e-6 s
0.1 + 0.2; 2^100 / 6^20; 60 mile / hour in km / hour; 80 kg * 9.81 m / s^2 in N; (1 km - 3 inch) / 250 µs
1 m + 1 s; 3 furlong; 1 / (2 - 2); 4 $ 4; 2 * ; 1 N in kg`;

const scope: Record<string, Quantity> = Object.create(builtIns);
for (const line of session.split(/[;\n]/).flatMap((text) => text.trim() || [])) {
  try {
    const [, name, formula, unit] = /^(?:(\S+) = )?(.*?)(?: in (.*))?$/.exec(line)!;
    let value = evaluate(formula, scope);
    if (name) {
      scope[name] = value;
      continue;
    }
    if (unit) requireAlike(value, evaluate(unit, scope));
    if (unit) value = multiply(value, evaluate(unit, scope), -1);
    const rounded = (+value.amount).toPrecision(6);
    console.log(`${line.padEnd(30)} = ${value.amount} ≈ ${rounded} ${unit ?? describe(value.dimensions)}`);
  } catch (error) {
    console.log(`${line.padEnd(30)} ! ${error}`);
  }
}
console.log(JSON.stringify(scope.mile), scope.N, Object.getOwnPropertyNames(scope));
