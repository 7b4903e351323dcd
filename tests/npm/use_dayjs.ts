// Dates with dayjs and two of its plugins.
import dayjs from "dayjs";
import relativeTime from "dayjs/plugin/relativeTime.js";
import utc from "dayjs/plugin/utc.js";
dayjs.extend(utc);
dayjs.extend(relativeTime);
const start = dayjs.utc("2024-01-31T10:20:30Z");
console.log(start.add(1, "month").format("dddd, MMMM D YYYY h:mm A"), start.endOf("year").toISOString());
console.log(
  start.diff("2023-06-01", "week"),
  start.from("2024-03-15"),
  start.utcOffset(120).format(),
  dayjs("nope").isValid(),
);
