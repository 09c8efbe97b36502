/**
 * Keeps `limit` calls of `work` in flight, and yields their results in the order of `items`.
 * Items are read only as they are needed, and a slow one holds back at most `3 × limit` others.
 */
export async function* inOrder<T, R>(
  items: Iterable<T> | AsyncIterable<T>,
  limit: number,
  work: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const queue: Promise<R>[] = [];
  const running = new Set<Promise<R>>();
  let wake = () => {};

  for await (const item of items) {
    const result = work(item);
    const settle = () => {
      running.delete(result);
      wake();
    };
    queue.push(result);
    running.add(result);
    result.then(settle, settle);

    for (;;) {
      if (queue.length > 0 && !running.has(queue[0])) yield queue.shift()!;
      else if (running.size < limit && queue.length < 4 * limit) break;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }
  while (queue.length > 0) yield queue.shift()!;
}
