import { PerformanceEntry, PerformanceMark, PerformanceMeasure } from "./entries.ts";
import { PerformanceObserver, PerformanceObserverEntryList } from "./observer.ts";
import { performance } from "./performance.ts";
import { timerify } from "./timeline.ts";

/** @enumerable */
const hooks = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  timerify,
  performance,
};

export default hooks;
