import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["page/worker.js", "page/host.js"], languageOptions: { sourceType: "script", globals: { wasm_bindgen: "readonly" } } },
];
