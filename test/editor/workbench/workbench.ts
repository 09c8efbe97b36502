import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { Page } from 'playwright-core';
import { until } from '../until';
import { Inspector } from './inspector';
import type { Profile } from './profile';

const THEMES = {
  light: { name: 'Light Modern', selector: '.vs' },
  dark: { name: 'Dark Modern', selector: '.vs-dark' },
  contrast: { name: 'Dark High Contrast', selector: '.hc-black' },
};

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

  get inspector() {
    return new Inspector(this.webview);
  }

  get status() {
    return this.page.locator('.statusbar-item[id$="patchlight.engine"]');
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

  /** A button in an editor's title bar. */
  action(name: string) {
    return this.page.locator('.editor-actions').getByRole('button', { name });
  }

  /** Chooses from the context menu that is open. A menu ignores clicks just after it opens, so this uses a key. */
  async menu(name: string) {
    await this.page.getByRole('menuitem', { name }).hover();
    await this.page.keyboard.press('Enter');
  }

  /** Saves and closes every editor. */
  async closeAll() {
    if (await this.page.locator('.tab.dirty').count()) await this.command('File: Save All');
    await until(async () => (await this.page.locator('.tab.dirty').count()) === 0);
    await this.command('View: Close All Editors');
    await until(async () => (await this.page.locator('.tab').count()) === 0);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** The files are listed, and the extension's contributions are known. */
  async ready() {
    await this.row(/./).waitFor();
    await this.page.locator('.activitybar [aria-label^="Patchlight"]').first().waitFor();
    return this;
  }

  /** A row of a tree in the side bar. */
  row(text: string | RegExp) {
    return this.page.locator('.sidebar .monaco-list-row', { hasText: text }).first();
  }

  /** Answers the modal dialog that is open, or about to be. */
  async answer(button: string) {
    await this.page.locator('.monaco-dialog-box').getByRole('button', { name: button }).click();
  }

  /** Answers the save dialog that is about to open, and which proposes a file with the same ending. */
  async saveAs(path: string) {
    await until(
      async () => (await this.quickInput.isVisible()) && (await this.quickInput.inputValue()).endsWith(extname(path)),
    );
    await this.quickInput.fill(path);
    await this.quickInput.press('Enter');
    await until(() => existsSync(path));
  }

  /** Pastes at the cursor, which no editor setting reindents or completes. */
  async paste(text: string) {
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press('ControlOrMeta+V');
  }

  /** Replaces a whole line of the text editor, without saving. */
  async rewriteLine(old: string | RegExp, text: string) {
    await this.line(old).click({ position: { x: 1, y: 5 } });
    await this.page.keyboard.press('ControlOrMeta+L');
    await (text ? this.paste(`${text}\n`) : this.page.keyboard.press('Delete'));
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
