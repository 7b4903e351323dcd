// Pattern search tool: parses regular expressions, compiles them to bytecode and runs them on a backtracking VM with captures.
// small: 1200
const lineCount = Number(process.argv[2] ?? 48000);

let seed = 8675309;
function random(limit: number): number {
  seed = (seed * 40692) % 2147483399;
  return seed % limit;
}

const Op = { Range: 0, Split: 1, Jump: 2, Save: 3, Match: 4 } as const;
type Opcode = (typeof Op)[keyof typeof Op];

/** Jump operands are relative, so fragments can be concatenated freely. */
interface Instruction {
  op: Opcode;
  a: number;
  b: number;
}

const instruction = (op: Opcode, a = 0, b = 0): Instruction => ({ op, a, b });

function compile(pattern: string): Instruction[] {
  let at = 0;
  let groups = 1;

  function alternation(): Instruction[] {
    const left: Instruction[] = [];
    while (at < pattern.length && !"|)".includes(pattern[at])) left.push(...repetition());
    if (pattern[at] !== "|") return left;
    at++;
    const right = alternation();
    return [instruction(Op.Split, 1, left.length + 2), ...left, instruction(Op.Jump, right.length + 1), ...right];
  }

  function repetition(): Instruction[] {
    const body = atom();
    const suffix = pattern[at];
    if (suffix !== "*" && suffix !== "+" && suffix !== "?") return body;
    at++;
    const repeated = suffix === "?" ? body : body.concat(instruction(Op.Split, -body.length, 1));
    return suffix === "+" ? repeated : [instruction(Op.Split, 1, repeated.length + 1), ...repeated];
  }

  function atom(): Instruction[] {
    const char = pattern[at++];
    if (char === ".") return [instruction(Op.Range, 0, 0xffff)];
    if (char === "[") {
      const range = instruction(Op.Range, pattern.charCodeAt(at), pattern.charCodeAt(at + 2));
      at += "a-z]".length;
      return [range];
    }
    if (char === "(") {
      const slot = 2 * groups++;
      const body = alternation();
      if (pattern[at++] !== ")") throw new SyntaxError(`unclosed group in ${pattern}`);
      return [instruction(Op.Save, slot), ...body, instruction(Op.Save, slot + 1)];
    }
    return [instruction(Op.Range, char.charCodeAt(0), char.charCodeAt(0))];
  }

  return [instruction(Op.Save, 0), ...alternation(), instruction(Op.Save, 1), instruction(Op.Match)];
}

class Machine {
  steps = 0;
  private choices: { pc: number; position: number; trailLength: number }[] = [];
  private trail: number[] = [];

  search(code: Instruction[], text: string): string[] | null {
    for (let start = 0; start < text.length; start++) {
      if (this.run(code, text, start)) return this.captures(text);
    }
    return null;
  }

  private run(code: Instruction[], text: string, position: number): boolean {
    this.choices = [];
    this.trail = [];
    for (let pc = 0; ; this.steps++) {
      const { op, a, b } = code[pc];
      switch (op) {
        case Op.Range: {
          const unit = position < text.length ? text.charCodeAt(position) : -1;
          if (unit >= a && unit <= b) {
            position++;
            pc++;
            break;
          }
          const choice = this.choices.pop();
          if (!choice) return false;
          ({ pc, position } = choice);
          while (this.trail.length > choice.trailLength) this.trail.pop();
          break;
        }
        case Op.Split:
          this.choices.push({ pc: pc + b, position, trailLength: this.trail.length });
          pc += a;
          break;
        case Op.Jump:
          pc += a;
          break;
        case Op.Save:
          this.trail.push(a, position);
          pc++;
          break;
        case Op.Match:
          return true;
      }
    }
  }

  private captures(text: string): string[] {
    const slots: number[] = new Array(8).fill(0);
    for (let i = 0; i < this.trail.length; i += 2) slots[this.trail[i]] = this.trail[i + 1];
    return [0, 2, 4, 6].map((slot) => text.slice(slots[slot], slots[slot + 1]));
  }
}

const WORDS = ["disk", "error", "warning", "retry", "user@host", "timeout", "saved", "loading", "cache"];
const PATTERNS = ["([a-z]+)@([a-z]+)", "(error|warning).*([0-9]+)ms", "([0-9]+)-([0-9][0-9]?)", "re(try|set) [a-z]*ing"];
const rules = PATTERNS.map((pattern) => ({ pattern, code: compile(pattern), matches: 0, captured: 0 }));

function randomToken(): string {
  return random(4) ? WORDS[random(WORDS.length)] : random(900) + (random(2) ? "ms" : `-${random(99)}`);
}

const machine = new Machine();
for (let i = 0; i < lineCount; i++) {
  const line = Array.from({ length: 4 + random(5) }, randomToken).join(" ");
  for (const rule of rules) {
    const groups = machine.search(rule.code, line);
    if (groups === null) continue;
    rule.matches++;
    for (const group of groups) rule.captured += group.length;
  }
}

for (const { pattern, matches, captured } of rules) console.log(`${pattern}: ${matches} matches, ${captured} captured`);
console.log(`steps ${machine.steps}`);

export {};
