import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { defineConfig } from "vitest/config";

const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  // WebLLM and the sandbox compile WebAssembly. No JavaScript is inline or evaluated.
  "script-src 'self' 'wasm-unsafe-eval'",
  // A model's server may be at any address that the user types.
  "connect-src 'self' http: https:",
  "img-src 'self' blob:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** A static host sets no headers, so the policy is in the page. The dev server needs inline script, and goes without. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset.*/,
      `$&\n<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}" />`,
    ),
};

/** A digest of all that stored observations could depend on: the packages, and the source below the screens. */
function engineVersion(): string {
  const sources = readdirSync(join(import.meta.dirname, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(ts|json)$/.test(path) && !/^(ui|cli)\b|\btesting\b|\.test\.ts$/.test(path))
    .map((path) => join("src", path));
  const hash = createHash("sha256");
  for (const path of ["package-lock.json", ...sources.toSorted()])
    hash.update(readFileSync(join(import.meta.dirname, path)));
  return hash.digest("hex").slice(0, 16);
}

const builtVersion = engineVersion();

/** The dev server defines the version as it starts, so it starts again when an edit changes the engine. */
const freshEngineVersion: Plugin = {
  name: "fresh-engine-version",
  handleHotUpdate: ({ server }) => (engineVersion() === builtVersion ? undefined : server.restart()),
};

/** The large parts that only those who use them should fetch: WebLLM, the sandbox, the editor and MCP's client. */
const ON_DEMAND = ["llm.worker", "sandbox", "emscripten-module.browser", "mcp-session", "CodeEditor"];
const IS_ON_DEMAND = new RegExp(`assets/(${ON_DEMAND.join("|")})-[\\w-]+\\.js$`);

/** What `src/ui/keep-app.ts` fetches over plain HTTP. Text can do without a font. */
const fileList: Plugin = {
  name: "file-list",
  generateBundle: {
    order: "post",
    handler(_options, bundle) {
      const files = Object.keys(bundle).filter(
        (file) => !IS_ON_DEMAND.test(file) && !/\.(woff2|html)$/.test(file),
      );
      this.emitFile({ type: "asset", fileName: "files.json", source: JSON.stringify(files) });
    },
  },
};

const offline = VitePWA({
  injectRegister: false,
  manifest: false,
  workbox: {
    clientsClaim: true,
    // A link's own query, as from a course page, must not keep the app from opening offline.
    ignoreURLParametersMatching: [/./],
    navigateFallback: null,
    globPatterns: ["**/*.{js,css,html,svg}", "**/inter-latin-wght*.woff2"],
    globIgnores: ON_DEMAND.map((name) => `**/${name}-*.js`),
    runtimeCaching: [
      {
        urlPattern: IS_ON_DEMAND,
        handler: "CacheFirst",
        options: { cacheName: "on-demand", expiration: { maxEntries: 2 * ON_DEMAND.length } },
      },
    ],
  },
});

/** These fill a database, or replace modules or globals. The other tests share a process, which loads the source once. */
const ISOLATED_TESTS = ["src/{storage,ui}/**/*.test.ts", "src/**/{entries,options,faults}.test.ts"];
const UNOPTIMISED_TESTS = ["src/run/long-stretches.test.ts"];

export default defineConfig({
  base: "./",
  plugins: [react(), contentSecurityPolicy, freshEngineVersion, fileList, offline],
  define: { ENGINE_VERSION: JSON.stringify(builtVersion) },
  worker: { format: "es" },
  build: { outDir: "dist/app", assetsInlineLimit: 0, modulePreload: false, chunkSizeWarningLimit: 7000 },
  test: {
    testTimeout: 60_000,
    // By default Vitest leaves one core idle, which on two cores doubles the time.
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "isolated", include: ISOLATED_TESTS } },
      {
        extends: true,
        test: { name: "unoptimised", include: UNOPTIMISED_TESTS, execArgv: ["--no-regexp-optimization"] },
      },
      {
        extends: true,
        test: {
          name: "shared",
          include: ["src/**/*.test.ts"],
          exclude: [...ISOLATED_TESTS, ...UNOPTIMISED_TESTS],
          isolate: false,
        },
      },
    ],
  },
});
