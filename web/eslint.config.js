import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["**/built/", "*.js"] }, js.configs.recommended, {
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { project: "./tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  rules: {
    curly: "error",
    eqeqeq: "error",
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    // Names come from users' files, and must stay text.
    "no-restricted-syntax": [
      "error",
      { selector: ":matches(Identifier, JSXIdentifier)[name=/InnerHTML|innerHTML|outerHTML|insertAdjacentHTML/]" },
    ],
  },
});
