import { existsSync } from "node:fs";
import { defineConfig } from "@playwright/test";

// Where there is no Chromium on the PATH, Playwright's own is used.
const chromium = (process.env.PATH ?? "")
  .split(":")
  .map((folder) => `${folder}/chromium`)
  .find(existsSync);

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  workers: 2,
  fullyParallel: true,
  webServer: { command: "vite preview --host 127.0.0.1 --port 41730 --strictPort", port: 41730 },
  use: {
    baseURL: "http://127.0.0.1:41730",
    userAgent: "Mozilla/5.0 (Macintosh)",
    viewport: { width: 640, height: 700 },
    launchOptions: { executablePath: chromium },
  },
});
