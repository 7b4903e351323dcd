const leap = new Date(2024, 1, 29, 13, 5, 9, 42);
console.log(leap, `${leap}`, leap.toUTCString(), leap.toDateString(), leap.toTimeString(), JSON.stringify({ leap }));
console.log(leap.getDay(), leap.getFullYear(), leap.getUTCMonth(), leap.getMilliseconds(), leap.getTimezoneOffset());
console.log(leap.setFullYear(2023), leap, leap.setUTCHours(49, -1), leap, leap.setMonth(-3, 0), leap.setSeconds(NaN), leap);
console.log(leap.setDate(1), leap.setFullYear(2000), leap.toJSON(), new Date(NaN).toJSON(), typeof Date(), Date.now() > 1e12);
console.log(new Date(8.64e15), new Date(-8.64e15), new Date(8.64e15 + 1), new Date(-1e14).toUTCString(), Date.UTC(99), Date.UTC(2020, 12, 0.9));
console.log(+new Date(5) + 1, (new Date(5) as any) - 1, new Date(0) + "!", new Date(1) < new Date(2), new Date(new Date(7)).getTime());
class Stamp extends Date { note = "x"; }
console.log(new Stamp(0), structuredClone(new Date(3)), Object.prototype.toString.call(leap), [[[[new Date(0)]]]]);
console.log("%s %d", new Date(0), new Date(5));
for (const text of [
  "2024", "2024-03", "2024-03-10T01:02", "2024-03-10T01:02:03.4567+05:30", "2024-02-30", "2024-13-01", "2024-01-01T24:00:00Z",
  "-000001-01-01T00:00:00Z", "2024-03-10 01:02:03", "2024-03-10 01:02:03Z", "2024-3-5", "2024/03/10", "3/10/24 4:05 pm", "March 7, 2021",
  "7 Mar 2021 10:00 PST", "Tue, 05 Nov 2019 08:15:30 GMT", "Tue Nov 05 2019 08:15:30 GMT-0430 (Somewhere)", "10-Oct-2000", "Dec 1999",
  "Dec 5", "", "soon", "12:30", "2024-03-10T25:00", "31/12/2020", "1 2 3 4",
]) console.log(JSON.stringify(text), new Date(text));
let hash = 0;
for (let time = -9e14; time < 9e14; time += 77777777777) {
  const date = new Date(time);
  hash = (hash * 31 + date.getUTCFullYear() + date.getUTCMonth() * 3 + date.getUTCDate() * 7 + date.getUTCDay()) % 1000003;
  if (Date.parse(date.toISOString()) !== time) console.log("lost", time);
}
console.log(hash);
try { new Date(NaN).toISOString(); } catch (error) { console.log(String(error)); }
try { Date.prototype.getTime.call({}); } catch (error) { console.log(String(error)); }
