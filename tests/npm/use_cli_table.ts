// Tables with cli-table3.
import Table from "cli-table3";
const table = new Table({
  head: ["name", "note"],
  colWidths: [8, 14],
  wordWrap: true,
  style: { head: [], border: [] },
});
table.push(["日本", "wraps over two lines"], [{ colSpan: 2, content: "end", hAlign: "center" }]);
console.log(table.toString());
