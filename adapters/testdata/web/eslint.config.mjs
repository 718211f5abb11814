import js from "@eslint/js";

export default [
  { ignores: ["**/node_modules/"] },
  js.configs.recommended,
  // These are joined into one script, and say which names the others use.
  { files: ["inspector/internal/page/*.js"], languageOptions: { sourceType: "script" } },
  {
    rules: {
      // The type checker knows each program's globals.
      "no-undef": "off",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
    },
  },
];
