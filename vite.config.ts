import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "./",
  plugins: [react()],
  worker: { format: "es" },
  build: { outDir: "dist/app" },
  test: { include: ["src/**/*.test.ts"], testTimeout: 60_000 },
});
