const KEEP_MS = 60_000;

/** Saves values as JSON Lines, which for one value is also JSON. */
export function download(name: string, values: readonly unknown[]): void {
  const href = URL.createObjectURL(new Blob(values.map((value) => `${JSON.stringify(value)}\n`)));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
