import { useRegisterSW } from "virtual:pwa-register/react";
import styles from "./App.module.css";
import { Button } from "./kit/Button.tsx";
import { later } from "./kit/later.tsx";
import { useLive } from "./playground/live.ts";
import { useIsStorageDue } from "./storage-due.ts";

const StorageNotice = later(async () => (await import("./StorageNotice.tsx")).StorageNotice);
const PlainHttpNotice = later(async () => (await import("./PlainHttpNotice.tsx")).PlainHttpNotice);

/** Notices about the whole app: storage that fails, the limits of plain HTTP, and a new version. */
export function Notices() {
  const isStorageDue = useIsStorageDue();
  const {
    needRefresh: [hasUpdate],
    updateServiceWorker,
  } = useRegisterSW({
    // By default every tab would reload, and one of them may be in the middle of a run.
    onNeedReload() {},
  });
  const isBusy = useLive(({ status }) => status !== "idle");

  async function moveToNewVersion() {
    // Another tab may already have activated the new service worker.
    if (!(await navigator.serviceWorker.ready).waiting) return location.reload();
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    await updateServiceWorker();
  }

  return (
    <div role="status" aria-label="Notices" className={styles.notices}>
      {isStorageDue && <StorageNotice />}
      {!isSecureContext && <PlainHttpNotice />}
      {hasUpdate && !isBusy && (
        <p>
          A new version of Loopscope is ready.
          <Button look="link" onClick={() => void moveToNewVersion()}>
            Reload to use it
          </Button>
        </p>
      )}
    </div>
  );
}
