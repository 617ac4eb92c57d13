import { useQuery } from "@tanstack/react-query";
import { db } from "../storage/database.ts";
import "./keep-fresh.ts";

// A run that was deleted in a tab that has since closed, or reloaded, leaves the disk now.
void db.trash
  .count()
  .then(async (count) => count > 0 && (await import("../storage/trash.ts")).purgeAbandoned())
  .catch(() => undefined);

/** Opens the database, and says so where that fails. */
export function StorageNotice() {
  const { isError } = useQuery({ queryKey: ["database"], queryFn: () => db.open().then(() => true) });
  return (
    isError && (
      <p>
        Loopscope is not saving: this browser allows it no storage. Runs and lessons work, so download what
        you want to keep.
      </p>
    )
  );
}
