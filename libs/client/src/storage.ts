/** A browser's `localStorage` is one. */
export interface ClientStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** Keeps in memory whatever the storage will not take, so that a full one costs no round. */
export function backedByMemory(storage: ClientStorage | undefined): ClientStorage {
  const items = new Map<string, string>();
  return {
    getItem: (key) => items.get(key) ?? storage?.getItem(key) ?? null,
    setItem(key, value) {
      items.set(key, value);
      try {
        storage?.setItem(key, value);
        if (storage) items.delete(key);
      } catch {
        // It stays in memory.
      }
    },
    removeItem(key) {
      items.delete(key);
      storage?.removeItem(key);
    },
  };
}
