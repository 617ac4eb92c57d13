import "@fontsource-variable/inter/wght.css";
import "./tokens.css";
import "./base.css";
import "./zod-without-eval.ts";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { App } from "./App.tsx";
import { later } from "./kit/later.tsx";
import { queryClient } from "./queries.ts";
import { IS_EMBEDDED, useHashPath, useHashSearch } from "./routing.ts";
import { awaitNeedForStorage } from "./storage-due.ts";
import { keptToken } from "./watching/token.ts";

const Embed = later(async () => (await import("./share/Embed.tsx")).Embed);

if (!IS_EMBEDDED) {
  // Watched runs are stored whichever screen is open. The Watch screen says so if this code cannot be fetched.
  if (keptToken() !== null) void import("./watching/connection.ts").catch(() => undefined);

  awaitNeedForStorage();
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Router hook={useHashPath} searchHook={useHashSearch} hrefs={(href) => `#${href}`}>
        {IS_EMBEDDED ? <Embed /> : <App />}
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
