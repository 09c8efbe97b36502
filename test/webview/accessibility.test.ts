import assert from 'node:assert/strict';
import { advance, startLive } from '../../src/core/inspector/live';
import type { InspectorState } from '../../src/core/inspector/protocol';
import { syntheticImage, syntheticRun } from '../synthetic-run';
import { accessibilityFaults, done, setTheme, sharedInspector, THEMES } from './harness';

describe('every state of the inspector, in three themes and 400 pixels', () => {
  const ui = sharedInspector();
  const run = syntheticRun({ layers: 4, name: 'a-long-name-'.repeat(8), prompt: 'x'.repeat(300) });
  const started = startLive('shelf.prompty', run.model.id);
  const live = { ...started, images: run.images, promptTokens: 76, answer: 'A red cup' };
  const states: Record<string, InspectorState> = {
    empty: { status: 'empty' },
    downloading: {
      status: 'running',
      live: advance(started, { stage: 'download', model: 'm', done: 2e8, total: 5e8 }),
    },
    running: { status: 'running', live },
    failed: { status: 'failed', live: started, message: 'shelf.jpg: no such file or directory' },
    cancelled: { status: 'cancelled', live },
    finished: done(run, { labels: { 'price tag': false } }),
    'a wide strip': done(syntheticRun({ layers: 4, images: [syntheticImage({ width: 3000, height: 100 })] })),
    'no image': done({ ...syntheticRun({ images: [], risks: {} }), unchecked: 'The prompt has no image.' }),
    'no answer': done(syntheticRun({ answer: '' })),
    comparing: done(syntheticRun({ layers: 4, seed: 2 }), { baseline: run }),
  };

  for (const [name, state] of Object.entries(states)) {
    it(`${name}: axe-core finds nothing serious, and nothing overflows`, async () => {
      const maps = new Float32Array(4 * 4 * 64).map((_, i) => i / 1e5);
      await ui.page.setViewportSize({ width: 400, height: 800 });
      await ui.show(state, { heads: async () => ({ pre: maps, post: maps }) });
      await ui.page.locator('details').evaluateAll((all) => all.forEach((section) => section.setAttribute('open', '')));
      for (const theme of THEMES) {
        await setTheme(ui.page, theme);
        assert.deepEqual(await accessibilityFaults(ui.page), [], theme);
      }
      assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 400);
    });
  }
});
