// CSV with papaparse.
import Papa from "papaparse";
const text = 'name;age;note\nAda;36;"says ""hi"";\nthen leaves"\nLin;;true\nBad;1';
const { data, errors, meta } = Papa.parse(text, { header: true, dynamicTyping: true });
console.log(data, errors, meta.delimiter, meta.fields);
console.log(Papa.unparse(data, { newline: "\n" }));
