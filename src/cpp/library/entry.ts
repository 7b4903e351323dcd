import {
  Table,
  answer,
  callHost,
  checkObject,
  putArray,
  putBoolean,
  putElements,
  putNumber,
  putOptional,
  putString,
  respond,
  serve,
  takeArray,
  takeBoolean,
  takeCallback,
  takeElements,
  takeNumber,
  takeString,
  turn,
  watch,
} from "morph:embedding";

// What follows this is written for each library: its imports, its tables, and `dispatch`.
function start(): void {
  serve(() => respond(dispatch));
}
