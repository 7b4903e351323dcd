import buffer, { Buffer as Imported, isAscii, isUtf8, transcode } from "node:buffer";
import { StringDecoder } from "string_decoder";

function attempt(action: () => unknown): void {
  try {
    console.log(action());
  } catch (error: any) {
    console.log(error.constructor.name, error.code, `${error}`);
  }
}

const text = "aé€😀\ud800z";
const encodings = ["utf8", "UTF-16LE", "latin1", "ascii", "hex", "base64", "base64url"] as BufferEncoding[];
for (const encoding of encodings) {
  const shown = Buffer.from(text).toString(encoding);
  console.log(encoding, JSON.stringify(shown), Buffer.from(shown, encoding), Buffer.byteLength(shown, encoding));
  const decoder = new StringDecoder(encoding);
  const pieces = [...Buffer.from("é€😀!", encoding === "UTF-16LE" ? encoding : "utf8")];
  console.log(decoder.encoding, pieces.map((byte) => decoder.write(Buffer.of(byte))).join("") + decoder.end());
}
console.log(["YQ==YQ==", "Y Q\n=", "YW$Jj", "YWJ-_w", "Y", "YR", "=YQ"].map((it) => Buffer.from(it, "base64")));
console.log(Buffer.from("1aB2g3", "hex"), Buffer.from([0xe2, 0x82, 0x41, 0xff, 0xf0, 0x9f]).toString());
console.log(JSON.stringify(new StringDecoder().end(Buffer.of(0x61, 0xe2, 0x82))));

const memory = new ArrayBuffer(8);
const shared = Buffer.from(memory, 2, 4);
shared.fill("ab").subarray(1, -1)[0] = 0;
console.log(memory, shared, shared.slice(2), shared.byteOffset, shared instanceof Uint8Array, Imported === Buffer);
console.log(Buffer.from([256, -1, 1.5]), Buffer.from(new Uint16Array([258])), Buffer.from(new String("s")));
console.log(Buffer.from(JSON.parse(JSON.stringify(shared))), Buffer.copyBytesFrom(new Uint16Array([1, 2, 3]), 1, 1));
console.log(Buffer.alloc(60, "xyz"), { deep: { er: { est: Buffer.alloc(0) } } }, Object.assign(Buffer.of(1), { a: 1 }));
console.log(Buffer.concat([shared, Uint8Array.of(9)]), Buffer.concat([shared], 6), shared.map((byte) => byte + 1));
console.log(`${Buffer.from("joined")}`, [Buffer.from("b"), Buffer.from("a")].sort(Buffer.compare).join());

const page = Buffer.alloc(8, ".");
console.log(page.write("a€€€", 1), page, page.write("6869", 6, "hex"), page.toString("latin1", 5), page.copy(page, 1, 0, 3), page);
const hay = Buffer.from("one two one");
console.log(hay.indexOf("one", 1), hay.lastIndexOf("one"), hay.lastIndexOf("one", -4), hay.indexOf(0x120), hay.indexOf(""));
console.log(hay.includes(Buffer.from("two")), hay.compare(hay, 0, 3, 8), hay.equals(page), hay.indexOf("dHdv", "base64"));
console.log(Buffer.of(0, 1, 0, 0, 1, 0).indexOf("\x01", "utf16le"), Buffer.from("abcdefgh").swap16().swap32().swap64());

const numbers = Buffer.alloc(16);
console.log(numbers.writeInt16BE(-2), numbers.writeUInt32LE(0xdeadbeef, 2), numbers.writeIntBE(-(2 ** 40), 6, 6), numbers);
console.log(numbers.readInt16BE(), numbers.readUint16LE(), numbers.readInt32LE(2), numbers.readUInt32BE(2));
console.log(numbers.readIntBE(6, 6), numbers.readUIntLE(1, 3), numbers.readInt8(1), numbers.readBigInt64BE());
console.log(numbers.writeDoubleBE(Math.PI), numbers.writeFloatLE(0.1, 8), numbers.readDoubleBE(), numbers.readFloatLE(8));
console.log(numbers.writeBigInt64LE(-5n, 8), numbers.readBigUInt64LE(8), numbers);
console.log(isUtf8(page), isAscii(hay), transcode(Buffer.from("é€"), "utf8", "latin1"), buffer.constants);

const misused: any = Buffer;
attempt(() => misused.from(1));
attempt(() => misused.from({}));
attempt(() => misused.from("a", "utf9"));
attempt(() => misused.from(memory, 9));
attempt(() => misused.alloc(-1));
attempt(() => misused.alloc("it's a string of rather great length"));
attempt(() => misused.concat([shared, null]));
attempt(() => numbers.readUInt32LE(13));
attempt(() => numbers.readUInt32LE(1.5));
attempt(() => Buffer.alloc(2).readUInt32LE());
attempt(() => numbers.writeUInt8(256));
attempt(() => numbers.writeIntLE(2 ** 50, 0, 6));
attempt(() => numbers.writeBigUInt64LE(-1n));
attempt(() => numbers.fill("zz", "hex"));
attempt(() => numbers.write("a", 17));
attempt(() => hay.swap16());
