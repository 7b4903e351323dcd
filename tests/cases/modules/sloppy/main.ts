import "./script.cjs";
