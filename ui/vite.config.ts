import { defineConfig } from "vite";

export default defineConfig({
  build: { target: "safari17", modulePreload: false, rolldownOptions: { input: ["panel.html", "settings.html"] } },
});
