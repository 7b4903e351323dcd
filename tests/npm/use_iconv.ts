// Legacy encodings with iconv-lite.
import iconv from "iconv-lite";
for (const [text, encoding] of [
  ["Привет", "win1251"],
  ["日本語", "shift_jis"],
  ["中文", "gbk"],
  ["é😀", "utf16-be"],
  ["é", "utf7"],
]) {
  const bytes = iconv.encode(text, encoding);
  console.log(bytes, iconv.decode(bytes, encoding));
}
