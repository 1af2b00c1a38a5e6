import js from "@eslint/js";
import typescript from "typescript-eslint";

const literalText = { selector: "JSXText[value=/[A-Za-z\\u4e00-\\u9fff]/]", message: "Put text in the catalogues." };
const rawHtml = { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Text stays text." };

export default typescript.config(
  { ignores: ["dist", "test-results"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**/*.{ts,tsx}"],
    ignores: ["src/generated"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-syntax": ["error", literalText, rawHtml],
      "no-restricted-imports": ["error", { patterns: ["@tauri-apps/*"] }],
    },
  },
  { files: ["src/shared/backend.ts"], rules: { "no-restricted-imports": "off" } },
);
