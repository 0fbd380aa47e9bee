/** Rejects if `work` takes longer. The work itself goes on. */
export function within<Result>(limitMs: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`the history database gave no answer in ${limitMs} ms`)),
      limitMs,
    );
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
