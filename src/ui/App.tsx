import { lazy, Suspense } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import styles from "./App.module.css";
import { Empty } from "./kit/Empty.tsx";
import { useDraft } from "./playground/draft.ts";
import { Playground } from "./playground/Playground.tsx";
import { SettingsScreen } from "./settings/SettingsScreen.tsx";
import { SpentToday } from "./settings/SpentToday.tsx";
import { ThemeButton } from "./ThemeButton.tsx";

const Runs = lazy(() => import("./runs/Runs.tsx"));
const Tune = lazy(() => import("./tune/Tune.tsx"));
const ScenariosScreen = lazy(() => import("./scenarios/ScenariosScreen.tsx"));

export function App() {
  const lastSearch = useDraft((draft) => draft.lastSearch);
  return (
    <div className={styles.app}>
      <header className={styles.header}>
        <h1 className={styles.name}>
          <img src="./icon.svg" alt="" width={20} height={20} />
          Loopscope
        </h1>
        <nav className={styles.nav}>
          <NavLink path="/playground" search={lastSearch} label="Playground" />
          <NavLink path="/scenarios" label="Scenarios" />
          <NavLink path="/runs" label="Runs" />
          <NavLink path="/tune" label="Tune" />
          <span className={styles.today}>
            <SpentToday />
          </span>
          <NavLink path="/settings" label="Settings" />
        </nav>
        <ThemeButton />
      </header>
      <main className={styles.main}>
        <Switch>
          <Route path="/playground" component={Playground} />
          <Route path="/scenarios/:id?">
            <Suspense>
              <ScenariosScreen />
            </Suspense>
          </Route>
          <Route path="/runs">
            <Suspense>
              <Runs />
            </Suspense>
          </Route>
          <Route path="/tune">
            <Suspense>
              <Tune />
            </Suspense>
          </Route>
          <Route path="/settings" component={SettingsScreen} />
          <Route path="/">
            <Redirect to="/playground" replace />
          </Route>
          <Route>
            <Empty title="There is no page at this address.">
              <Link href="/playground">Go to the Playground</Link>
            </Empty>
          </Route>
        </Switch>
      </main>
    </div>
  );
}

function NavLink({ path, search, label }: { path: string; search?: string; label: string }) {
  const [current] = useLocation();
  return (
    <Link
      href={search ? `${path}?${search}` : path}
      aria-current={current.startsWith(path) ? "page" : undefined}
    >
      {label}
    </Link>
  );
}
