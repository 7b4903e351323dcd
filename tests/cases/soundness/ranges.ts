// Ranges at the edges of what the compiler keeps in integer registers.

// 2 ** 53 + 1 rounds back to 2 ** 53.
for (let i = 0; i < 3; i++) {
  const edge = 9007199254740990 + (i & 1) + (i >> 1 & 1) * 1;
  const above = (i & 1 ? 9007199254740992 : 5) + 1;
  const below = (i & 1 ? -9007199254740992 : 5) - 1;
  const product = (i & 1 ? 3002399751580331 : 5) * 3;
  console.log(edge, above % 2, above - 9007199254740992, below & 1, product & 1);
}

// A value near the bound of counters is no counter.
for (let i = 0; i < 2; i++) {
  const last = i ? 2 ** 47 - 1 : 0;
  console.log(140737488355327 + 1, -140737488355327 - 1, last + 1 === 2 ** 47, last + 4 > 2 ** 47);
}
let doubled = 0;
for (let i = 0; i < 47; i++) doubled = (doubled * 2 + 1) % 2 ** 47;
console.log(doubled + 1 >= 2 ** 47, (doubled + 2) * 64 - 2 ** 53);
