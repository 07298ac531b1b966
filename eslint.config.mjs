import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "runs", "**/.venv"] },
  js.configs.recommended,
  { files: ["scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
  { files: ["src/web/page/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
];
