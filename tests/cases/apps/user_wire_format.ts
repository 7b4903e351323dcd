// A binary serialiser in the style of MessagePack, with framing and checksums.

const Tag = { Null: 0, False: 1, True: 2, Int: 3, Float: 4, Big: 5, Text: 6, Bytes: 7, List: 8, Record: 9, Date: 10, Map: 11 } as const;

class WireError extends Error {
  offset: number;
  constructor(message: string, offset: number, options?: ErrorOptions) {
    super(`${message} at byte ${offset}`, options);
    this.name = new.target.name;
    this.offset = offset;
  }
}

class Writer {
  #buffer = new ArrayBuffer(8, { maxByteLength: 1 << 20 });
  #view = new DataView(this.#buffer);
  #bytes = new Uint8Array(this.#buffer);
  #length = 0;
  static #encoder = new TextEncoder();

  #claim(count: number): number {
    while (this.#length + count > this.#buffer.byteLength) this.#buffer.resize(this.#buffer.byteLength * 2);
    return (this.#length += count) - count;
  }

  byte(value: number): this {
    this.#bytes[this.#claim(1)] = value;
    return this;
  }

  varint(value: number): this {
    for (; value > 0x7f; value = Math.floor(value / 128)) this.byte((value & 0x7f) | 0x80);
    return this.byte(value);
  }

  chunk(bytes: Uint8Array): this {
    this.varint(bytes.length);
    this.#bytes.set(bytes, this.#claim(bytes.length));
    return this;
  }

  value(value: unknown): this {
    if (value == null) return this.byte(Tag.Null);
    switch (typeof value) {
      case "boolean":
        return this.byte(value ? Tag.True : Tag.False);
      case "number":
        if (Number.isSafeInteger(value * 2) && Number.isInteger(value) && !Object.is(value, -0)) {
          return this.byte(Tag.Int).varint(value < 0 ? -2 * value - 1 : 2 * value);
        }
        this.byte(Tag.Float).#view.setFloat64(this.#claim(8), value);
        return this;
      case "bigint":
        return this.byte(Tag.Big).chunk(new Uint8Array(BigInt64Array.of(value).buffer));
      case "string":
        return this.byte(Tag.Text).chunk(Writer.#encoder.encode(value));
      case "object":
        break;
      default:
        throw new WireError(`cannot write a ${typeof value}`, this.#length);
    }
    if (value instanceof Uint8Array) return this.byte(Tag.Bytes).chunk(value);
    if (value instanceof Date) return this.byte(Tag.Date).value(+value);
    if (Array.isArray(value)) return value.reduce((self, item) => self.value(item), this.byte(Tag.List).varint(value.length));
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    this.byte(value instanceof Map ? Tag.Map : Tag.Record).varint(entries.length);
    for (const part of entries.flat()) this.value(part);
    return this;
  }

  finish(): Uint8Array {
    return new Uint8Array(this.#buffer.transferToFixedLength(this.#length));
  }
}

function decode(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = view.getUint8(at++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  };
  const chunk = (length = varint()) => bytes.slice(at, (at += length));
  const pairs = () => Array.from({ length: varint() }, () => [read(), read()] as [any, unknown]);
  const readers: Record<number, () => unknown> = {
    [Tag.Null]: () => null,
    [Tag.False]: () => false,
    [Tag.True]: () => true,
    [Tag.Int]: (zigzag = varint()) => (zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2),
    [Tag.Float]: () => view.getFloat64((at += 8) - 8),
    [Tag.Big]: () => new BigInt64Array(chunk().buffer)[0],
    [Tag.Text]: () => new TextDecoder().decode(chunk()),
    [Tag.Bytes]: () => chunk(),
    [Tag.List]: () => Array.from({ length: varint() }, read),
    [Tag.Record]: () => Object.fromEntries(pairs()),
    [Tag.Date]: () => new Date(read() as number),
    [Tag.Map]: () => new Map(pairs()),
  };
  function read(): unknown {
    const reader = readers[view.getUint8(at++)];
    if (!reader) throw new WireError(`unknown tag 0x${bytes[at - 1].toString(16)}`, at - 1);
    return reader();
  }
  try {
    return read();
  } catch (cause) {
    throw cause instanceof RangeError ? new WireError("truncated", at, { cause }) : cause;
  }
}

const crcTable = Uint32Array.from({ length: 256 }, (_, entry) => {
  for (let bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xedb88320 ^ (entry >>> 1) : entry >>> 1;
  return entry;
});
const crc32 = (bytes: Uint8Array) => ~bytes.reduce((crc, byte) => crcTable[(crc ^ byte) & 0xff] ^ (crc >>> 8), -1) >>> 0;

function* lines(messages: Iterable<unknown>): Generator<string> {
  for (const message of messages) {
    const bytes = new Writer().value(message).finish();
    yield `${crc32(bytes).toString(16).padStart(8, "0")} ${bytes.toBase64()}`;
  }
}

const messages = [
  { id: 1, user: "Zoë 🦊", scores: [1.5, -0, -300, 2 ** 40], active: true, avatar: Uint8Array.fromHex("deadbeef") },
  new Map<unknown, unknown>([
    [[1, 2], { nested: { deeper: { deepest: [null] } } }],
    [-(2n ** 62n), new Date(Date.UTC(2024, 1, 29, 12))],
  ]),
  "x".repeat(200),
];
for (const [index, line] of lines(messages).map((text, position) => [position, text] as const)) {
  const { sum, body } = /^(?<sum>\w{8}) (?<body>.*)$/.exec(line)!.groups!;
  const bytes = Uint8Array.fromBase64(body);
  console.log("#%d: %s bytes, checksum %s", index, bytes.length, parseInt(sum, 16) === crc32(bytes) ? "ok" : "bad");
  console.log(decode(bytes));
}

for (const action of [() => decode(Uint8Array.of(8, 2, 3)), () => decode(Uint8Array.of(99)), () => new Writer().value([Symbol()])]) {
  try {
    action();
  } catch (error) {
    const { name, message, offset, cause } = error as WireError;
    console.log({ name, message, offset, cause: (cause as Error | undefined)?.message });
  }
}
console.table(lines(messages).map((line) => ({ length: line.length, start: line.slice(0, 14) })).toArray());
