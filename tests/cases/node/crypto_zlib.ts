import * as crypto from "node:crypto";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import zlib from "zlib";

function attempt(action: () => unknown) {
  try {
    console.log(action());
  } catch (error: any) {
    console.log(error.name, error.code, error.errno, error.message.split(":")[0]);
  }
}

const DIGESTS = "md5 ripemd160 SHA1 sha224 sha-256 sha384 RSA-SHA512 sha512-256 sha3-224 sha3-256 sha3-384 sha3-512";
for (const name of DIGESTS.split(" ")) {
  const digest = crypto.createHash(name).update("naïve 😀").update(Uint16Array.of(1, 515)).digest("hex");
  const mac = crypto.createHmac(name, "k".repeat(200)).update("6869", "hex").digest("base64url");
  console.log(name, digest.length, digest.slice(0, 16), mac.slice(0, 12), crypto.pbkdf2Sync("pw", "salt", 3, 70, name).toString("hex", 62));
}
const running = crypto.createHash("sha256").update("a");
console.log(running.copy().update("b").digest(), running.digest("base64") === crypto.hash("sha256", "a", "base64"));
attempt(() => running.digest());
attempt(() => crypto.createHash("nope"));
attempt(() => crypto.createHmac("nope", "key"));
attempt(() => crypto.createHash("md5").update(5 as any));
console.log(await text(Readable.from(["a", "b"]).pipe(crypto.createHash("sha1")).setEncoding("hex")));
console.log(crypto.scryptSync("pw", "salt", 16, { N: 64 }), Buffer.from(crypto.hkdfSync("sha256", "key", "", "info", 8)));
attempt(() => crypto.scryptSync("pw", "salt", 16, { N: 2 ** 20 }));
console.log(await new Promise((resolve) => crypto.pbkdf2("pw", "", 1, 4, "sha1", (...values) => resolve(values))));
console.log(Buffer.from(await globalThis.crypto.subtle.digest("SHA-256", Uint8Array.of(1))).toString("hex"));
for (const other of ["ab", "ac", "a"]) attempt(() => crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from(other)));

const uuids = new Set(Array.from({ length: 500 }, () => crypto.randomUUID()));
console.log(uuids.size, [...uuids].every((id) => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id)));
console.log([...new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 3)))].sort());
const partly = crypto.randomFillSync(Buffer.alloc(48), 16, 16);
console.log([0, 16, 32].map((from) => partly.subarray(from, from + 16).some(Boolean)), new Set(crypto.randomBytes(9000)).size);
console.log(crypto.getRandomValues(new Uint32Array(4)).some(Boolean));
attempt(() => crypto.randomInt(5, 5));

const document = Array.from({ length: 20000 }, (_, line) => `${line * line} é\n`).join("");
for (const [pack, unpack] of [
  [zlib.gzipSync, zlib.gunzipSync],
  [zlib.deflateSync, zlib.inflateSync],
  [zlib.deflateRawSync, zlib.inflateRawSync],
  [zlib.deflateSync, zlib.unzipSync],
]) {
  console.log(pack(""), pack("abc", { level: 0 }), pack(document).length < 110000, `${unpack(pack(document))}` === document);
}
const packed = zlib.gzipSync(document);
const member = Buffer.from("H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==", "base64");
attempt(() => `${zlib.unzipSync(Buffer.concat([member, member, Buffer.alloc(3)]))}`);
attempt(() => zlib.gunzipSync(Buffer.concat([member, Buffer.from("junk")])));
attempt(() => zlib.gunzipSync(member.subarray(0, 20)));
attempt(() => zlib.gunzipSync(member.subarray(0, 20), { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
attempt(() => zlib.inflateSync("not deflate"));
attempt(() => zlib.gunzipSync(packed, { maxOutputLength: 1000 }));
attempt(() => zlib.gzipSync("", { level: 10 }));
const dictionary = Buffer.from("hello world");
const primed = zlib.deflateSync("hello world!", { dictionary });
for (const options of [{ dictionary }, {}, { dictionary: Buffer.from("x") }]) attempt(() => `${zlib.inflateSync(primed, options)}`);
console.log(zlib.crc32("hello"), zlib.crc32("lo", zlib.crc32("hel")));
console.log(await new Promise((resolve) => zlib.gunzip(member, (...values) => resolve(values))));

const pieces = Array.from({ length: Math.ceil(packed.length / 999) }, (_, index) => packed.subarray(index * 999, index * 999 + 999));
const again = Readable.from(pieces).pipe(zlib.createGunzip()).pipe(zlib.createDeflate()).pipe(zlib.createInflate());
console.log((await text(again)) === document);
await buffer(zlib.createGunzip().end(member.subarray(0, 12))).catch((error) => console.log(error.code, error.message));

const live = zlib.createDeflateRaw();
live.write("first");
await new Promise<void>((resolve) => live.flush(resolve));
console.log(`${zlib.inflateRawSync(await buffer(Readable.from(drain())), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`);

function* drain() {
  for (let chunk; (chunk = live.read()) !== null; ) yield chunk;
}

// Nothing reads it, so it must stop long before its 16 MB.
const bomb = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(16 << 20)));
await new Promise((resolve) => bomb.once("readable", () => setTimeout(resolve, 20)));
console.log(bomb.readableLength < 1 << 20, (await buffer(bomb)).length);
