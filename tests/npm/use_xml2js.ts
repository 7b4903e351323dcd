// XML with xml2js.
import xml2js from "xml2js";
const tree = await xml2js.parseStringPromise('<a x="1"><b>one</b><b>&lt;two</b></a>');
console.log(JSON.stringify(tree), new xml2js.Builder().buildObject(tree));
