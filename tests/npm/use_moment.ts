// Dates with moment.
import moment from "moment";
const start = moment.utc("2024-02-29 13:05", "YYYY-MM-DD HH:mm");
console.log(start.clone().add(1, "year").format("LLLL"), start.isoWeek(), start.from("2023-01-01T00:00:00Z"));
console.log(
  moment.duration(90, "minutes").humanize(),
  moment.duration("P1DT2H").asHours(),
  moment("2024-13-01", moment.ISO_8601).isValid(),
);
