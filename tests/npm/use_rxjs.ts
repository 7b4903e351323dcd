// Observables with rxjs.
import { Subject, catchError, from, lastValueFrom, map, mergeMap, of, scan, take, timer, toArray } from "rxjs";
const subject = new Subject<number>();
subject
  .pipe(
    scan((sum, n) => sum + n, 0),
    take(2),
  )
  .subscribe({ next: console.log, complete: () => console.log("done") });
[1, 2, 3].forEach((n) => subject.next(n));
console.log(
  await lastValueFrom(
    from([60, 1]).pipe(
      mergeMap((ms) => timer(ms).pipe(map(() => ms))),
      toArray(),
    ),
  ),
);
from(Promise.reject(new Error("no")))
  .pipe(catchError((error) => of(error.message)))
  .subscribe(console.log);
