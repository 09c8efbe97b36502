import type { Progress } from '../run/progress';
import type { RunImage } from '../run/run';

/** What is known of a run that has not finished. */
export interface LiveRun {
  /** The prompt file's name, or the case's. */
  name: string;
  model: string;
  /** The latest report, if any has come. */
  progress?: Progress;
  images: RunImage[];
  promptTokens?: number;
  /** The answer so far. */
  answer: string;
}

export function startLive(name: string, model: string): LiveRun {
  return { name, model, images: [], answer: '' };
}

/** Host and view both fold progress with this, so that a view that reloads mid-run loses nothing. */
export function advance(live: LiveRun, progress: Progress): LiveRun {
  switch (progress.stage) {
    case 'prompt':
      return { ...live, progress, images: progress.images, promptTokens: progress.promptTokens };
    case 'token':
      return { ...live, progress, answer: live.answer + progress.text };
    default:
      return { ...live, progress };
  }
}
