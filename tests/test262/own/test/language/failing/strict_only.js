/*---
description: Passes only as sloppy code
---*/
undeclared = 1;
