import { Dexie } from "dexie";
import { queryClient } from "../queries.ts";

export { spentOn, storedLedger } from "../../storage/spending.ts";

// Dexie tells every tab of every write.
Dexie.on("storagemutated", (parts) => {
  if (Object.keys(parts).some((part) => part.includes("/spending/")))
    void queryClient.invalidateQueries({ queryKey: ["today"] });
});
