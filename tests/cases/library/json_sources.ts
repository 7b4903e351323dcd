const text = '{ "big" : 12345678901234567890, "list": [1.50, "a\\"b", null], "nested": {} }';
const revived = JSON.parse(text, (key, value, context) => {
  console.log(key, context);
  return key === "big" ? BigInt(context.source) : value;
});
console.log(JSON.stringify(revived, (_, value) => (typeof value === "bigint" ? JSON.rawJSON(`${value}`) : value)));
console.log(JSON.stringify([JSON.rawJSON("1e1000")]), JSON.isRawJSON({ rawJSON: "1" }));
console.log(JSON.stringify({ a: 1, b: 2 }, new Proxy(["b"], {})));
console.log("Iİiı".toLocaleLowerCase("tr-TR"), "Iİiı".toLocaleUpperCase(["az"]), "Straße".toLocaleUpperCase("de"));
