function attempt(action: () => unknown): void {
  try { console.log(action()); } catch (error: any) { console.log(error.name, error.code); }
}
const bytes = new TextEncoder().encode("\ufeffé😀\ud800");
const decoder = new TextDecoder();
console.log(bytes, decoder, JSON.stringify(decoder.decode(bytes)), decoder.decode(bytes.buffer).length, decoder.decode(bytes.subarray(4, 7)));
console.log([...bytes].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })), decoder.decode());
console.log(new TextEncoder().encodeInto("a😀b", new Uint8Array(4)));
attempt(() => new TextDecoder("UTF8", { fatal: true }).decode(Uint8Array.of(255)));
console.log(encodeURIComponent("a b/ü?😀'"), encodeURI("a b/ü?#"), decodeURIComponent("%2F%c3%bc+"), decodeURI("%2F%20"));
for (const text of ["%", "%C3", "%C0%80", "%80"]) attempt(() => decodeURIComponent(text));
attempt(() => encodeURI("\ud800"));
for (const text of ["", "a", "ab", "abc\xff", "€"]) attempt(() => [btoa(text), atob(btoa(text)) === text]);
for (const text of ["YW Jj", "YQ", "Y", "YQ=", "*"]) attempt(() => atob(text));

const view = new DataView(new ArrayBuffer(12), 2);
view.setFloat64(1, Math.PI);
console.log(view.getInt8(3), view.getUint16(1, true), view.getInt16(3), view.getUint32(3), view.getFloat32(1), view.getBigInt64(1, true));
view.setBigUint64(0, -2n);
view.setInt16(8, -2, true);
console.log(new Uint8Array(view.buffer).join(), view.byteLength, view.byteOffset, ArrayBuffer.isView(view));
attempt(() => view.getUint32(7));

console.table([{ a: 1, b: "日本" }, { a: { q: 1, r: 2, s: 3 }, c: [1, 2, 3, 4, 5] }, 5]);
console.table({ first: { x: 1, y: 2 }, second: { y: null } }, ["y"]);
console.table(new Map([["k", { v: 1 }]]));
console.table("plain");

const japanese = new TextDecoder("SJIS");
console.log(japanese.encoding, japanese.decode(Uint8Array.of(0x93, 0xfa, 0x96), { stream: true }), japanese.decode(Uint8Array.of(0x7b)));
console.log(new TextDecoder("latin1").decode(Uint8Array.of(0x80, 0xe9)), new TextDecoder("utf-16le").decode(Uint16Array.of(0xfeff, 0x3b1)));
