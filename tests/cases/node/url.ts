import querystring from "node:querystring";
import url, { fileURLToPath, pathToFileURL } from "node:url";

const address = new URL("../b c/./ü?x=1&y=a+b#top", "HTTPS://me:pw@Bücher.example:443/one/two/");
console.log(address, JSON.stringify({ address }));
address.searchParams.append("z", "€ &");
address.port = "8080";
address.protocol = "http";
address.hash = "";
console.log(`${address}`, address.origin, address.host);
address.search = "fresh=1";
console.log([...address.searchParams], address.searchParams.size, URL.canParse("nope"), URL.parse("/a", "x:"), URL.parse("http://0x7f.1")?.href);

const params = new URLSearchParams("?b=2&a=%zz&b=1&&c");
params.set("c", "\ud800");
params.delete("b", "2");
params.sort();
params.forEach((value, name) => console.log(name, value));
console.log(params, `${params}`, params.get("none"), params.getAll("b"), params.has("a"), [...params.keys()], Object.fromEntries(params));
console.log(new URLSearchParams({ n: 1 } as any), new URLSearchParams(new Map([["k", "v"]])).toString(), new URLSearchParams());

console.log(pathToFileURL("/a b/#?%\\é\n/").href, fileURLToPath("file:///a%20b/%C3%A9"), fileURLToPath(import.meta.url) === import.meta.filename);
console.log(url.domainToASCII("español.com"), url.domainToUnicode("xn--espaol-zwa.com"), url.urlToHttpOptions(address));
console.log(url.format(address, { auth: false, unicode: true }), url.format({ protocol: "https", hostname: "a", pathname: "b", query: { c: [1, 2] } }));
for (const text of ["HTTP://u:p%40@Host:8/a b?q=1#h", "/only/path?a=1&a=2", "mailto:me@example.com", "//x/y", "http://[::1]:80"]) {
  console.log(JSON.stringify(url.parse(text, text.startsWith("/"))));
}
console.log(url.resolve("/one/two/three", "four"), url.resolve("http://example.com/a", "/b"), url.resolve("a/b", "c"));

console.log(querystring.parse("a=1&a=2&b&c=%E2%82%AC+%zz&=e"), querystring.parse("a:1;b:2", ";", ":", { maxKeys: 1 }));
console.log(querystring.stringify({ a: [1, "x y"], b: null, c: true, d: [] }), querystring.escape("€/"), querystring.unescape("%41+%"));

for (const action of [() => new URL("x", "nope"), () => fileURLToPath("http://a/"), () => new URLSearchParams([["one"]] as any)]) {
  try {
    action();
  } catch (error: any) {
    console.log(error.name, error.message, { ...error });
  }
}
