// Dates with luxon.
import { DateTime, Duration } from "luxon";
const start = DateTime.fromISO("2024-03-30T12:00", { zone: "Europe/Berlin" });
console.log(
  start.plus({ days: 1 }).toISO(),
  start.toFormat("cccc d LLLL yyyy"),
  Duration.fromObject({ minutes: 135 }).shiftTo("hours", "minutes").toObject(),
);
