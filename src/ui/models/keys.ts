import { create } from "zustand";
import { persist } from "zustand/middleware";
import { followOtherTabs } from "../kit/follow-other-tabs.ts";

interface Key {
  secret: string;
  remembered: boolean;
}

type Keys = { byAddress: Record<string, Key> };

function keysThat(remembered: boolean, { byAddress }: Keys): Keys["byAddress"] {
  return Object.fromEntries(Object.entries(byAddress).filter(([, key]) => key.remembered === remembered));
}

/** Each key is filed under the address that it was entered for, so no other address can be given it. */
export const useKeys = create(
  persist((): Keys => ({ byAddress: {} }), {
    name: "loopscope-keys",
    version: 1,
    partialize: (keys) => ({ byAddress: keysThat(true, keys) }),
    merge: (stored, keys) => ({
      byAddress: { ...keysThat(false, keys), ...(stored as Keys | undefined)?.byAddress },
    }),
  }),
);

// Otherwise this tab would write back a key that another has forgotten.
followOtherTabs(useKeys.persist);

function addressOf(baseUrl: string): string {
  return baseUrl.trim().replace(/\/+$/, "");
}

const NO_KEY: Key = { secret: "", remembered: false };

export function keyFor({ byAddress }: Keys, baseUrl: string): Key {
  return Object.hasOwn(byAddress, addressOf(baseUrl)) ? (byAddress[addressOf(baseUrl)] ?? NO_KEY) : NO_KEY;
}

export function changeKey(baseUrl: string, change: Partial<Key>): void {
  useKeys.setState((keys) => {
    const key = { ...keyFor(keys, baseUrl), ...change };
    const { [addressOf(baseUrl)]: _old, ...others } = keys.byAddress;
    return { byAddress: key.secret === "" ? others : { ...others, [addressOf(baseUrl)]: key } };
  });
}

export function forgetKey(baseUrl: string): void {
  changeKey(baseUrl, NO_KEY);
}
