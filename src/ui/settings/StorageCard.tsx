import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { plural } from "../../run/words.ts";
import { askToPersist } from "../../storage/database.ts";
import { ExportButton } from "../export/ExportButton.tsx";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { useRunList } from "../queries.ts";

const size = new Intl.NumberFormat("en-US", { style: "unit", unit: "megabyte", maximumFractionDigits: 1 });

async function readStorage() {
  // Plain HTTP has no `navigator.storage`.
  const { usage, quota } = (await navigator.storage?.estimate()) ?? {};
  return usage === undefined || quota === undefined
    ? null
    : { usage, quota, isPersistent: await navigator.storage.persisted() };
}

export function StorageCard() {
  const { data: rows, error } = useRunList();
  const { data: storage, refetch } = useQuery({ queryKey: ["runs", "storage"], queryFn: readStorage });
  return (
    <Card title="Storage">
      <p>
        {rows && `${plural(rows.length, "run")} stored. `}
        {storage
          ? `Loopscope uses about ${size.format(storage.usage / 1e6)} of the ${size.format(Math.round(storage.quota / 1e6))} that this browser allows, its own files included.`
          : "This browser does not say how much space is used."}
      </p>
      <p>
        {storage?.isPersistent
          ? "The browser has agreed to keep it until you clear it."
          : "The browser may clear it when space runs short, so keep a backup."}
      </p>
      <Failure error={error} />
      <Cluster>
        {rows && (
          <ExportButton runs={rows.map(({ id }) => id)} isBackup fileName="loopscope-backup">
            Export everything…
          </ExportButton>
        )}
        {storage && !storage.isPersistent && (
          <Button onClick={() => void askToPersist().then(() => refetch())}>
            Ask the browser to keep it
          </Button>
        )}
      </Cluster>
      <Hint>
        To restore a backup, open it under <Link href="/runs">Runs</Link>. It holds no key.
      </Hint>
    </Card>
  );
}
