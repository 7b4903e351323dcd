const RATE = 0.03;
let seed = Math.random();

class Account {
  owner: string;
  balance: number;

  constructor(owner: string, balance: number) {
    this.owner = owner;
    this.balance = balance;
  }

  deposit(amount: number): void {
    this.balance += amount;
  }
}

interface Span {
  from: number;
  to: number;
}

interface Quote {
  price: number;
}

interface Bank {
  first: Account;
}

function draw(): number {
  seed = seed * 1.5;
  return seed;
}

function difference(): number {
  return draw() - draw();
}

function interest(account: Account): number {
  const yearly = account.balance * RATE;
  return yearly * (1 + yearly / 2) - account.balance / 100;
}

function compound(amount: number): number {
  for (let year = 0; year < 30; year++) amount += amount * RATE;
  return amount;
}

function halvings(amount: number): number {
  let last = 0.5;
  while (amount > 1) {
    amount /= 2;
    last = amount * 3;
  }
  return last;
}

function register(template: number): number {
  return template + 1;
}

function width(span: Span): number {
  return span.to - span.from;
}

function quote(price: number): Quote {
  return { price };
}

function found(owner: string): Bank {
  const first = new Account(owner, draw());
  first.deposit(draw());
  return { first };
}

function sameOwner(left: Account, right: Account): boolean {
  return left.owner === right.owner;
}

function sameAccount(left: Account, right: Account): boolean {
  return left === right;
}

function richer(left: Account, right: Account): boolean {
  return left.balance > right.balance;
}

function looselyEqual(left: any, right: any): boolean {
  return left == right;
}

function withdraw(amount: number): number {
  if (amount > seed) throw new RangeError("goto retain release");
  return amount;
}

function guarded(amount: number): number {
  try {
    return withdraw(amount);
  } catch {
    return 0;
  }
}

const banks = [found(`a${seed}`), found(`b${seed}`)];
const span = { from: draw(), to: draw() };
for (const { first: left } of banks) {
  for (const { first: right } of banks) {
    console.log(sameOwner(left, right), sameAccount(left, right), richer(left, right));
    console.log(looselyEqual(left.owner, right.balance), interest(left));
  }
}
console.log(compound(seed), halvings(seed), register(seed), width(span), quote(seed).price);
console.log(difference(), guarded(draw()));

export {};
