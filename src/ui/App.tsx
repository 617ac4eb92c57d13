import { useEffect, useLayoutEffect, useRef } from "react";
import { Link, Redirect, Route, Switch, useLocation, useSearch } from "wouter";
import styles from "./App.module.css";
import { Shortcuts } from "./help/Shortcuts.tsx";
import { Empty } from "./kit/Empty.tsx";
import { Contained, later } from "./kit/later.tsx";
import { UndoBar } from "./kit/UndoBar.tsx";
import { usePresenting } from "./lessons/presenting.ts";
import { Notices } from "./Notices.tsx";
import { useDraft } from "./playground/draft.ts";
import { Playground } from "./playground/Playground.tsx";
import { SpentToday } from "./settings/SpentToday.tsx";
import { useTheme } from "./settings/theme.ts";

const Lessons = later(async () => (await import("./lessons/Lessons.tsx")).Lessons);
const OpenShared = later(async () => (await import("./share/OpenShared.tsx")).OpenShared);
const SettingsScreen = later(async () => (await import("./settings/SettingsScreen.tsx")).SettingsScreen);
const RunsPlace = later(async () => (await import("./runs/RunsPlace.tsx")).RunsPlace);
const StoredRun = later(async () => (await import("./runs/StoredRun.tsx")).StoredRun);
const Help = later(async () => (await import("./help/Help.tsx")).Help);
const Compare = later(async () => (await import("./compare/Compare.tsx")).Compare);
const Experiments = later(async () => (await import("./experiments/Experiments.tsx")).Experiments);
const ScenariosScreen = later(async () => (await import("./scenarios/ScenariosScreen.tsx")).ScenariosScreen);

export function App() {
  const lastSearch = useDraft((draft) => draft.lastSearch);
  const [path] = useLocation();
  const { isPresenting } = usePresenting();
  const address = `${path}?${useSearch()}`;
  const { theme } = useTheme();
  useLayoutEffect(() => document.documentElement.setAttribute("data-theme", theme), [theme]);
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
          <span>Loopscope</span>
        </h1>
        <nav className={styles.nav} aria-label="Places">
          <NavLink
            href={lastSearch ? `/playground?${lastSearch}` : "/playground"}
            paths={/^\/(playground|experiments|scenarios|shared)/}
            label="Playground"
          />
          <NavLink href="/lessons" paths={/^\/lessons/} label="Lessons" />
          <NavLink href="/runs" paths={/^\/(runs|loops|tune|watch|compare)/} label="Runs" />
          <span className={styles.today}>{!path.startsWith("/watch") && <SpentToday />}</span>
          <NavLink href="/help" paths={/^\/help/} label="Help" />
          <NavLink href="/settings" paths={/^\/settings/} label="Settings" />
        </nav>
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
            <Route path="/runs/view">
              <StoredRun />
            </Route>
            <Route path={/^\/(?:runs|loops|tune|watch)\/?$/} component={RunsPlace} />
            <Route path="/help" component={Help} />
            <Route path="/compare" component={Compare} />
            <Route path="/experiments" component={Experiments} />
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
      <Shortcuts />
    </div>
  );
}

/** `paths` are those of all the screens in its place. */
function NavLink({ href, paths, label }: { href: string; paths: RegExp; label: string }) {
  const [current] = useLocation();
  return (
    <Link href={href} aria-current={paths.test(current) ? "page" : undefined}>
      {label}
    </Link>
  );
}
