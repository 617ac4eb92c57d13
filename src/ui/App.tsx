import { useEffect, useRef } from "react";
import { Link, Redirect, Route, Switch, useLocation, useSearch } from "wouter";
import styles from "./App.module.css";
import { Empty } from "./kit/Empty.tsx";
import { Contained, later } from "./kit/later.tsx";
import { UndoBar } from "./kit/UndoBar.tsx";
import { usePresenting } from "./lessons/presenting.ts";
import { Notices } from "./Notices.tsx";
import { useDraft } from "./playground/draft.ts";
import { Playground } from "./playground/Playground.tsx";
import { SpentToday } from "./settings/SpentToday.tsx";
import { Shortcuts } from "./Shortcuts.tsx";
import { ThemeButton } from "./ThemeButton.tsx";

const Lessons = later(async () => (await import("./lessons/Lessons.tsx")).Lessons);
const OpenShared = later(async () => (await import("./share/OpenShared.tsx")).OpenShared);
const SettingsScreen = later(async () => (await import("./settings/SettingsScreen.tsx")).SettingsScreen);
const Runs = later(async () => (await import("./runs/Runs.tsx")).Runs);
const Loops = later(async () => (await import("./loops/Loops.tsx")).Loops);
const Compare = later(async () => (await import("./compare/Compare.tsx")).Compare);
const Experiments = later(async () => (await import("./experiments/Experiments.tsx")).Experiments);
const Tune = later(async () => (await import("./tune/Tune.tsx")).Tune);
const Watch = later(async () => (await import("./watching/Watch.tsx")).Watch);
const ScenariosScreen = later(async () => (await import("./scenarios/ScenariosScreen.tsx")).ScenariosScreen);

export function App() {
  const lastSearch = useDraft((draft) => draft.lastSearch);
  const [path] = useLocation();
  const { isPresenting } = usePresenting();
  const address = `${path}?${useSearch()}`;
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const screen = /^\/(\w)(\w*)/.exec(path);
    document.title = screen ? `${screen[1]?.toUpperCase()}${screen[2]} · Loopscope` : "Loopscope";
    main.current?.scrollTo(0, 0);
  }, [path]);
  return (
    <div className={styles.app}>
      <header className={styles.header} data-presenting={isPresenting && path.startsWith("/lessons")}>
        <button type="button" className={styles.skip} onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <h1 className={styles.name}>
          <img src="./icon.svg" alt="" width={20} height={20} />
          Loopscope
        </h1>
        <nav className={styles.nav}>
          <NavLink path="/playground" search={lastSearch} label="Playground" />
          <NavLink path="/lessons" label="Lessons" />
          <NavLink path="/runs" label="Runs" />
          <NavLink path="/loops" label="Loops" />
          <NavLink path="/tune" label="Tune" />
          <NavLink path="/watch" label="Watch" />
          <NavLink path="/experiments" label="Experiments" />
          <NavLink path="/scenarios" label="Scenarios" />
          <span className={styles.today}>{!path.startsWith("/watch") && <SpentToday />}</span>
          <NavLink path="/settings" label="Settings" />
        </nav>
        <div className={styles.tools}>
          <Shortcuts />
          <ThemeButton />
        </div>
      </header>
      <Notices />
      <main ref={main} tabIndex={-1} className={styles.main}>
        <Contained resetKey={address}>
          <Switch>
            <Route path="/playground">
              <Playground />
            </Route>
            <Route path="/scenarios/:id?" component={ScenariosScreen} />
            <Route path="/lessons/:id?" component={Lessons} />
            <Route path="/runs" component={Runs} />
            <Route path="/loops" component={Loops} />
            <Route path="/compare" component={Compare} />
            <Route path="/experiments" component={Experiments} />
            <Route path="/tune" component={Tune} />
            <Route path="/watch" component={Watch} />
            <Route path="/shared/:link?" component={OpenShared} />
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
        </Contained>
      </main>
      <UndoBar />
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
