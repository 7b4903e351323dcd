// Validation with joi.
import Joi from "joi";
const schema = Joi.object({
  name: Joi.string().min(3).required(),
  email: Joi.string().email(),
  age: Joi.number().integer().default(1),
});
console.log(
  schema.validate({ name: "Ada", age: "36" }),
  schema.validate({ name: "A", email: "x" }, { abortEarly: false }).error.message,
);
