type Jobs = Record<string, (...inputs: never[]) => unknown>;

interface Call {
  readonly id: number;
  readonly name: string;
  readonly inputs: never[];
}

interface Answer {
  readonly id: number;
  readonly value?: unknown;
  readonly problem?: string;
}

export type Remote<Offered extends Jobs> = <Name extends keyof Offered>(
  name: Name,
  ...inputs: Parameters<Offered[Name]>
) => Promise<Awaited<ReturnType<Offered[Name]>>>;

/** The worker's side. */
export function offer(jobs: Jobs): void {
  const answer = async ({ id, name, inputs }: Call): Promise<void> => {
    try {
      postMessage({ id, value: await jobs[name]?.(...inputs) } satisfies Answer);
    } catch (error) {
      postMessage({ id, problem: (error as Error).message } satisfies Answer);
    }
  };
  addEventListener('message', ({ data }: MessageEvent<Call>) => void answer(data));
}

/** The page's side. The worker starts with the first call, and again if it could not be loaded. */
export function remote<Offered extends Jobs>(start: () => Worker): Remote<Offered> {
  const waiting = new Map<number, (answer: Answer) => void>();
  let worker: Worker | undefined;
  let lastId = 0;
  const started = (): Worker => {
    const fresh = start();
    fresh.onmessage = ({ data }: MessageEvent<Answer>) => waiting.get(data.id)?.(data);
    fresh.onerror = () => {
      fresh.terminate();
      worker = undefined;
      for (const [id, settle] of waiting) settle({ id, problem: 'a part of the page could not be loaded' });
    };
    return fresh;
  };
  return (name, ...inputs) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ value, problem }) => {
        waiting.delete(id);
        if (problem === undefined) resolve(value as never);
        else reject(new Error(problem));
      });
      (worker ??= started()).postMessage({ id, name, inputs });
    });
}
