// Text and names that would break C++, or change its meaning, if they were written out as they are.
const texts = [
  '"); exit(1); //',
  "*/ /* \\",
  "nul\0" + "7",
  "\x0012",
  "??/ ??= ???)",
  "\ud800",
  "\ud800abc",
  "\udfff\ud800",
  "caf\u00e9 \u00ff \u0080",
  "\u202e\u2028 \u{1f600}",
  ")\"_s R\"(",
  "%s%n\r\n\t",
  "\u00e9",
];
for (const text of texts) console.log(text.length, JSON.stringify(text), text === [...text].join(""));

class Value {
  errno = 1;
  class = 2;
  header = 3;
  Value = 4;
  "a b */" = 5;
  #this = 6;
  caf\u00e9 = 7;
  operator(int: number, NULL: number): number {
    return int + NULL + this.#this + this.errno + main(this.header);
  }
  main(): number {
    return main(this.class);
  }
}

class morph {
  std = 1;
}

function main(argc: number): number {
  let errno = argc + texts.length;
  for (let register = 0; register < 3; register++) errno += register;
  const __LINE__ = errno * 2;
  const _Bool = __LINE__ + errno;
  const $ = _Bool - errno;
  return $ + errno;
}

function exists(app: Value, builtin: morph): number {
  const int32_t = app.class + builtin.std;
  const Shared = int32_t * app.Value;
  return Shared + int32_t;
}

function random(stdin: number): number {
  const NAN = stdin / 3;
  const M_PI = Math.sqrt(NAN);
  return M_PI + NAN;
}

let linux = 0;
const next = () => ++linux;
const value = new Value();
console.log(value, value.operator(next(), next()), value.main(), exists(value, new morph()), random(next() * 4));
console.log(next() - next() * next(), [next(), next()], `${next()}${next()}`);
console.log(Math.imul(2147483647, linux), (linux << 31) >> 31, -2147483648 % -linux, (linux * 1e300) | 0);

export {};
