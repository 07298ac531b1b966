import js from "@eslint/js";
import globals from "globals";

// The paths are from the top of the checkout, where `npm run lint` starts ESLint.
export default [
  js.configs.recommended,
  { files: ["scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
  { files: ["src/web/page/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
];
