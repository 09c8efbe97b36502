const PAUSE_MS = 250;

/** Calls `action` once a burst of calls has paused. */
export function debounce(action: () => unknown): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, PAUSE_MS);
  };
}
