import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/page/{worker,host}.js"], languageOptions: { sourceType: "script", globals: { wasm_bindgen: "readonly" } } },
  // The player's files are joined into one script. `tsc` finds the names that none of them defines.
  {
    files: ["**/player/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
