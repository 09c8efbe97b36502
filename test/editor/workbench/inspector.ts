import type { FrameLocator } from 'playwright-core';

/** The inspector's page, by the roles and labels that a user meets. */
export class Inspector {
  constructor(readonly frame: FrameLocator) {}

  get verdict() {
    return this.frame.locator('.verdict', { hasText: /doubtful|objects|checked/ });
  }

  get selection() {
    return this.frame.getByRole('region', { name: 'Selection' });
  }

  get words() {
    return this.frame.getByRole('listbox', { name: 'Answer' }).getByRole('option');
  }

  get layer() {
    return this.frame.getByRole('slider', { name: 'Layer' });
  }

  get failure() {
    return this.frame.getByRole('alert');
  }

  word(text: string | RegExp) {
    return this.words.filter({ hasText: text }).first();
  }

  button(name: string | RegExp) {
    return this.frame.getByRole('button', { name }).first();
  }

  text(text: string | RegExp) {
    return this.frame.getByText(text).first();
  }

  list(name: string) {
    return this.frame.getByRole('list', { name }).getByRole('button');
  }

  async showMap(name: 'Evidence' | 'Attention' | 'Blobs' | 'Similarity') {
    await this.frame.getByRole('radiogroup').getByText(name, { exact: true }).click();
  }

  /** The pixels of the map on the photo. */
  map() {
    return this.frame
      .locator('.picture .photo canvas')
      .first()
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }
}
