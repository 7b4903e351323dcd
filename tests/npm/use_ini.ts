// Settings with ini.
import { parse, stringify } from "ini";
const settings = parse('top = 1 ; note\n[db.main]\nuser = "a b"\nhosts[] = x\nhosts[] = y\n');
console.log(settings, stringify(settings, { whitespace: true }));
