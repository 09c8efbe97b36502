import { setTimeout } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Profile } from './profile';

const THEMES = {
  light: { name: 'Light Modern', selector: '.vs' },
  dark: { name: 'Dark Modern', selector: '.vs-dark' },
  contrast: { name: 'Dark High Contrast', selector: '.hc-black' },
};

/** Polls until `read` gives something truthy, and returns it. */
export async function until<T>(read: () => T | Promise<T>, limitMs = 90_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await setTimeout(100)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${read}`);
}

/** The VS Code window, as a user works it. */
export class Workbench {
  constructor(
    readonly page: Page,
    readonly profile: Profile,
    readonly close: () => Promise<void>,
  ) {}

  /** The document of the webview that is showing. */
  get webview() {
    return this.page.frameLocator('iframe.webview.ready >> visible=true').frameLocator('#active-frame');
  }

  get quickInput() {
    return this.page.locator('.quick-input-box input');
  }

  /** Chooses from the quick pick that is open. */
  async pick(label: string | RegExp) {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  async command(title: string) {
    await this.quickAccess(`>${title}`);
    await this.pick(title);
  }

  async openFile(name: string) {
    await this.quickAccess(name);
    await this.pick(name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
  }

  lens(text: string | RegExp) {
    return this.page.locator('.codelens-decoration a', { hasText: text }).first();
  }

  line(text: string | RegExp) {
    return this.page.locator('.editor-instance .view-line', { hasText: text }).first();
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  /** A row of a tree in the side bar or the panel. */
  row(text: string | RegExp) {
    return this.page.locator('.part:is(.sidebar, .panel) .monaco-list-row', { hasText: text }).first();
  }

  async setTheme(theme: keyof typeof THEMES) {
    await this.command('Preferences: Color Theme');
    await this.page.getByPlaceholder('Select Color Theme').fill(THEMES[theme].name);
    await this.pick(THEMES[theme].name);
    await this.page.locator(`.monaco-workbench${THEMES[theme].selector}`).waitFor();
  }

  private async quickAccess(text: string) {
    // A click works wherever the focus is, which a shortcut does not while a webview is loading.
    await this.page.locator('.command-center-center').click();
    await this.quickInput.fill(text);
  }
}
