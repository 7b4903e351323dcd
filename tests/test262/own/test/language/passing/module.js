/*---
flags: [module]
---*/
import { seven } from "./seven_FIXTURE.js";
check(seven === 7 && this === undefined);
