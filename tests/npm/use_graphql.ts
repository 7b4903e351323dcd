// A query with graphql.
import { buildSchema, graphql } from "graphql";
const schema = buildSchema("type Query { greet(name: String!): String, numbers: [Int!] }");
const rootValue = { greet: ({ name }) => `Hi ${name}`, numbers: async () => [1, 2] };
for (const source of ['{ greet(name: "A") numbers }', "{ gret }"])
  console.log(JSON.stringify(await graphql({ schema, source, rootValue })));
