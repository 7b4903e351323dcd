// XML with fast-xml-parser.
import { XMLBuilder, XMLParser, XMLValidator } from "fast-xml-parser";
const tree = new XMLParser({ ignoreAttributes: false }).parse(
  '<list n="2"><item>1</item><item id="x">a &amp; b</item><![CDATA[<raw>]]></list>',
);
console.log(
  JSON.stringify(tree),
  new XMLBuilder({ ignoreAttributes: false, format: true }).build(tree),
  XMLValidator.validate("<a><b></a>"),
);
