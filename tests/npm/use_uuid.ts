// Identifiers with uuid.
import { parse, stringify, v3, v4, v5, v7, validate, version } from "uuid";
console.log(v5("example.com", v5.DNS), v3("example.com", v3.DNS), stringify(parse(v5.URL)));
console.log(
  [v4(), v7()].map((id) => [validate(id), version(id)]),
  v4() === v4(),
);
