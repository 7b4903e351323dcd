import "./scopes.cjs";
