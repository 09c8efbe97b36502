import { LitElement } from 'lit';

/** Renders into the page, so that one style sheet serves every part and labels can refer to any element. */
export class PageElement extends LitElement {
  /** Gets the keys that no control has a use for, and returns whether it took one. */
  protected onKey?(event: KeyboardEvent): boolean;

  private readonly keyListener = (event: KeyboardEvent) => {
    const forControl = (event.target as Element).closest('input, pre, vscode-single-select') && event.key !== 'Escape';
    if (forControl || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (this.onKey?.(event)) event.preventDefault();
  };

  protected override createRenderRoot() {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    document.addEventListener('keydown', this.keyListener);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener('keydown', this.keyListener);
  }
}
