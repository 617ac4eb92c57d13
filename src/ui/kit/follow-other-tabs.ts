interface Persisted {
  getOptions(): { name?: string };
  rehydrate(): unknown;
}

/** Reads a persisted store again whenever another tab writes it. */
export function followOtherTabs(store: Persisted | undefined): void {
  // A browser that allows no storage leaves the store without persistence.
  if (store) addEventListener("storage", ({ key }) => key === store.getOptions().name && store.rehydrate());
}
