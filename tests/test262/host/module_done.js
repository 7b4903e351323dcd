// The harness is meant to be a script, whose functions are global.
globalThis.$DONE = $DONE;
