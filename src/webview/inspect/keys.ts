import { firstMentions } from '../../core/run/verdict';
import type { Inspection } from './inspection';

/** Returns whether the key meant something. */
export function handleKey(view: Inspection, { key, shiftKey }: KeyboardEvent): boolean {
  const { cursor, layer, run } = view;
  const objects = firstMentions(run.mentions).map(({ token }) => token);
  const actions: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => view.select(cursor - 1, shiftKey),
    ArrowRight: () => view.select(cursor + 1, shiftKey),
    Home: () => view.select(0, shiftKey),
    End: () => view.select(Infinity, shiftKey),
    ArrowUp: () => view.showLayer(layer + 1),
    ArrowDown: () => view.showLayer(layer - 1),
    n: () => view.select(objects.find((token) => token > cursor) ?? cursor),
    p: () => view.select(objects.findLast((token) => token < cursor) ?? cursor),
    Escape: () => view.set({ patch: undefined, region: undefined, anchor: cursor }),
  };
  actions[key]?.();
  return key in actions;
}
